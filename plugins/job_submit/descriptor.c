#include "plugins/job_submit/descriptor.h"

#include "lib/formats/environment.h"
#include "lib/formats/launch.h"
#include "lib/formats/private_values.h"
#include "lib/formats/submitter_only.h"
#include "lib/util/text.h"

#include <stdio.h>
#include <string.h>

enum { SHORT_RECORD = 1000 };

void descriptor_set(char **field, const char *text)
{
    char *old = *field;

    *field = slurm_xstrdup(text);
    slurm_xfree((void **)&old);
}

static void *resize(void *memory, size_t count, size_t size)
{
    return slurm_xrecalloc(&memory, count, size, true, false, __FILE__, __LINE__, __func__);
}

void descriptor_append(char **field, char separator, const char *text)
{
    size_t length = *field ? strlen(*field) : 0, more = strlen(text) + 1;

    *field = resize(*field, length + 1 + more, 1);
    if (length)
        (*field)[length++] = separator;
    memcpy(*field + length, text, more);
}

/* Closes the gaps where entries were freed. */
static void compact(char **entries, uint32_t *count)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < *count; i++) {
        char *entry = entries[i];

        entries[i] = NULL;
        if (entry)
            entries[kept++] = entry;
    }
    *count = kept;
}

static void put_variable(job_desc_msg_t *job, const char *name, size_t length, const char *value)
{
    bool found = false;
    char *added;

    if (!job->environment)
        return;
    for (char **entry = job->environment; entry < job->environment + job->env_size; entry++) {
        if (*entry && **entry == *name && strncmp(*entry, name, length) == 0 &&
            (*entry)[length] == '=') {
            descriptor_set(entry, NULL);
            found = true;
        }
    }
    if (found)
        compact(job->environment, &job->env_size);
    if (!value)
        return;
    job->environment = resize(job->environment, (size_t)job->env_size + 2, sizeof(char *));
    added = resize(NULL, length + strlen("=") + strlen(value) + 1, 1);
    job->environment[job->env_size++] = added;
    added = mempcpy(added, name, length);
    *added++ = '=';
    stpcpy(added, value);
    job->environment[job->env_size] = NULL;
}

void descriptor_setenv(job_desc_msg_t *job, const char *name, const char *value)
{
    put_variable(job, name, strlen(name), value);
}

void descriptor_put_variables(job_desc_msg_t *job, const struct words *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const char *entry = variables->item[i], *equals = strchr(entry, '=');

        if (equals)
            put_variable(job, entry, (size_t)(equals - entry), equals + 1);
    }
}

/* Slurm writes each '-' of an option's name as '_'. */
const char *descriptor_option(const job_desc_msg_t *job, const char *name)
{
    for (uint32_t i = 0; i < job->spank_job_env_size; i++) {
        const char *entry =
            job->spank_job_env[i] ? text_after(job->spank_job_env[i], ENV_OPTION) : NULL;
        size_t n = 0;

        while (entry && name[n] && entry[n] == (name[n] == '-' ? '_' : name[n]))
            n++;
        if (entry && !name[n] && entry[n] == '=')
            return entry + n + 1;
    }
    return NULL;
}

/* A job of one component must not keep what describes the components of the job that submitted it.
 */
static void strip(char **entries, uint32_t *count, bool is_plain_job)
{
    struct inherited inherited;

    inherited_find(&inherited, (const char *const *)entries, *count);
    for (uint32_t i = 0; i < *count; i++) {
        if (!entries[i] || text_after(entries[i], ENV_PREFIX))
            continue;
        if (inherited_has(&inherited, entries[i]) ||
            (is_plain_job && inherited.from_our_job && environment_is_heterogeneous(entries[i])))
            descriptor_set(&entries[i], NULL);
    }
    /* Our own variables go last, as inherited.defaults points into them. */
    inherited.count = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (entries[i] && text_after(entries[i], ENV_PREFIX) &&
            inherited_has(&inherited, entries[i]))
            descriptor_set(&entries[i], NULL);
    compact(entries, count);
}

