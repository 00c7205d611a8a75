#include "commands/tasks/step.h"

#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The step shares all that the job has on a node with its other steps, so it never waits for them.
 * The rest overrides whatever slurm.conf would have it do. */
static const char *const step_options[] = {
    "--ntasks-per-node=1",  "--overlap",        "--whole",      "--mem=0", "--mpi=none", "--wait=0",
    "--kill-on-bad-exit=0", "--disable-status", "--export=ALL", "--quiet",
};

/* srun reads some ninety variables as options. The job's describe its first component, and a
 * step's describe that step, so only those that say which job this is may stay. */
static const char *const job_prefixes[] = {
    "SLURM_ARRAY_", "SLURM_CLUSTER_NAME", "SLURM_CONF",   "SLURM_HET_SIZE",
    "SLURM_JOB_",   "SLURM_JWT",          "SLURM_SPANK_", "SLURM_SUBMIT_",
};

static bool is_no_option(const char *name, const void *context)
{
    (void)context;
    for (size_t i = 0; i < ARRAY_SIZE(job_prefixes); i++) {
        if (text_after(name, job_prefixes[i]))
            return true;
    }
    return !text_after(name, "SLURM_") && !text_after(name, "SRUN_");
}

void step_filter_environment(bool (*keep)(const char *name, const void *context),
                             const void *context)
{
    struct words unwanted = {0};

    for (char **entry = environ; *entry; entry++) {
        const char *name = command_printf("%.*s", (int)strcspn(*entry, "="), *entry);

        if (!keep(name, context))
            command_add(&unwanted, name);
    }
    for (size_t i = 0; i < unwanted.count; i++)
        unsetenv(unwanted.item[i]);
}

/* If not, srun complains of any --cpu-bind. */
static bool cluster_binds_tasks(void)
{
    cluster_connect();
    return slurm_conf.task_plugin && strcmp(slurm_conf.task_plugin, "task/none") != 0;
}

int step_exec(const struct layout *layout, uint32_t component, const struct words *hosts,
              const struct words *rest, struct errmsg *err)
{
    const char *list = command_need(hostlist_compress(&command_pool, hosts->item, hosts->count));
    const struct passwd *account = getpwuid(getuid());
    struct words argv = {0};

    command_add(&argv, STEP_SRUN);
    if (layout->components > 1)
        command_add(&argv, command_printf("--het-group=%u", component));
    command_add(&argv, command_printf("--nodelist=%s", list));
    command_add(&argv, command_printf("--nodes=%zu", hosts->count));
    command_add(&argv, command_printf("--ntasks=%zu", hosts->count));
    command_add(&argv, command_printf("--chdir=%s", account ? account->pw_dir : "/"));
    for (size_t i = 0; i < ARRAY_SIZE(step_options); i++)
        command_add(&argv, step_options[i]);
    if (cluster_binds_tasks())
        command_add(&argv, "--cpu-bind=none"); /* to all of the job's CPUs on the node */
    for (size_t i = 0; i < rest->count; i++)
        command_add(&argv, rest->item[i]);
    step_filter_environment(is_no_option, NULL);
    /* Without this, srun would ask for a new job. */
    job_setenv("SLURM_JOB_ID", command_printf("%s", getenv(ENV_JOB)));
    execvp(argv.item[0], (char *const *)argv.item);
    return errmsg_set(err, STATUS_FAILED, "cannot run " STEP_SRUN ": %s; put its folder in PATH",
                      strerror(errno));
}
