/* ompi-rank: Open MPI starts each rank through this, which gives the rank its share of threads. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "lib/util/text.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANK_NOT_FOUND = 127 };

static const char usage[] = "usage: ompi-rank PROGRAM [ARGUMENT...]\n"
                            "Open MPI runs this for each rank.\n";

static const char *const binding_choices[] = {
    "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_list",
    "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_orte_rankfile",
    "OMPI_MCA_rmaps_base_cpus_per_rank",
};

/* Open MPI 4 shows its ranks the user's binding options; Open MPI 5 shows them nothing. */
static bool bound_by_default(void)
{
    const char *mapping = getenv("OMPI_MCA_rmaps_base_mapping_policy");

    for (size_t i = 0; i < ARRAY_SIZE(binding_choices); i++) {
        if (getenv(binding_choices[i]))
            return false;
    }
    return getenv("OMPI_MCA_orte_bound_at_launch") && !(mapping && strcasestr(mapping, "pe="));
}

/* Open MPI may have bound the rank to fewer CPUs than it has threads: by default, when there are
 * only two ranks, to one core. Undoes such a default, and otherwise returns the CPUs left to it. */
static uint32_t settle_binding(uint32_t threads)
{
    cpu_set_t own, daemon;

    if (sched_getaffinity(0, sizeof own, &own) < 0 ||
        sched_getaffinity(getppid(), sizeof daemon, &daemon) < 0 ||
        (uint32_t)CPU_COUNT(&own) >= threads || CPU_COUNT(&own) >= CPU_COUNT(&daemon))
        return threads;
    if (bound_by_default() && sched_setaffinity(0, sizeof daemon, &daemon) == 0)
        return threads;
    return (uint32_t)CPU_COUNT(&own);
}

static void prepare_rank(void)
{
    struct worker rank = {.index = job_number("OMPI_COMM_WORLD_RANK"),
                          .count = job_number("OMPI_COMM_WORLD_SIZE"),
                          .local_index = job_number("OMPI_COMM_WORLD_LOCAL_RANK"),
                          .local_count = job_number("OMPI_COMM_WORLD_LOCAL_SIZE")};
    struct layout layout;
    struct errmsg err;
    struct job_workers workers;
    uint32_t room;

    /* A rank that the user's own agent started has none of the job's variables. */
    if (job_workers(&layout, &workers, &err) < 0)
        return;
    rank.threads = job_workers_threads(&workers, rank.local_count, 0);
    room = settle_binding(rank.threads);
    if (!layout.nodes[workers.node].threads)
        rank.threads = room;
    job_become(&workers, &rank);
}

/* Open MPI looks in the folders of --path, then in PATH, then in the current folder. */
static void run(char **argv)
{
    const char *first = getenv("OMPI_exec_path");
    char *folders = command_printf("%s", first ? first : ""), *folder;
    bool bare = !strchr(argv[0], '/');

    while (bare && (folder = strsep(&folders, ":")) && *folder)
        execvp(command_printf("%s/%s", folder, argv[0]), argv);
    execvp(argv[0], argv);
    if (bare)
        execvp(command_printf("./%s", argv[0]), argv);
}

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    if (argc < 2)
        command_die(STATUS_USAGE, "give a program");
    prepare_rank();
    run(argv + 1);
    command_die(RANK_NOT_FOUND, "cannot run %.200s: %s", argv[1], strerror(errno));
}
