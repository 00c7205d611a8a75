#include "plugins/job_submit/plain_sbatch.h"

#include "lib/formats/environment.h"
#include "lib/options/output.h"
#include "lib/options/sbatch_request.h"
#include "lib/slurm/job_descriptor.h"
#include "lib/util/text.h"
#include "plugins/job_submit/background/site.h"
#include "plugins/job_submit/descriptor.h"
#include "plugins/job_submit/own_options.h"

#include <string.h>

/* Each is looked for among the job's, so a longer list would hold up the controller. */
enum { MAX_VARIABLES = 1000 };

static int redo_output(job_desc_msg_t *job, struct pool *pool, const struct options *options,
                       const char *own, char stream, struct errmsg *err)
{
    char **field = stream == 'o' ? &job->std_out : &job->std_err;
    const struct output_context context = {
        .name = job->name ? job->name : "sbatch",
        .folder = job->work_dir ? job->work_dir : "/",
        .work_folder = job->work_dir ? job->work_dir : "/",
        .variables = (const char *const *)job->environment,
        .variable_count = job->env_size,
    };
    const char *pattern = own;

    if (!options_text(options, output_option(stream)))
        return 0;
    if (!own)
        pattern = output_pattern(pool, options, &context, stream,
                                 options_text(options, output_option(stream)), err);
    if (!pattern)
        return -1;
    descriptor_set(field, pattern);
    return 0;
}

static int redo_outputs(job_desc_msg_t *job, struct pool *pool, const struct options *options,
                        const char *const *own, struct errmsg *err)
{
    if (redo_output(job, pool, options, own[SBATCH_OUTPUT], 'o', err) < 0 ||
        redo_output(job, pool, options, own[SBATCH_ERROR], 'e', err) < 0)
        return -1;
    if (options->join == JOIN_TO_ERROR && !own[SBATCH_OUTPUT] && job->std_err)
        descriptor_set(&job->std_out, job->std_err);
    if (options->join != JOIN_NONE && !own[SBATCH_ERROR])
        descriptor_set(&job->std_err, NULL);
    return 0;
}

/* sbatch takes cput for the time limit, file for scratch space, and nice for its own nice value. */
static void undo_misreadings(job_desc_msg_t *job, const struct options *options,
                             const char *const *own)
{
    const struct resource *item = options->request.resources.item;

    if (item[RES_CPUT].text || item[RES_PCPUT].text)
        job->time_limit = NO_VAL;
    if (item[RES_FILE].text && !own[SBATCH_TMP])
        job->pn_min_tmp_disk = NO_VAL;
    if (item[RES_NICE].text && !own[SBATCH_NICE])
        job->nice = NICE_OFFSET;
}

/* To sbatch a #PBS line wins over a #SBATCH line, so where both give a text, ours is put back. */
static const char *own_over(const char *own, const char *directive)
{
    return own && directive ? own : directive;
}

static void set_fields(job_desc_msg_t *job, const struct options *options,
                       const struct sbatch_options *own)
{
    struct job_fields written = job_fields_of(options), fields = written;

    job_fields_yield(&fields, own);
    /* These two already hold sbatch's value, where it has one. */
    if (options->given[OPT_NAME])
        fields.name = written.name;
    if (options->given[OPT_ACCOUNT])
        fields.account = written.account;
    fields.array = written.array;
    fields.mail_users = own_over(own->value[SBATCH_MAIL_USER], written.mail_users);
    fields.dependency = own_over(own->value[SBATCH_DEPENDENCY], written.dependency);
    job_fields_to_descriptor(&fields, descriptor_set, job);
    if (written.dependency && !(job->bitflags & NO_KILL_INV_DEP))
        job->bitflags |= KILL_INV_DEP;
}

static int redo_gres(job_desc_msg_t *job, struct pool *pool, const char *const *own,
                     struct errmsg *err)
{
    struct builder gres = {0};
    char *rest = NULL;
    const char *item, *text;

    /* Only gpus= in a #PBS line makes sbatch add to this field. */
    if (!job->tres_per_node || !strstr(job->script, "gpus="))
        return 0;
    if (own[SBATCH_GRES] && strcasecmp(own[SBATCH_GRES], "none") != 0) {
        rest = pool_strdup(pool, own[SBATCH_GRES]);
        if (!rest)
            return errmsg_nomem(err);
    }
    if (own[SBATCH_GPUS_PER_NODE])
        builder_printf(&gres, GRES_PREFIX "gpu:%s", own[SBATCH_GPUS_PER_NODE]);
    while ((item = strsep(&rest, ",")))
        builder_printf(&gres, "%s" GRES_PREFIX "%s", gres.length ? "," : "", item);
    text = builder_finish(&gres, pool);
    if (!text)
        return errmsg_nomem(err);
    descriptor_set(&job->tres_per_node, *text ? text : NULL);
    return 0;
}

