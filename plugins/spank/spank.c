/* spank.c: Slurm's entry points. Only task_init may fail on a node: it fails the job, where a
 * failure in any hook before it drains the node. Root looks at the presence of variables, never
 * inside. */
#include "lib/formats/ending.h"
#include "lib/formats/exchange.h"
#include "lib/formats/record.h"
#include "lib/slurm/compat.h"
#include "lib/start/jobfiles.h"
#include "lib/start/process.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/fault.h"
#include "plugins/spank/folders.h"
#include "plugins/spank/in_sbatch.h"
#include "plugins/spank/memory_kill.h"
#include "plugins/spank/missed_ends.h"
#include "plugins/spank/prepare.h"
#include "plugins/spank/prologue.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

SPANK_PLUGIN(nodespec, 1)

/* Slurm itself carries their values to the job_submit plugin. */
static struct spank_option sbatch_options[] = {
    {.name = OPTION_NODESPEC,
     .arginfo = "SPEC",
     .has_arg = 1,
     .usage = "Torque nodespec, such as 1:master+4:compute:ppn=2"},
    {.name = OPTION_WORKERS,
     .arginfo = "NAME",
     .has_arg = 1,
     .usage = "worker profile, such as matlab"},
    {.name = OPTION_REQUEST, .arginfo = "JSON", .has_arg = 1, .usage = "for the use of qsub"},
};

/* One process serves one step, so these last as long as they are needed. */
static struct pool pool;
static struct node_options options;
static struct errmsg options_error;
static struct step_role role;
static char brief_path[PATH_MAX];

static void read_options(int count, char **arguments)
{
    options_error.status = 0;
    node_options_parse(&pool, (size_t)count, arguments, &options, &options_error);
}

static bool has_variable(spank_t spank, const char *name)
{
    char start[1];
    spank_err_t result = spank_getenv(spank, name, start, sizeof start);

    return result == ESPANK_SUCCESS || result == ESPANK_NOSPACE;
}

static uint32_t number_of(spank_t spank, spank_item_t item)
{
    uint32_t number = 0;

    spank_get_item(spank, item, &number);
    return number;
}

/* Whether this step is the one that starts the job on this node. */
static bool starts_job(void)
{
    return role.is_first || role.is_sister;
}

static bool brief_is_written(void)
{
    struct stat status;

    return jobfiles_folder_is_safe(options.dir) && stat(brief_path, &status) == 0 &&
           status.st_size > 0;
}

int slurm_spank_init(spank_t spank, int count, char **arguments)
{
    if (spank_context() == S_CTX_SLURMD) {
        read_options(count, arguments);
        missed_ends_finish(options.dir);
    }
    if (spank_context() != S_CTX_ALLOCATOR)
        return ESPANK_SUCCESS;
    read_options(count, arguments);
    if (options_error.status)
        slurm_error("nodespec: %s", options_error.text);
    pool_release(&pool);
    for (size_t i = 0; i < ARRAY_SIZE(sbatch_options); i++)
        if (spank_option_register(spank, &sbatch_options[i]) != ESPANK_SUCCESS)
            slurm_error("nodespec: cannot add --%s; another plugin may have that option",
                        sbatch_options[i].name);
    in_sbatch_begin();
    return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments)
{
    struct jobfiles_request files;
    bool asks_to_be_first;

    if (spank_context() == S_CTX_ALLOCATOR)
        in_sbatch_end();
    if (spank_context() != S_CTX_REMOTE || !has_variable(spank, RECORD_VARIABLE))
        return ESPANK_SUCCESS;
    read_options(count, arguments);
    role.is_batch = number_of(spank, S_JOB_STEPID) == SLURM_BATCH_SCRIPT;
    asks_to_be_first = role.is_batch || has_variable(spank, ENV_START);
    if (!asks_to_be_first && !has_variable(spank, ENV_JOIN))
        return ESPANK_SUCCESS;
    files = (struct jobfiles_request){
        .folder = options.dir,
        .job = number_of(spank, S_JOB_ID),
        .user = number_of(spank, S_JOB_UID),
        .is_first_node = asks_to_be_first,
        .is_batch = role.is_batch,
    };
    /* A user can set those variables for any step, but a job starts only once on a node. */
    if (!jobfiles_create(&files))
        return ESPANK_SUCCESS;
    role.is_first = asks_to_be_first;
    role.is_sister = !asks_to_be_first;
    jobfiles_path(options.dir, files.job, JOBFILE_BRIEF, brief_path);
    fault_expect();
    folders_remember_node();
    /* Not in a later hook: 24.11 holds its authentication lock while it acts as the user. */
    if (role.is_first || options.mom_priv)
        controller_ask(files.job);
    return ESPANK_SUCCESS;
}

