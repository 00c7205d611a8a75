#include "lib/slurm/job_settings.h"

#include "lib/formats/record.h"
#include "lib/util/text.h"

#include <stddef.h>
#include <sys/param.h>

struct member {
    const char *key;
    size_t offset;
};

#define AT(name) offsetof(struct job_settings, name)

static const struct member texts[] = {
    {"partition", AT(partition)},
    {"qos", AT(qos)},
    {"account", AT(account)},
    {"reservation", AT(reservation)},
    {"licences", AT(licences)},
    {"features", AT(features)},
    {"hosts", AT(hosts)},
    {"excluded", AT(excluded)},
    {"gpus_per_node", AT(gpus_per_node)},
    {"gpus_per_task", AT(gpus_per_task)},
};

static const struct member numbers[] = {
    {"nodes", AT(geometry.nodes)},
    {"tasks", AT(geometry.tasks)},
    {"tasks_per_node", AT(geometry.tasks_per_node)},
    {"cpus_per_task", AT(geometry.cpus_per_task)},
    {"minutes", AT(minutes)},
};

/* Slurm works out none of these from the others in an update, as it does for a new job. */
static void put_geometry(const struct geometry *geometry, job_desc_msg_t *update)
{
    uint32_t cpus_per_task = MAX(geometry->cpus_per_task, 1);

    update->min_nodes = MAX(geometry->nodes, 1);
    update->max_nodes = geometry->nodes;
    update->num_tasks = geometry->tasks;
    update->cpus_per_task = (uint16_t)cpus_per_task;
    update->pn_min_cpus = (uint16_t)(MAX(geometry->tasks_per_node, 1) * cpus_per_task);
    update->min_cpus = geometry->tasks * cpus_per_task;
}

bool job_settings_for_owner(const struct job_settings *settings, job_desc_msg_t *update)
{
    slurm_init_job_desc_msg(update);
    update->partition = (char *)settings->partition;
    update->qos = (char *)settings->qos;
    update->account = (char *)settings->account;
    update->reservation = (char *)settings->reservation;
    update->licenses = (char *)settings->licences;
    update->features = (char *)settings->features;
    update->req_nodes = (char *)settings->hosts;
    if (settings->geometry.tasks)
        put_geometry(&settings->geometry, update);
    if (settings->minutes)
        update->time_limit = settings->minutes;
    if (settings->sets_memory)
        update->pn_min_memory = settings->memory.mb | (settings->memory.per_cpu ? MEM_PER_CPU : 0);
    return update->partition || update->qos || update->account || update->reservation ||
           update->licenses || update->features || update->req_nodes || settings->geometry.tasks ||
           settings->minutes || settings->sets_memory;
}

/* The GPUs go here, as Slurm counts them for the nodes that the job had before an update. */
void job_settings_for_operator(const struct job_settings *settings, job_desc_msg_t *update)
{
    slurm_init_job_desc_msg(update);
    update->exc_nodes = (char *)settings->excluded;
    update->tres_per_node = (char *)settings->gpus_per_node;
    update->tres_per_task = (char *)settings->gpus_per_task;
    if (!settings->geometry.tasks)
        return;
    update->ntasks_per_node = (uint16_t)settings->geometry.tasks_per_node;
    /* The job has these already. Without them, 24.11 would work them out from the line above. */
    update->num_tasks = settings->geometry.tasks;
}

static void put_settings(const struct job_settings *settings, struct json_work *work,
                         json_object *object)
{
    const char *base = (const char *)settings;

    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        json_put_string(work, object, texts[i].key, *(const char *const *)(base + texts[i].offset));
    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        json_put_number(work, object, numbers[i].key,
                        *(const uint32_t *)(base + numbers[i].offset));
    json_put_number(work, object, "sets_memory", settings->sets_memory);
    json_put_number(work, object, "mb", settings->memory.mb);
    json_put_number(work, object, "per_cpu", settings->memory.per_cpu);
}

char *job_settings_encode(const struct job_settings *settings, size_t count, struct pool *pool)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();
    json_object *array = json_put(&work, root, "components", json_object_new_array());

    for (size_t i = 0; i < count; i++)
        put_settings(&settings[i], &work, json_put(&work, array, NULL, json_object_new_object()));
    return json_finish(&work, root);
}

static void get_settings(struct job_settings *settings, struct json_work *work, json_object *object)
{
    char *base = (char *)settings;

    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        *(const char **)(base + texts[i].offset) = json_get_string(work, object, texts[i].key);
    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
        *(uint32_t *)(base + numbers[i].offset) =
            (uint32_t)json_get_number(work, object, numbers[i].key, UINT32_MAX);
    settings->sets_memory = json_get_number(work, object, "sets_memory", 1);
    settings->memory.mb = json_get_number(work, object, "mb", INT64_MAX);
    settings->memory.per_cpu = json_get_number(work, object, "per_cpu", 1);
}

struct job_settings *job_settings_parse(struct pool *pool, const char *text, size_t count)
{
    struct json_work work = {.pool = pool};
    struct errmsg ignored;
    json_object *root = json_parse(text, RECORD_MAX_COMMENT, &ignored);
    json_object *array = json_get(&work, root, "components", json_type_array);
    struct job_settings *settings = pool_array(pool, count, sizeof *settings);

    if (!settings || json_length(array) != count)
        work.failed = true;
    for (size_t i = 0; !work.failed && i < count; i++)
        get_settings(&settings[i], &work, json_object_array_get_idx(array, i));
    json_object_put(root);
    return work.failed ? NULL : settings;
}
