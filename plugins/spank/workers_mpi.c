#include "plugins/spank/workers_mpi.h"

#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define AGENT NODESPEC_LIBEXECDIR "/mpi-agent"
#define RANK_SHIM NODESPEC_LIBEXECDIR "/ompi-rank"

/* Up to this many nodes Open MPI starts all its daemons from the first. */
enum { OPEN_MPI_TREE_WIDTH = 64 };

struct setting {
    const char *name;
    const char *value;     /* NULL stands for the node file */
    const char *unless[3]; /* other variables by which a user may have chosen otherwise */
};

/* Open MPI 4, the PRRTE of Open MPI 5, and Intel MPI start each rank through a program of ours. */
static const struct setting thread_settings[] = {
    {"OMPI_MCA_orte_fork_agent", RANK_SHIM, {"PRTE_MCA_odls_base_exec_agent"}},
    {"PRTE_MCA_odls_base_exec_agent", RANK_SHIM, {"OMPI_MCA_orte_fork_agent"}},
    {"I_MPI_GTOOL", NODESPEC_LIBEXECDIR "/hydra-rank:all", {NULL}},
};

/* MPICH does in the end too: see commands/tasks/hydra_hook.c. */
static const struct setting mpich_thread_settings[] = {
    {"HYDRA_CONFIG_FILE", NODESPEC_LIBEXECDIR "/hydra.conf", {"LD_AUDIT"}},
};

/* Left to themselves, the launchers see only the first component, and in Slurm's order. So they
 * read the node file, and reach its hosts through our agent. */
static const struct setting launch_settings[] = {
    {"OMPI_MCA_ras", "^slurm,tm", {"PRTE_MCA_ras"}},
    {"OMPI_MCA_plm", "rsh", {"PRTE_MCA_plm"}},
    {"OMPI_MCA_plm_rsh_agent", AGENT, {"OMPI_MCA_orte_rsh_agent", "PRTE_MCA_plm_ssh_agent"}},
    {"OMPI_MCA_orte_default_hostfile", NULL, {"PRTE_MCA_prte_default_hostfile"}},

    {"PRTE_MCA_ras", "^slurm,pbs", {"OMPI_MCA_ras"}},
    {"PRTE_MCA_plm", "ssh", {"OMPI_MCA_plm"}},
    {"PRTE_MCA_plm_ssh_agent", AGENT, {"OMPI_MCA_orte_rsh_agent", "OMPI_MCA_plm_rsh_agent"}},
    {"PRTE_MCA_prte_default_hostfile", NULL, {"OMPI_MCA_orte_default_hostfile"}},

    {"HYDRA_RMK", "pbs", {NULL}},
    {"HYDRA_LAUNCHER", "rsh", {"HYDRA_BOOTSTRAP"}},
    {"HYDRA_LAUNCHER_EXEC", AGENT, {"HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP", "HYDRA_BOOTSTRAP_EXEC"}},

    {"I_MPI_HYDRA_HOST_FILE", NULL, {"I_MPI_HYDRA_RMK"}}, /* it prefers Slurm to any RMK */
    {"I_MPI_HYDRA_BOOTSTRAP", "rsh", {NULL}},
    {"I_MPI_HYDRA_BOOTSTRAP_EXEC", AGENT, {"I_MPI_HYDRA_BOOTSTRAP"}},
    {"I_MPI_HYDRA_BRANCH_COUNT", "0", {"I_MPI_HYDRA_BOOTSTRAP", "I_MPI_HYDRA_BOOTSTRAP_EXEC"}},
};

/* Daemons that start further daemons would each need a step of their own. Those that mpirun starts
 * itself share a few. Open MPI 5 keeps each agent until the end, and by default runs only 128 at
 * once, so it would wait for ever to start the next. */
static const struct setting large_job_settings[] = {
    {"OMPI_MCA_plm_rsh_no_tree_spawn", "1", {"PRTE_MCA_plm_ssh_no_tree_spawn"}},
    {"PRTE_MCA_plm_ssh_no_tree_spawn", "1", {"OMPI_MCA_plm_rsh_no_tree_spawn"}},
    {"PRTE_MCA_plm_ssh_num_concurrent", "65536", {"OMPI_MCA_plm_rsh_num_concurrent"}},
};

/* By default Open MPI 5 binds each rank to a core: it refuses more ranks than cores, and gives a
 * worker one core for all its threads. A default mapping would also cure the first, but cancels
 * --oversubscribe, or with that ignores the node file's counts. */
static const struct setting unbound_settings[] = {
    {"PRTE_MCA_hwloc_default_binding_policy", "none", {"PRTE_MCA_bindto", "PRTE_MCA_bind_to"}},
};

