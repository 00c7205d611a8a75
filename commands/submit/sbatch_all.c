/* sbatch_all.c: nodespec-sbatch-all. It is a command of its own, as a cluster file of Open OnDemand
 * can name a program but give it no option. */
#include "commands/common/command.h"
#include "commands/submit/sbatch_wrapper.h"

static const char usage[] =
    "usage: nodespec-sbatch-all [SBATCH_OPTION...] [--nodespec=SPEC] [SCRIPT [ARGUMENT...]]\n"
    "As nodespec-sbatch, but every job goes under the site's policy: --partition names a queue,\n"
    "whose defaults, limits, access lists and routes hold.\n";

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    return command_end(sbatch_wrapper_run(argc, argv, ALL_JOBS));
}
