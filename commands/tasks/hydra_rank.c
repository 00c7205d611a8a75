/* hydra-rank: MPICH and Intel MPI start each rank through this. For MPICH, see hydra_hook.c. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/rank.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: hydra-rank PROGRAM [ARGUMENT...]\n"
                            "MPICH and Intel MPI run this for each rank.\n";

static const struct rank_variables names = {
    .index = "PMI_RANK",
    .count = "PMI_SIZE",
    .local_index = "MPI_LOCALRANKID",
    .local_count = "MPI_LOCALNRANKS",
};

static const char *const node_facts[] = {"HOSTNAME",     "PBS_NODENUM",        "SLURMD_NODENAME",
                                         "SLURM_NODEID", "SLURM_CPUS_ON_NODE", NULL};
static const char *const node_defaults[] = {ENV_GPU_VARIABLES, "TMPDIR", NULL};

/* The variables that our parent, Hydra's proxy, was started with. */
static struct words proxy_variables(void)
{
    FILE *stream = fopen(command_printf("/proc/%d/environ", getppid()), "re");
    struct words entries = {0};
    char *entry = NULL;
    size_t size = 0;

    if (!stream)
        return entries;
    while (getdelim(&entry, &size, '\0', stream) > 0)
        command_add(&entries, command_printf("%s", entry));
    free(entry);
    fclose(stream);
    return entries;
}

static void take_from_proxy(const struct words *proxy, const char *name)
{
    const char *value = text_find_variable(proxy->item, proxy->count, name);

    if (value)
        job_setenv(name, value);
    else
        unsetenv(name);
}

/* Hydra has copied mpiexec's variables over this node's, also those that describe mpiexec's node.
 */
static void restore_node_variables(void)
{
    const struct words proxy = proxy_variables();

    if (!proxy.count)
        return;
    for (const char *const *name = node_facts; *name; name++)
        take_from_proxy(&proxy, *name);
    for (const char *const *name = node_defaults; *name; name++) {
        if (!job_users_value(*name)) {
            take_from_proxy(&proxy, *name);
            take_from_proxy(&proxy, command_printf(ENV_DEFAULT "%s", *name));
        }
    }
}

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    if (argc < 2)
        command_die(STATUS_USAGE, "give a program");
    restore_node_variables();
    rank_prepare(&names, false);
    execvp(argv[1], argv + 1);
    command_die(RANK_NOT_FOUND, "cannot run %.200s: %s", argv[1], strerror(errno));
}
