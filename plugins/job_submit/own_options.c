#include "plugins/job_submit/own_options.h"

#include "lib/formats/exchange.h"
#include "lib/util/text.h"
#include "plugins/job_submit/descriptor.h"

#include <inttypes.h>
#include <string.h>

#define WRAP_HEADER "# This script was created by sbatch --wrap.\n\n"

enum { KEPT_BLANK = '\001', LINE_MAX_TEXT = 1 << 18 };

/* Slurm joins sbatch's arguments with blanks. Those inside a value that we know do not split it. */
static void keep_blanks(char *line, const char *value, size_t length)
{
    char *at;

    if (!value || !memchr(value, ' ', length))
        return;
    at = memmem(line, strlen(line), value, length);
    for (size_t i = 0; at && i < length; i++)
        if (at[i] == ' ')
            at[i] = KEPT_BLANK;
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
        for (char *blank = strchr(word, KEPT_BLANK); blank; blank = strchr(blank, KEPT_BLANK))
            *blank = ' ';
        if (words_add(&words, pool, word) < 0)
            return errmsg_nomem(err);
    }
    /* The script's own name and arguments end the line. Any other word that is no option is the
     * rest of a value that had blanks. */
    if (job->argc < words.count)
        words.count -= job->argc;
    for (size_t at = 1; at < words.count; at++)
        at += sbatch_options_from_words(words.item + at, words.count - at, own);
    return 0;
}

int own_options_of_sbatch(const job_desc_msg_t *job, struct pool *pool, struct sbatch_options *own,
                          struct errmsg *err)
{
    const char *nodespec = descriptor_option(job, OPTION_NODESPEC);

    if (sbatch_options_from_script(pool, job->script, own, err) < 0)
        return -1;
    sbatch_options_from_environment((const char *const *)job->environment, job->env_size, own);
    own->value[SBATCH_NODESPEC] = nodespec;
    if (read_command_line(job, pool, own, err) < 0)
        return -1;
    /* Slurm carries our own options exactly, where the line may have split them. */
    own->value[SBATCH_NODESPEC] = nodespec;
    own->value[SBATCH_WORKERS] = descriptor_option(job, OPTION_WORKERS);
    own->heterogeneous = job->het_job_offset != NO_VAL;
    return 0;
}

/* Copying goes on past a failure and remembers it, so that one check at the end is enough. */
struct copier {
    struct pool *pool;
    struct sbatch_options *own;
    bool failed;
};

static void put(struct copier *copier, enum sbatch_option option, const char *copy)
{
    copier->own->value[option] = copy;
    if (!copy)
        copier->failed = true;
}

static void put_text(struct copier *copier, enum sbatch_option option, const char *text)
{
    if (text && *text)
        put(copier, option, pool_strdup(copier->pool, text));
}

static void put_number(struct copier *copier, enum sbatch_option option, uint64_t number,
                       uint64_t unset)
{
    if (number != unset)
        put(copier, option, pool_printf(copier->pool, "%" PRIu64, number));
}

static void put_texts(struct copier *copier, const job_desc_msg_t *job)
{
    put_text(copier, SBATCH_JOB_NAME, job->name);
    put_text(copier, SBATCH_ACCOUNT, job->account);
    put_text(copier, SBATCH_PARTITION, job->partition);
    put_text(copier, SBATCH_QOS, job->qos);
    put_text(copier, SBATCH_RESERVATION, job->reservation);
    put_text(copier, SBATCH_CONSTRAINT, job->features);
    put_text(copier, SBATCH_BATCH, job->batch_features);
    put_text(copier, SBATCH_NODELIST, job->req_nodes);
    put_text(copier, SBATCH_EXCLUDE, job->exc_nodes);
    put_text(copier, SBATCH_ARRAY, job->array_inx);
    put_text(copier, SBATCH_DEPENDENCY, job->dependency);
    put_text(copier, SBATCH_LICENSES, job->licenses);
    put_text(copier, SBATCH_MAIL_USER, job->mail_user);
    put_text(copier, SBATCH_OUTPUT, job->std_out);
    put_text(copier, SBATCH_ERROR, job->std_err);
    put_text(copier, SBATCH_GRES, job->tres_per_node);
    put_text(copier, SBATCH_GPUS, job->tres_per_job);
    put_text(copier, SBATCH_GPUS_PER_TASK, job->tres_per_task);
}

static void put_counts(struct copier *copier, const job_desc_msg_t *job)
{
    if (job->max_nodes != NO_VAL && job->max_nodes && job->max_nodes != job->min_nodes)
        put_text(copier, SBATCH_NODES, "a range");
    else
        put_number(copier, SBATCH_NODES, job->min_nodes, NO_VAL);
    put_number(copier, SBATCH_NTASKS, job->num_tasks, NO_VAL);
    put_number(copier, SBATCH_NTASKS_PER_NODE, job->ntasks_per_node, NO_VAL16);
    put_number(copier, SBATCH_CPUS_PER_TASK, job->cpus_per_task, NO_VAL16);
    put_number(copier, SBATCH_TMP, job->pn_min_tmp_disk, NO_VAL);
    if (job->pn_min_memory == NO_VAL64)
        return;
    put_number(copier, job->pn_min_memory & MEM_PER_CPU ? SBATCH_MEM_PER_CPU : SBATCH_MEM,
               job->pn_min_memory & ~MEM_PER_CPU, NO_VAL64);
}

int own_options_of_fields(const job_desc_msg_t *job, struct pool *pool, struct sbatch_options *own,
                          struct errmsg *err)
{
    struct copier copier = {pool, own, false};

    put_texts(&copier, job);
    put_counts(&copier, job);
    put_number(&copier, SBATCH_TIME, job->time_limit == INFINITE ? 0 : job->time_limit, NO_VAL);
    /* Of these it only matters that they were given. */
    put_number(&copier, SBATCH_BEGIN, (uint64_t)job->begin_time, 0);
    put_number(&copier, SBATCH_MAIL_TYPE, job->mail_type, 0);
    put_number(&copier, SBATCH_NICE, job->nice, NO_VAL);
    put_number(&copier, SBATCH_REQUEUE, job->requeue, NO_VAL16);
    put_number(&copier, SBATCH_OVERCOMMIT, job->overcommit == NO_VAL8 ? 0 : job->overcommit, 0);
    if (job->shared == JOB_SHARED_NONE)
        own->value[SBATCH_EXCLUSIVE] = "";
    own->heterogeneous = job->het_job_offset != NO_VAL;
    return copier.failed ? errmsg_nomem(err) : 0;
}
