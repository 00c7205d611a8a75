#include "plugins/spank/workers_mpi.h"

#include "lib/util/text.h"

#define AGENT NODESPEC_BINDIR "/nodespec-rsh"
#define RANK_SHIM NODESPEC_LIBEXECDIR "/ompi-rank"

struct setting {
    const char *name;
    const char *value;     /* NULL stands for the node file */
    const char *unless[3]; /* other variables by which a user may have chosen otherwise */
};

/* Open MPI 4, and the PRRTE of Open MPI 5, start each rank through our shim. */
static const struct setting thread_settings[] = {
    {"OMPI_MCA_orte_fork_agent", RANK_SHIM, {"PRTE_MCA_odls_base_exec_agent"}},
    {"PRTE_MCA_odls_base_exec_agent", RANK_SHIM, {"OMPI_MCA_orte_fork_agent"}},
};

/* Left to themselves, the launchers see only the first component, and in Slurm's order. So they
 * read the node file, and reach its hosts through our agent. */
static const struct setting launch_settings[] = {
    {"OMPI_MCA_ras", "^slurm,tm", {"PRTE_MCA_ras"}},
    {"OMPI_MCA_plm", "rsh", {"PRTE_MCA_plm"}},
    {"OMPI_MCA_plm_rsh_agent", AGENT, {"OMPI_MCA_orte_rsh_agent", "PRTE_MCA_plm_ssh_agent"}},
    {"OMPI_MCA_orte_default_hostfile", NULL, {"PRTE_MCA_prte_default_hostfile"}},
    {"OMPI_MCA_orte_set_default_slots", "1", {"PRTE_MCA_prte_set_default_slots"}},

    {"PRTE_MCA_ras", "^slurm,pbs", {"OMPI_MCA_ras"}},
    {"PRTE_MCA_plm", "ssh", {"OMPI_MCA_plm"}},
    {"PRTE_MCA_plm_ssh_agent", AGENT, {"OMPI_MCA_orte_rsh_agent", "OMPI_MCA_plm_rsh_agent"}},
    {"PRTE_MCA_prte_default_hostfile", NULL, {"OMPI_MCA_orte_default_hostfile"}},
    {"PRTE_MCA_prte_set_default_slots", "1", {"OMPI_MCA_orte_set_default_slots"}},

    {"HYDRA_RMK", "pbs", {NULL}},
    {"HYDRA_LAUNCHER", "rsh", {"HYDRA_BOOTSTRAP"}},
    {"HYDRA_LAUNCHER_EXEC", AGENT, {"HYDRA_LAUNCHER", "HYDRA_BOOTSTRAP", "HYDRA_BOOTSTRAP_EXEC"}},

    {"I_MPI_HYDRA_HOST_FILE", NULL, {"I_MPI_HYDRA_RMK"}}, /* it prefers Slurm to any RMK */
    {"I_MPI_HYDRA_BOOTSTRAP", "rsh", {NULL}},
    {"I_MPI_HYDRA_BOOTSTRAP_EXEC", AGENT, {"I_MPI_HYDRA_BOOTSTRAP"}},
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

static void apply(struct task *task, const struct setting *settings, size_t count)
{
    for (const struct setting *setting = settings; setting < settings + count; setting++) {
        const char *value = setting->value ? setting->value : task_get(task, "PBS_NODEFILE");
        bool chosen = false;

        for (size_t i = 0; i < ARRAY_SIZE(setting->unless) && setting->unless[i]; i++)
            chosen |= task_user_has_set(task, setting->unless[i]);
        if (value && !chosen)
            task_default(task, setting->name, "%s", value);
    }
}

void workers_prepare_mpi(struct task *task)
{
    if (task->is_first)
        apply(task, thread_settings, ARRAY_SIZE(thread_settings));
    if (task->record.native)
        return;
    drop_slurm_settings(task);
    if (task->is_first)
        apply(task, launch_settings, ARRAY_SIZE(launch_settings));
    if (task->is_first && (task->record.shares_cores || task->record.workers))
        apply(task, unbound_settings, ARRAY_SIZE(unbound_settings));
}
