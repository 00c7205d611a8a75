/* nodespec.h: the subcommands of nodespec. Each gets the arguments from its own name on, and
 * returns the exit status. */
#ifndef NODESPEC_NODESPEC_H
#define NODESPEC_NODESPEC_H

#include <stdbool.h>

/* Whether qsub's arguments name no script, and one is waiting on the standard input. */
bool has_script_on_stdin(int argc, char **argv);

int parse_main(int argc, char **argv);
int lint_main(int argc, char **argv);
int explain_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int doctor_main(int argc, char **argv);
int import_main(int argc, char **argv);

#endif
