#include "commands/common/command.h"
#include "commands/nodespec/nodespec.h"
#include "lib/util/text.h"

#include <string.h>

static const char usage[] =
    "usage: nodespec COMMAND [ARGUMENT...]\n"
    "\n"
    "  explain  show what a qsub would get, and why; submits nothing\n"
    "  parse    print the request in qsub's options and a script, as JSON; needs no cluster\n"
    "  lint     find what old scripts must change before the move; needs no cluster\n"
    "  import   turn an old server's queues and nodes into a policy and slurm.conf lines\n"
    "  replay   try the jobs of an old server's accounting logs; submits nothing\n"
    "  doctor   check the site's plugins, policy and scheduler, and give the fixes\n"
    "\n"
    "nodespec COMMAND --help says more.\n";

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"parse", parse_main},   {"lint", lint_main},     {"explain", explain_main},
    {"import", import_main}, {"replay", replay_main}, {"doctor", doctor_main},
};

int main(int argc, char **argv)
{
    struct nearest nearest = {.word = argv[1]};

    command_begin(argc, argv, usage);
    if (argc < 2)
        command_die(STATUS_USAGE, "no command is given; nodespec --help lists them");
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0)
            return command_end(commands[i].run(argc - 1, argv + 1));
        nearest_offer(&nearest, commands[i].name);
    }
    command_die(STATUS_USAGE, "'%.80s' is not a command%s; nodespec --help lists them", argv[1],
                nearest.hint);
}