/* An array's elements would share an empty list, and Slurm would free it once for each. */
static void drop_empty_options(job_desc_msg_t *job)
{
    if (!job->spank_job_env_size)
        slurm_xfree((void **)&job->spank_job_env);
}

static void strip_submitters(job_desc_msg_t *job)
{
    const char *value = text_find_variable((const char *const *)job->environment, job->env_size,
                                           ENV_SUBMITTER_ONLY);
    struct submitter_only list;
    struct pool pool = {0};

    if (value && submitter_only_read(&pool, value, &list) == 0) {
        for (uint32_t i = 0; i < job->env_size; i++)
            if (job->environment[i] && submitter_only_has(&list, job->environment[i]))
                descriptor_set(&job->environment[i], NULL);
        compact(job->environment, &job->env_size);
    }
    pool_release(&pool);
}

/* Every native job comes through here, and nearly all have nothing of ours. */
static bool has_ours(char *const *entries, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (entries[i] && environment_is_private(entries[i]))
            return true;
    return false;
}

void descriptor_strip(job_desc_msg_t *job)
{
    if (has_ours(job->spank_job_env, job->spank_job_env_size))
        strip(job->spank_job_env, &job->spank_job_env_size, false);
    drop_empty_options(job);
    if (!has_ours(job->environment, job->env_size))
        return;
    strip_submitters(job);
    strip(job->environment, &job->env_size, job->het_job_offset == NO_VAL);
}

void descriptor_add_mark(job_desc_msg_t *job, const char *mark)
{
    job->spank_job_env =
        resize(job->spank_job_env, (size_t)job->spank_job_env_size + 2, sizeof(char *));
    job->spank_job_env[job->spank_job_env_size++] = slurm_xstrdup(mark);
    job->spank_job_env[job->spank_job_env_size] = NULL;
}

size_t descriptor_take_mark(job_desc_msg_t *job, const char *mark)
{
    size_t found = 0;

    for (uint32_t i = 0; i < job->spank_job_env_size; i++) {
        if (!text_equal(job->spank_job_env[i], mark))
            continue;
        if (found++ == 0)
            descriptor_set(&job->spank_job_env[i], NULL);
    }
    if (found) {
        compact(job->spank_job_env, &job->spank_job_env_size);
        drop_empty_options(job);
    }
    return found;
}

int descriptor_copy(struct pool *pool, const job_desc_msg_t *job, job_desc_msg_t *copy)
{
    char **texts[] = {
        &copy->account,     &copy->comment,     &copy->dependency,    &copy->features,
        &copy->name,        &copy->partition,   &copy->qos,           &copy->req_nodes,
        &copy->reservation, &copy->submit_line, &copy->tres_per_node, &copy->tres_per_task,
        &copy->wckey,       &copy->acctg_freq,  &copy->container,     &copy->cpus_per_tres,
        &copy->mcs_label,   &copy->mem_bind,    &copy->mem_per_tres,  &copy->network,
        &copy->prefer,      &copy->tres_bind,   &copy->tres_freq,     &copy->exc_nodes};

    *copy = *job;
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
        if (pool_keep(pool, (const char **)texts[i]) < 0)
            return -1;
    }
    return 0;
}

struct geometry descriptor_geometry(const job_desc_msg_t *job)
{
    return (struct geometry){
        .nodes = job->min_nodes == NO_VAL ? 0 : job->min_nodes,
        .tasks = job->num_tasks == NO_VAL ? 0 : job->num_tasks,
        .tasks_per_node = job->ntasks_per_node == NO_VAL16 ? 0 : job->ntasks_per_node,
        .cpus_per_task = job->cpus_per_task == NO_VAL16 ? 0 : job->cpus_per_task,
    };
}

bool geometry_meets(const struct geometry *given, const struct geometry *planned)
{
    return given->tasks == planned->tasks && (!planned->nodes || given->nodes == planned->nodes) &&
           (!planned->tasks_per_node || given->tasks_per_node == planned->tasks_per_node) &&
           (!planned->cpus_per_task || given->cpus_per_task == planned->cpus_per_task);
}

