/* ompi-rank: Open MPI starts each rank through this. */
#include "commands/common/command.h"
#include "commands/tasks/rank.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] = "usage: ompi-rank PROGRAM [ARGUMENT...]\n"
                            "Open MPI runs this for each rank.\n";

static const struct rank_variables names = {
    .index = "OMPI_COMM_WORLD_RANK",
    .count = "OMPI_COMM_WORLD_SIZE",
    .local_index = "OMPI_COMM_WORLD_LOCAL_RANK",
    .local_count = "OMPI_COMM_WORLD_LOCAL_SIZE",
};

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
    if (mapping && strcasestr(mapping, "pe="))
        return false;
    return getenv("OMPI_MCA_orte_bound_at_launch") != NULL;
}

static void try_folders(const char *list, char **argv)
{
    char *rest = list ? command_printf("%s", list) : NULL;

    while (rest && *rest)
        execvp(command_printf("%s/%s", strsep(&rest, ":"), argv[0]), argv);
}

/* Open MPI looks in the folders of --path, then in PATH, then in the current folder. */
static void run(char **argv)
{
    bool bare = !strchr(argv[0], '/');

    if (bare)
        try_folders(getenv("OMPI_exec_path"), argv);
    execvp(argv[0], argv);
    if (bare)
        try_folders(".", argv);
}

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    if (argc < 2)
        command_die(STATUS_USAGE, "give a program");
    rank_prepare(&names, bound_by_default());
    run(argv + 1);
    command_die(RANK_NOT_FOUND, "cannot run %.200s: %s", argv[1], strerror(errno));
}
