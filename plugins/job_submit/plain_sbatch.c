#include "plugins/job_submit/plain_sbatch.h"

#include "lib/formats/exchange.h"
#include "lib/options/output.h"
#include "lib/options/sbatch_request.h"
#include "lib/slurm/job_descriptor.h"
#include "lib/util/text.h"
#include "plugins/job_submit/descriptor.h"

#include <string.h>

#define WRAP_HEADER "# This script was created by sbatch --wrap.\n\n"

enum { KEPT_BLANK = '\001', LINE_MAX_TEXT = 1 << 18 };

/* Slurm joins sbatch's arguments with blanks. Those inside a value that we know do not split it. */
static void keep_blanks(char *line, const char *value, size_t length)
{
    char *at =
        value && memchr(value, ' ', length) ? memmem(line, strlen(line), value, length) : NULL;

    for (size_t i = 0; at && i < length; i++)
        at[i] = at[i] == ' ' ? KEPT_BLANK : at[i];
}

static int read_command_line(const job_desc_msg_t *job, struct pool *pool,
                             struct sbatch_options *own, struct errmsg *err)
{
    const char *wrapped = strstr(job->script, WRAP_HEADER);
    const char *values[] = {job->name,
                            job->comment,
                            job->account,
                            job->work_dir,
                            job->std_out,
                            job->std_err,
                            own->value[SBATCH_NODESPEC]};
    const char *line = job->submit_line ? job->submit_line : "";
    char *rest = pool_strndup(pool, line, strnlen(line, LINE_MAX_TEXT)), *word;
    struct words words = {0};

    if (!rest)
        return errmsg_nomem(err);
    if (wrapped && wrapped[strlen(WRAP_HEADER)])
        keep_blanks(rest, wrapped + strlen(WRAP_HEADER), strlen(wrapped + strlen(WRAP_HEADER)) - 1);
    for (size_t i = 0; i < ARRAY_SIZE(values); i++)
        keep_blanks(rest, values[i], values[i] ? strlen(values[i]) : 0);
    while ((word = strsep(&rest, " "))) {
        for (char *blank = word; (blank = strchr(blank, KEPT_BLANK));)
            *blank = ' ';
        if (words_add(&words, pool, word) < 0)
            return errmsg_nomem(err);
    }
    /* The script's own name and arguments end the line. Any other word that is no option is the
     * rest of a value that had blanks. */
    words.count -= job->argc < words.count ? job->argc : 0;
    for (size_t at = 1; at < words.count; at++)
        at += sbatch_options_from_words(words.item + at, words.count - at, own);
    return 0;
}

static int read_own(const job_desc_msg_t *job, struct pool *pool, struct sbatch_options *own,
                    struct errmsg *err)
{
    const char *nodespec = descriptor_option(job, OPTION_NODESPEC);

    if (sbatch_options_from_script(pool, job->script, own, err) < 0)
        return -1;
    sbatch_options_from_environment((const char *const *)job->environment, job->env_size, own);
    own->value[SBATCH_NODESPEC] = nodespec;
    if (read_command_line(job, pool, own, err) < 0)
        return -1;
    own->value[SBATCH_NODESPEC] = nodespec;
    own->value[SBATCH_WORKERS] = descriptor_option(job, OPTION_WORKERS);
    own->heterogeneous = job->het_job_offset != NO_VAL;
    return 0;
}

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
    if (!own && !(pattern = output_pattern(pool, options, &context, stream,
                                           options_text(options, output_option(stream)), err)))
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
    job->pn_min_memory = NO_VAL64;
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
    char *rest = own[SBATCH_GRES] && strcasecmp(own[SBATCH_GRES], "none") != 0
                     ? pool_strdup(pool, own[SBATCH_GRES])
                     : NULL;
    const char *item, *text;

    /* Only gpus= in a #PBS line makes sbatch add to this field. */
    if (!job->tres_per_node || !strstr(job->script, "gpus="))
        return 0;
    if (own[SBATCH_GPUS_PER_NODE])
        builder_printf(&gres, GRES_PREFIX "gpu:%s", own[SBATCH_GPUS_PER_NODE]);
    while ((item = strsep(&rest, ",")))
        builder_printf(&gres, "%s" GRES_PREFIX "%s", gres.length ? "," : "", item);
    if (!(text = builder_finish(&gres, pool)))
        return errmsg_nomem(err);
    descriptor_set(&job->tres_per_node, *text ? text : NULL);
    return 0;
}

int plain_sbatch_read(job_desc_msg_t *job, struct pool *pool, struct request *request,
                      struct words *notices, struct errmsg *err)
{
    struct sbatch_options own = {0};
    struct options options;

    if (read_own(job, pool, &own, err) < 0)
        return -1;
    if (!sbatch_job_is_ours(job->script, &own))
        return 0;
    if (sbatch_request_read(pool, job->script, &own, time(NULL), &options, notices, err) < 0)
        return -1;
    if (options.depend.needs_elements)
        return errmsg_set(err, STATUS_USAGE,
                          "sbatch cannot honour afternotokarray; submit with qsub");
    undo_misreadings(job, &options, own.value);
    set_fields(job, &options, &own);
    if (redo_outputs(job, pool, &options, own.value, err) < 0 ||
        redo_gres(job, pool, own.value, err) < 0)
        return -1;
    if (options.variables.count && options_text(&options, OPT_ALL_VARIABLES) &&
        !own.value[SBATCH_EXPORT] &&
        words_add(notices, pool,
                  "#PBS -V has no effect beside -v under sbatch; add --export=ALL, or use qsub") <
            0)
        return errmsg_nomem(err);
    *request = options.request;
    request->submitted_by = BY_SBATCH;
    return 1;
}