bool descriptor_has_geometry(const job_desc_msg_t *job, const struct geometry *planned)
{
    struct geometry given = descriptor_geometry(job);

    return geometry_meets(&given, planned);
}

void descriptor_exclude(job_desc_msg_t *job, const char *hosts)
{
    if (hosts && *hosts)
        descriptor_append(&job->exc_nodes, ',', hosts);
}

void descriptor_shape(job_desc_msg_t *job, const struct component *component, enum sharing sharing)
{
    const struct geometry *geometry = &component->geometry;
    const struct extent *extent = &component->extent;
    char gpus[32];

    job->min_nodes = job->max_nodes = geometry->nodes ? geometry->nodes : NO_VAL;
    job->num_tasks = geometry->tasks;
    job->ntasks_per_node = geometry->tasks_per_node ? (uint16_t)geometry->tasks_per_node : NO_VAL16;
    job->cpus_per_task = geometry->cpus_per_task ? (uint16_t)geometry->cpus_per_task : NO_VAL16;
    job->pn_min_cpus = job->cpus_per_task;
    job->min_cpus = extent->units * extent->cpus;
    job->bitflags |= JOB_NTASKS_SET;
    if (geometry->cpus_per_task)
        job->bitflags |= JOB_CPUS_SET;
    else
        job->bitflags &= ~(uint64_t)JOB_CPUS_SET;
    if (sharing != SHARE_ANY)
        job->shared = sharing == SHARE_NONE ? JOB_SHARED_NONE : JOB_SHARED_USER;
    if (extent->gpus) {
        snprintf(gpus, sizeof gpus, GRES_PREFIX "gpu:%u", extent->gpus);
        descriptor_set(extent->floating ? &job->tres_per_task : &job->tres_per_node, gpus);
    }
}

void descriptor_constrain(job_desc_msg_t *job, const struct component *component)
{
    if (component->memory.mb)
        job->pn_min_memory = component->memory.mb | (component->memory.per_cpu ? MEM_PER_CPU : 0);
    descriptor_set(&job->features, component->features);
    descriptor_set(&job->batch_features, component->batch_features);
    descriptor_set(&job->req_nodes, component->hosts);
}

static void set_count(job_desc_msg_t *job, const char *name, uint32_t count)
{
    char text[16];

    snprintf(text, sizeof text, "%u", count);
    descriptor_setenv(job, name, count ? text : NULL);
}

void descriptor_tell_srun(job_desc_msg_t *job, const struct geometry *geometry)
{
    set_count(job, "SLURM_NTASKS", geometry->tasks);
    set_count(job, "SLURM_NPROCS", geometry->tasks);
    set_count(job, "SLURM_NTASKS_PER_NODE", geometry->tasks_per_node);
    set_count(job, "SLURM_CPUS_PER_TASK", geometry->cpus_per_task);
}

/* Slurm would empty the output files at each run. The node empties them at the first alone. */
static void keep_output_on_rerun(job_desc_msg_t *job)
{
    if (!job->script || job->open_mode || slurm_conf.job_file_append)
        return;
    job->open_mode = OPEN_MODE_APPEND;
    descriptor_setenv(job, ENV_APPENDS, "1");
}

const char *descriptor_attach_record(job_desc_msg_t *job, const struct record *record,
                                     struct pool *pool, struct errmsg *err)
{
    const char *comment = record_for_comment(record, job->admin_comment, pool, err);
    const char *text = record_in_comment(comment);
    struct words paths = {0};

    /* Most are short and have no order to lose, so one text serves for both. */
    if (text && (record->order_count || strlen(text) > SHORT_RECORD))
        text = record_for_node(record, pool, err);
    if (!text)
        return NULL;
    if (private_values_list(&record->attributes, pool, &paths) < 0) {
        errmsg_nomem(err);
        return NULL;
    }
    descriptor_set(&job->admin_comment, comment);
    descriptor_setenv(job, RECORD_VARIABLE, text);
    descriptor_put_variables(job, &paths);
    if (!record->native)
        keep_output_on_rerun(job);
    return text;
}
