/* command.h: what every command does alike: its messages, --help, --version and its end. */
#ifndef NODESPEC_COMMAND_H
#define NODESPEC_COMMAND_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"
#include "lib/util/words.h"

/* Memory that lasts until the command exits. */
extern struct pool command_pool;

/* Answers a first argument of --help with usage, and --version, and then exits. */
void command_begin(int argc, char **argv, const char *usage);
/* Returns status, or a failing one if the standard output could not be written. */
int command_end(int status);

/* These print "program: text" on the standard error. command_report() returns err's status. */
void command_notice(const char *text);
int command_report(const struct errmsg *err);
_Noreturn void command_fail(const struct errmsg *err);
_Noreturn void command_die(int status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A command has nothing to undo when memory runs out, so these end it. */
void *command_need(void *pointer);
char *command_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
void command_add(struct words *words, const char *word);

#endif
