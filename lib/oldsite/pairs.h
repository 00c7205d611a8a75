/* pairs.h: files with a key and a value on each line: pbs_mom's config, and torque.cfg. */
#ifndef NODESPEC_OLD_PAIRS_H
#define NODESPEC_OLD_PAIRS_H

#include "lib/oldsite/settings.h"

/* Adds each line as a setting of that source. A key keeps its '$'. On failure *line tells where. */
int old_pairs_parse(struct old_settings *settings, enum old_source source, const char *file,
                    const char *text, unsigned *line, struct errmsg *err);

#endif