int slurm_spank_user_init(spank_t spank, int count, char **arguments)
{
    (void)spank;
    (void)count;
    (void)arguments;
    if (role.is_batch)
        memory_kill_watch();
    return ESPANK_SUCCESS;
}

/* Here root sees the job's own /tmp, on a cluster that gives it one. */
int slurm_spank_task_init_privileged(spank_t spank, int count, char **arguments)
{
    (void)count;
    (void)arguments;
    /* Only one of a step's tasks may write the job's files. */
    if (number_of(spank, S_TASK_ID) != 0)
        role = (struct step_role){0};
    if (!starts_job())
        return ESPANK_SUCCESS;
    folders_make_parents(&options);
    if (options.mom_priv)
        prologue_stand_by(brief_path);
    return ESPANK_SUCCESS;
}

/* The job_submit plugin removes our options. One that got here was never read. */
static int check_options_were_read(spank_t spank, struct errmsg *err)
{
    if (number_of(spank, S_JOB_STEPID) == SLURM_BATCH_SCRIPT &&
        (has_variable(spank, "SLURM_SPANK_" ENV_OPTION OPTION_NODESPEC) ||
         has_variable(spank, "SLURM_SPANK_" ENV_OPTION OPTION_WORKERS)))
        return errmsg_set(err, STATUS_FAILED,
                          "the job_submit plugin is not loaded, so the job did not get what it "
                          "asked for; ask an admin to add nodespec to JobSubmitPlugins");
    return 0;
}

static int prepare(spank_t spank, struct errmsg *err)
{
    char node[256] = "";

    spank_getenv(spank, "SLURMD_NODENAME", node, sizeof node);
    if (starts_job() && options_error.status) {
        *err = options_error;
        return fault_note(FAULT_TRY_AGAIN, node, err);
    }
    if (check_options_were_read(spank, err) < 0)
        return -1;
    if (prepare_task(spank, &options, role, err) == 0)
        return 0;
    return jobfiles_node_is_at_fault() ? fault_note(FAULT_NODE, node, err) : -1;
}

int slurm_spank_task_init(spank_t spank, int count, char **arguments)
{
    struct errmsg err;

    (void)count;
    (void)arguments;
    if (prepare(spank, &err) == 0)
        return ESPANK_SUCCESS;
    slurm_error("nodespec: %s", err.text);
    /* Slurm would exit with 1, as a script might have. */
    if (role.is_batch)
        process_end_with(err.status == ENDING_ABORTED ? ENDING_ABORTED : ENDING_NOT_LAUNCHED);
    return SLURM_ERROR;
}

int slurm_spank_task_exit(spank_t spank, int count, char **arguments)
{
    int status = 0;

    (void)count;
    (void)arguments;
    if (!role.is_first || !brief_is_written())
        return ESPANK_SUCCESS;
    spank_get_item(spank, S_TASK_EXIT_STATUS, &status);
    brief_add(brief_path,
              &(struct brief){.task_ended = true, .wait_status = status, .ended_at = time(NULL)});
    if (memory_kill_happened(number_of(spank, S_JOB_ID), status)) {
        brief_add(brief_path, &(struct brief){.status = ENDING_OVER_MEMORY});
        memory_kill_report(number_of(spank, S_JOB_ID));
    }
    return ESPANK_SUCCESS;
}

int slurm_spank_exit(spank_t spank, int count, char **arguments)
{
    struct rusage usage;

    (void)count;
    (void)arguments;
    if (!starts_job())
        return ESPANK_SUCCESS;
    /* The files of a job that has a brief stay for its epilogues. */
    if (brief_is_written()) {
        getrusage(RUSAGE_CHILDREN, &usage);
        brief_add(brief_path,
                  &(struct brief){.used_cpu_seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec,
                                  .used_memory_kb = usage.ru_maxrss});
    } else {
        jobfiles_remove(options.dir, number_of(spank, S_JOB_ID));
    }
    fault_act(number_of(spank, S_JOB_ID), role.is_batch, options.dir);
    return ESPANK_SUCCESS;
}

/* Slurm calls this on each of a job's nodes, however the job has ended, and unlike a step it is not
 * killed after KillWait. Until it returns the job is completing, so nothing that depends on it
 * starts. */
int slurm_spank_job_epilog(spank_t spank, int count, char **arguments)
{
    static const char program[] = STARTER_ROOT_PROGRAM;
    const char *argv[] = {program, "end", brief_path, NULL};
    uint32_t job = number_of(spank, S_JOB_ID);
    struct errmsg err;

    read_options(count, arguments);
    jobfiles_path(options.dir, job, JOBFILE_BRIEF, brief_path);
    if (brief_is_written() && process_run(&(struct process){.argv = argv}, &err) != 0)
        slurm_error("nodespec: job %u: %s could not finish it", job, program);
    jobfiles_remove(options.dir, job);
    return ESPANK_SUCCESS;
}
