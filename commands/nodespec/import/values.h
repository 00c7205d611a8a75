/* values.h: reading an old setting's value, and saying what became of it. */
#ifndef NODESPEC_IMPORT_VALUES_H
#define NODESPEC_IMPORT_VALUES_H

#include "commands/nodespec/import/site.h"

/* Each accepts NULL. */
void carried(struct old_setting *setting, const char *format, ...) PRINTS(2);
void approximated(struct old_setting *setting, const char *format, ...) PRINTS(2);
void left(struct old_setting *setting, const char *format, ...) PRINTS(2);
/* Leaves a setting whose value is not what is wanted, and says so at once. Returns false. */
bool unreadable(struct old_setting *setting, const char *wanted);

/* As it stood in its file, such as "USERCFG[bob] MAXJOB=3". */
const char *setting_text(const struct old_setting *setting);

/* These accept NULL, and the first three ignore letter case. */
bool key_is(const struct old_setting *setting, const char *key);
bool value_is(const struct old_setting *setting, const char *value);
bool value_is_unlimited(const struct old_setting *setting);
/* Whether it is a line of Maui's of that kind, which no later line replaces or adds to. */
bool is_last_of_kind(const struct old_setting *setting, const char *kind);

/* These return false for NULL, and for a value that is unreadable. */
bool value_count(struct old_setting *setting, uint64_t *count);
bool value_integer(struct old_setting *setting, long *number);
bool value_real(struct old_setting *setting, double *number);
bool value_seconds(struct old_setting *setting, uint64_t *seconds);
bool value_flag(struct old_setting *setting, bool *flag);
/* An absolute path, that is one word to slurm.conf and plugstack.conf. */
bool value_path(struct old_setting *setting);

/* The items of a list, with those of the lines that it adds to. Accepts NULL. */
struct words value_items(const struct old_setting *setting, const char *separators);
/* The same for a list of names, less the marks that Maui allows around them. */
struct words value_names(struct old_setting *setting);

/* Whether text can stand as a name in slurm.conf and on sacctmgr's command line. */
bool is_plain_name(const char *text);
bool is_plain_path(const char *text);
const char *lower_case(const char *text);

#endif
