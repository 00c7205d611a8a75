/* spank.c: Slurm's entry points. Only task_init may fail on a node: it fails the job, where a
 * failure in any hook before it drains the node. Root looks at the presence of variables, never
 * inside. */
#include "lib/formats/environment.h"
#include "lib/formats/exchange.h"
#include "lib/formats/record.h"
#include "lib/slurm/compat.h"
#include "lib/util/text.h"
#include "plugins/spank/controller.h"
#include "plugins/spank/jobfiles.h"
#include "plugins/spank/prepare.h"

#include <string.h>

SPANK_PLUGIN(nodespec, 1)

#define DEFAULT_FOLDER "/run/nodespec"

enum { FOLDER_MAX_TEXT = 200 };

/* Slurm itself carries their values to the job_submit plugin. */
static struct spank_option options[] = {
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

static bool is_first_step;

/* Returns the folder for jobs' files, or NULL and fills err. */
static const char *read_arguments(int count, char **arguments, struct errmsg *err)
{
    const char *folder = DEFAULT_FOLDER;

    for (int i = 0; i < count; i++) {
        folder = text_after(arguments[i], "dir=");
        if (!folder || *folder != '/' || strlen(folder) > FOLDER_MAX_TEXT) {
            errmsg_set(err, STATUS_FAILED,
                       "plugstack.conf: '%.80s' is not an option of this plugin; it takes only "
                       "dir=/FOLDER",
                       arguments[i]);
            return NULL;
        }
    }
    return folder;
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

int slurm_spank_init(spank_t spank, int count, char **arguments)
{
    struct errmsg err;

    if (spank_context() != S_CTX_ALLOCATOR)
        return ESPANK_SUCCESS;
    if (!read_arguments(count, arguments, &err))
        slurm_error("nodespec: %s", err.text);
    for (size_t i = 0; i < ARRAY_SIZE(options); i++)
        if (spank_option_register(spank, &options[i]) != ESPANK_SUCCESS)
            slurm_error("nodespec: cannot add --%s; another plugin may have that option",
                        options[i].name);
    return ESPANK_SUCCESS;
}

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments)
{
    struct errmsg err;
    const char *folder = read_arguments(count, arguments, &err);
    uint32_t step;

    if (spank_context() != S_CTX_REMOTE)
        return ESPANK_SUCCESS;
    step = number_of(spank, S_JOB_STEPID);
    is_first_step = has_variable(spank, RECORD_VARIABLE) &&
                    (step == SLURM_BATCH_SCRIPT || has_variable(spank, ENV_START));
    if (is_first_step && folder)
        jobfiles_create(folder, number_of(spank, S_JOB_ID), step, number_of(spank, S_JOB_UID));
    /* Not in a later hook: 24.11 holds its authentication lock while it acts as the user. */
    if (is_first_step)
        controller_ask(number_of(spank, S_JOB_ID));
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

int slurm_spank_task_init(spank_t spank, int count, char **arguments)
{
    struct errmsg err;

    if ((!is_first_step || read_arguments(count, arguments, &err)) &&
        check_options_were_read(spank, &err) == 0 && prepare_task(spank, is_first_step, &err) == 0)
        return ESPANK_SUCCESS;
    slurm_error("nodespec: %s", err.text);
    return SLURM_ERROR;
}

int slurm_spank_exit(spank_t spank, int count, char **arguments)
{
    (void)spank;
    (void)count;
    (void)arguments;
    jobfiles_remove();
    return ESPANK_SUCCESS;
}

/* For a slurmstepd that was killed before its exit hook. */
int slurm_spank_job_epilog(spank_t spank, int count, char **arguments)
{
    struct errmsg err;
    const char *folder = read_arguments(count, arguments, &err);

    if (folder)
        jobfiles_sweep(folder, number_of(spank, S_JOB_ID));
    return ESPANK_SUCCESS;
}
