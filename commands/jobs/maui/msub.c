#include "commands/common/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: msub [OPTION...] [SCRIPT]\n"
                            "\n"
                            "Submits a job as qsub does, with its options: see qsub --help.\n"
                            "Directives may start with #PBS or with #MSUB.\n";

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    execv(NODESPEC_BINDIR "/qsub", argv);
    command_die(STATUS_FAILED, "cannot run qsub: %s", strerror(errno));
}