/* Since 23.11 Slurm sets these pairs in every job. They are not the user's choice. */
static const struct {
    const char *launcher, *arguments;
} slurm_settings[] = {
    {"HYDRA_BOOTSTRAP", "HYDRA_LAUNCHER_EXTRA_ARGS"},
    {"I_MPI_HYDRA_BOOTSTRAP", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"},
};

static void drop_slurm_settings(struct task *task)
{
    for (size_t i = 0; i < ARRAY_SIZE(slurm_settings); i++) {
        if (!text_equal(task_get(task, slurm_settings[i].arguments), "--external-launcher"))
            continue;
        spank_unsetenv(task->spank, slurm_settings[i].arguments);
        if (text_equal(task_get(task, slurm_settings[i].launcher), "slurm"))
            spank_unsetenv(task->spank, slurm_settings[i].launcher);
    }
}

static bool user_chose_otherwise(struct task *task, const struct setting *setting)
{
    for (size_t i = 0; i < ARRAY_SIZE(setting->unless) && setting->unless[i]; i++) {
        if (task_user_has_set(task, setting->unless[i]))
            return true;
    }
    return false;
}

static void apply(struct task *task, const struct setting *settings, size_t count)
{
    for (const struct setting *setting = settings; setting < settings + count; setting++) {
        const char *value = setting->value ? setting->value : task_get(task, "PBS_NODEFILE");

        if (value && !user_chose_otherwise(task, setting))
            task_default(task, setting->name, "%s", value);
    }
}

/* Under Torque, a host that a host file names once, as after uniq, has all of the job's slots
 * there. Open MPI takes one number for all such hosts, so it gets the largest that none of them
 * lacks. */
static void set_default_slots(struct task *task, const struct job_workers *workers)
{
    uint32_t fewest = UINT32_MAX;
    char slots[16];
    const struct setting settings[] = {
        {"OMPI_MCA_orte_set_default_slots", slots, {"PRTE_MCA_prte_set_default_slots"}},
        {"PRTE_MCA_prte_set_default_slots", slots, {"OMPI_MCA_orte_set_default_slots"}},
    };

    for (size_t node = 0; node < task->layout.count; node++) {
        fewest = MIN(fewest, task->layout.nodes[node].ranks);
        /* The worker file names this host once, and means it. */
        if (workers->profile.name && job_workers_size_on(workers, node) == 1)
            fewest = 1;
    }
    snprintf(slots, sizeof slots, "%u", fewest);
    apply(task, settings, ARRAY_SIZE(settings));
}

/* To Slurm the shell of qsub -I is a step's task. */
static void hide_step(struct task *task)
{
    struct words names = {0};
    size_t count;
    const char *const *entries = task_entries(task, &count);

    for (size_t i = 0; i < count; i++) {
        if (environment_describes_step(entries[i]))
            words_add(&names, &task->pool,
                      pool_strndup(&task->pool, entries[i], strcspn(entries[i], "=")));
    }
    for (size_t i = 0; i < names.count; i++)
        spank_unsetenv(task->spank, names.item[i]);
}

/* The node file is on the first node only, and Open MPI fails if its default host file is missing,
 * even for a program that runs alone. */
static void forget_node_file(struct task *task)
{
    for (size_t i = 0; i < ARRAY_SIZE(launch_settings); i++) {
        if (!launch_settings[i].value && !task_user_has_set(task, launch_settings[i].name))
            spank_unsetenv(task->spank, launch_settings[i].name);
    }
}

static void mark_gpu_variables(struct task *task)
{
    static const char *const names[] = {ENV_GPU_VARIABLES};

    for (size_t i = 0; task->layout.nodes[task->node].gpus && i < ARRAY_SIZE(names); i++) {
        const char *value = task_get(task, names[i]);
        char twin[64];

        snprintf(twin, sizeof twin, ENV_DEFAULT "%s", names[i]);
        if (value)
            task_set(task, twin, "%s", value);
    }
}

/* Hydra reads one file only, and ours must not hide the user's. */
static bool has_own_hydra_file(struct task *task)
{
    const char *home = task_get(task, "HOME");
    const char *path = home ? pool_printf(&task->pool, "%s/.mpiexec.hydra.conf", home) : NULL;

    return path && access(path, R_OK) == 0;
}

void workers_prepare_mpi(struct task *task, const struct job_workers *workers)
{
    if (task->is_first)
        apply(task, thread_settings, ARRAY_SIZE(thread_settings));
    if (task->is_first && !has_own_hydra_file(task))
        apply(task, mpich_thread_settings, ARRAY_SIZE(mpich_thread_settings));
    if (task->record.native)
        return;
    drop_slurm_settings(task);
    mark_gpu_variables(task);
    if (task->node > 0)
        forget_node_file(task);
    if (!task->is_first)
        return;
    hide_step(task);
    apply(task, launch_settings, ARRAY_SIZE(launch_settings));
    set_default_slots(task, workers);
    if (task->layout.count > OPEN_MPI_TREE_WIDTH)
        apply(task, large_job_settings, ARRAY_SIZE(large_job_settings));
    if (task->record.shares_cores || task->record.workers)
        apply(task, unbound_settings, ARRAY_SIZE(unbound_settings));
}
