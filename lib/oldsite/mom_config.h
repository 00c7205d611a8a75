/* mom_config.h: pbs_mom's mom_priv/config. */
#ifndef NODESPEC_OLD_MOM_CONFIG_H
#define NODESPEC_OLD_MOM_CONFIG_H

#include "lib/oldsite/settings.h"

/* Adds each line as a setting, whose key keeps its '$'. On failure *line tells where. */
int old_mom_parse(struct old_settings *settings, const char *file, const char *text, unsigned *line,
                  struct errmsg *err);

#endif