static int set_variables(job_desc_msg_t *job, const struct options *options, struct errmsg *err)
{
    char mask[8];

    if (options->variables.count > MAX_VARIABLES)
        return errmsg_set(err, STATUS_BAD_ARGUMENT,
                          "-v: more than sbatch's limit of %d variables; submit with qsub",
                          MAX_VARIABLES);
    for (size_t i = 0; i < options->variables.count; i++)
        if (environment_is_private(options->variables.item[i]))
            return errmsg_set(err, STATUS_BAD_ARGUMENT,
                              "-v: names that start with " ENV_PREFIX
                              " are for the plugins; choose another");
    descriptor_put_variables(job, &options->variables);
    if (options->given[OPT_UMASK]) {
        snprintf(mask, sizeof mask, "%04o", options->umask);
        descriptor_setenv(job, "SLURM_UMASK", mask);
    }
    return 0;
}

static int set_folder(job_desc_msg_t *job, struct pool *pool, const struct options *options,
                      const char *const *own, struct errmsg *err)
{
    const char *folder = options_text(options, OPT_START_FOLDER);

    if (!folder || own[SBATCH_CHDIR])
        return 0;
    if (*folder != '/')
        folder = pool_printf(pool, "%s/%s", job->work_dir ? job->work_dir : "", folder);
    if (!folder)
        return errmsg_nomem(err);
    descriptor_set(&job->work_dir, folder);
    return 0;
}

/* Where sbatch has read #PBS -v itself, it took it for --export, and dropped all other variables.
 */
static bool lost_all_variables(const job_desc_msg_t *job, const struct options *options,
                               const char *const *own)
{
    if (!options->variables.count || !options->given[OPT_ALL_VARIABLES] || own[SBATCH_EXPORT])
        return false;
    return text_find_variable((const char *const *)job->environment, job->env_size,
                              "SLURM_GET_USER_ENV") != NULL;
}

static int apply(job_desc_msg_t *job, struct pool *pool, const struct options *options,
                 const struct sbatch_options *own, struct errmsg *err)
{
    if (options->depend.needs_elements)
        return errmsg_set(err, STATUS_USAGE,
                          "sbatch cannot honour afternotokarray; submit with qsub");
    if (job->submit_line) {
        undo_misreadings(job, options, own->value);
        if (redo_gres(job, pool, own->value, err) < 0)
            return -1;
    }
    /* The request holds the memory, and the plan gives it back. */
    job->pn_min_memory = NO_VAL64;
    set_fields(job, options, own);
    if (set_variables(job, options, err) < 0 || set_folder(job, pool, options, own->value, err) < 0)
        return -1;
    /* Last, as a path may hold the name, the folder and any variable. */
    return redo_outputs(job, pool, options, own->value, err);
}

int plain_sbatch_read(job_desc_msg_t *job, struct pool *pool, struct request *request,
                      struct words *notices, struct errmsg *err)
{
    static const char no_variables[] =
        "#PBS -V has no effect beside -v under sbatch; add --export=ALL, or use qsub";
    struct sbatch_options own = {0};
    struct options options;
    int result = job->submit_line ? own_options_of_sbatch(job, pool, &own, err)
                                  : own_options_of_fields(job, pool, &own, err);

    if (result < 0)
        return -1;
    if (!sbatch_job_is_ours(job->script, &own))
        return 0;
    if (sbatch_request_read(pool, job->script, &own, time(NULL), &options, notices, err) < 0)
        return -1;
    if (apply(job, pool, &options, &own, err) < 0)
        return -1;
    if (lost_all_variables(job, &options, own.value) && words_add(notices, pool, no_variables) < 0)
        return errmsg_nomem(err);
    *request = options.request;
    request->submitted_by = BY_SBATCH;
    return 1;
}

bool plain_sbatch_wants(const job_desc_msg_t *job, char **message)
{
    struct policy *policy;
    struct errmsg err;
    bool opted_in;

    if (!job->script || !sbatch_script_has_pbs(job->script))
        return false;
    if (job->submit_line)
        return true;
    /* A job with no command line came through the API, where #PBS lines are only comments. */
    policy = site_acquire(&err);
    opted_in = policy && policy_server_settings(policy)->reads_rest_lines;
    site_release(policy);
    if (!opted_in)
        descriptor_append(message, '\n',
                          "nodespec: the #PBS lines have no effect in a job from Slurm's API; an "
                          "admin can set rest_directives");
    return opted_in;
}
