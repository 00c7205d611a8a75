/* maui.h: maui.cfg and moab.cfg. */
#ifndef NODESPEC_OLD_MAUI_H
#define NODESPEC_OLD_MAUI_H

#include "lib/oldsite/settings.h"

/* The key of an #INCLUDE line, whose file the caller may read next. */
#define MAUI_INCLUDE "#INCLUDE"

/* Adds the settings of a file. "FSDECAY 0.8" has only a key and a value. Each pair of
 * "USERCFG[bob] MAXJOB=3 MAXPROC=8" is a setting of kind USERCFG and name bob, and the older
 * "SRDAYS[a] MON" reads as "SRCFG[a] DAYS=MON". On failure *line tells where. */
int old_maui_parse(struct old_settings *settings, const char *file, const char *text,
                   unsigned *line, struct errmsg *err);

#endif
