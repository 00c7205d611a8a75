/* sbatch.c: nodespec-sbatch. */
#include "commands/common/command.h"
#include "commands/submit/sbatch_wrapper.h"

static const char usage[] =
    "usage: nodespec-sbatch [SBATCH_OPTION...] [--nodespec=SPEC] [SCRIPT [ARGUMENT...]]\n"
    "Takes sbatch's arguments. A job with --nodespec or #PBS lines gets as many components as it\n"
    "needs; sbatch's own options win over those. Any other job goes to sbatch as it is.\n";

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    return command_end(sbatch_wrapper_run(argc, argv, JOBS_THAT_ASK));
}
