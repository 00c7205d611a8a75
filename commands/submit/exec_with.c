/* exec_with.c: runs a command with exactly the variables of a file, each of which ends in NUL.
 * qsub -W group_list starts sbatch through sg and sh, and both drop some of the job's variables. */
#include "commands/common/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: exec-with FILE COMMAND [ARGUMENT...]\nFor the use of qsub.\n";

int main(int argc, char **argv)
{
    struct words environment = {0};
    char *entry = NULL;
    size_t size = 0;
    FILE *stream;

    command_begin(argc, argv, usage);
    stream = argc > 2 ? fopen(argv[1], "re") : NULL;
    if (!stream)
        command_die(STATUS_USAGE, "it needs a file of variables, and a command");
    while (getdelim(&entry, &size, '\0', stream) > 0)
        command_add(&environment, command_printf("%s", entry));
    fclose(stream);
    execvpe(argv[2], argv + 2, (char *const *)environment.item);
    command_die(STATUS_FAILED, "cannot run %s: %s; check that Slurm's commands are on PATH",
                argv[2], strerror(errno));
}
