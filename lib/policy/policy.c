#include "lib/policy/policy.h"

#include "lib/policy/lua/script.h"
#include "lib/policy/model.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

const struct queue *policy_queue_at(const struct policy *policy, size_t index)
{
    return index < policy->queue_count ? policy->queues[index] : NULL;
}

const struct queue *policy_queue(const struct policy *policy, const char *name)
{
    return policy_queue_at(policy, model_queue_index(policy, name));
}

static int load_store(struct policy *policy, const struct store *store, struct errmsg *err)
{
    for (const struct section *section = store->queues; section; section = section->next) {
        struct queue *queue = model_queue(policy, section->name, err);

        if (!queue || section_apply(section, queue, &policy->pool, err) < 0)
            return -1;
    }
    return section_apply(&store->server, &policy->server, &policy->pool, err);
}

static int load_queues(struct policy *policy, const char *text, struct errmsg *err)
{
    policy->store.pool = &policy->pool;
    if (store_parse(&policy->store, text, err) < 0)
        return -1;
    if (load_store(policy, &policy->store, err) < 0)
        return errmsg_prefix(err, POLICY_QUEUES_FILE);
    return 0;
}

enum { ROUTE_UNKNOWN = 0, ROUTE_ON_PATH = POLICY_MAX_ROUTE + 1 };

/* Refuses cycles and overlong routes. lengths has, for each queue, the number of queues on the
 * longest route from it, or one of the two marks above. depth is how many lead to this one. */
// NOLINTNEXTLINE(misc-no-recursion): at most POLICY_MAX_ROUTE deep
static int measure_route(const struct policy *policy, size_t index, unsigned depth,
                         unsigned char *lengths, struct errmsg *err)
{
    const struct queue *queue = policy->queues[index];
    unsigned char longest = 0;

    if (lengths[index] == ROUTE_ON_PATH)
        return errmsg_set(err, STATUS_FAILED,
                          "queue %s: its routes lead back to it in a cycle; remove one of them",
                          queue->name);
    if (depth + MAX(lengths[index], 1) > POLICY_MAX_ROUTE)
        return errmsg_set(err, STATUS_FAILED,
                          "queue %s: is on a route through more than %d queues; shorten it",
                          queue->name, POLICY_MAX_ROUTE);
    if (lengths[index] != ROUTE_UNKNOWN)
        return 0;
    lengths[index] = ROUTE_ON_PATH;
    for (size_t i = 0; queue->routing && i < queue->route.count; i++) {
        size_t next = model_queue_index(policy, queue->route.item[i]);

        if (next == policy->queue_count)
            continue;
        if (measure_route(policy, next, depth + 1, lengths, err) < 0)
            return -1;
        if (lengths[next] > longest)
            longest = lengths[next];
    }
    lengths[index] = longest + 1;
    return 0;
}

static int complete_one(struct policy *policy, struct queue *queue, struct errmsg *err)
{
    const char *workers = queue->defaults.item[RES_WORKERS].text;

    policy->has_lists |= queue->users.enabled || queue->groups.enabled;
    policy->queue_has_workers |= workers && queue != &policy->server;
    if (workers && !model_profile(policy, workers, err))
        return -1;
    return queue_complete(queue, &policy->pool, err);
}

static int complete(struct policy *policy, struct errmsg *err)
{
    unsigned char lengths[QUEUE_MAX_COUNT] = {0};

    if (complete_one(policy, &policy->server, err) < 0)
        return errmsg_prefix(err, "server");
    for (size_t i = 0; i < policy->queue_count; i++) {
        if (complete_one(policy, policy->queues[i], err) < 0)
            return errmsg_prefix(err, "queue %s", policy->queues[i]->name);
        if (measure_route(policy, i, 0, lengths, err) < 0)
            return -1;
    }
    /* Only hooks need Lua from here on. */
    if (policy->hook_count)
        return sandbox_freeze(policy->sandbox, err);
    sandbox_destroy(policy->sandbox);
    policy->sandbox = NULL;
    return 0;
}

static int fill(struct policy *policy, const struct policy_source *source, struct errmsg *err)
{
    policy->file = pool_strdup(&policy->pool, source->file ? source->file : POLICY_LUA_FILE);
    if (!policy->file)
        return errmsg_nomem(err);
    policy->sandbox = sandbox_create(err);
    if (!policy->sandbox)
        return -1;
    /* Each lies over the one before it. */
    if (load_queues(policy, source->queues, err) < 0)
        return -1;
    if (script_run(policy, "shipped profiles", shipped_profiles, err) < 0)
        return -1;
    if (source->lua && script_run(policy, policy->file, source->lua, err) < 0)
        return -1;
    return complete(policy, err);
}

struct policy *policy_create(const struct policy_source *source, struct errmsg *err)
{
    struct policy *policy = calloc(1, sizeof *policy);

    if (!policy) {
        errmsg_nomem(err);
        return NULL;
    }
    if (fill(policy, source, err) == 0)
        return policy;
    policy_destroy(policy);
    return NULL;
}

int policy_read(struct pool *pool, const char *folder, const char *draft,
                struct policy_source *source, struct errmsg *err)
{
    const char *queues_path = pool_printf(pool, "%s/" POLICY_QUEUES_FILE, folder);
    const char *lua_path = draft ? draft : pool_printf(pool, "%s/" POLICY_LUA_FILE, folder);
    char *queues, *lua;

    if (!queues_path || !lua_path)
        return errmsg_nomem(err);
    if (policy_read_file(pool, queues_path, &queues, err) < 0 ||
        policy_read_file(pool, lua_path, &lua, err) < 0)
        return -1;
    if (draft && !lua)
        return errmsg_set(err, STATUS_FAILED, "%.200s: there is no such file", draft);
    *source = (struct policy_source){.queues = queues, .lua = lua, .file = basename(lua_path)};
    return 0;
}

struct policy *policy_load(const char *folder, const char *draft, struct errmsg *err)
{
    struct pool scratch = {0};
    struct policy_source source;
    struct policy *policy = NULL;

    if (policy_read(&scratch, folder, draft, &source, err) == 0)
        policy = policy_create(&source, err);
    pool_release(&scratch);
    return policy;
}

void policy_destroy(struct policy *policy)
{
    if (!policy)
        return;
    sandbox_destroy(policy->sandbox);
    pool_release(&policy->pool);
    free(policy->queues);
    free(policy);
}

const char *policy_server(const struct policy *policy, const char *cluster)
{
    return policy && policy->server.name ? policy->server.name : cluster;
}

const struct queue *policy_server_settings(const struct policy *policy)
{
    return &policy->server;
}

const struct pathmap *policy_pathmap(const struct policy *policy)
{
    return &policy->pathmap;
}

bool policy_needs_submitter(const struct policy *policy)
{
    return policy->hook_count || policy->has_lists;
}

const struct store *policy_store(const struct policy *policy)
{
    return &policy->store;
}

int policy_queue_names(const struct policy *policy, const struct inventory *inventory,
                       struct pool *pool, struct words *names)
{
    for (size_t i = 0; i < policy->queue_count; i++)
        if (words_add(names, pool, policy->queues[i]->name) < 0)
            return -1;
    for (size_t i = 0; inventory && i < inventory->partition_count; i++) {
        const char *name = inventory->partitions[i].name;

        if (!policy_queue(policy, name) && words_add(names, pool, name) < 0)
            return -1;
    }
    return 0;
}

static int unknown_queue(const struct policy *policy, const struct inventory *inventory,
                         const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (size_t i = 0; i < policy->queue_count; i++)
        nearest_offer(&nearest, policy->queues[i]->name);
    for (size_t i = 0; i < inventory->partition_count; i++)
        nearest_offer(&nearest, inventory->partitions[i].name);
    return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                      "queue %.80s: Unknown queue%s; qstat -Q lists the queues", name,
                      nearest.hint);
}

int policy_find_queue(const struct policy *policy, const struct inventory *inventory,
                      const char *name, struct queue *queue, struct errmsg *err)
{
    const char *wanted = name ? name : policy->server.default_queue;
    const struct partition *partition = inventory_partition(inventory, wanted);
    const struct queue *defined;

    if (!wanted && !partition)
        return errmsg_set(err, STATUS_NO_DEFAULT_QUEUE,
                          "queue: there is no default queue; name one with -q");
    if (!wanted)
        wanted = partition->name;
    defined = policy_queue(policy, wanted);
    if (!defined && !partition) {
        unknown_queue(policy, inventory, wanted, err);
        if (!name)
            errmsg_prefix(err, "the server's default_queue");
        return -1;
    }
    *queue = defined ? *defined : queue_open(partition->name);
    return 0;
}

/* The queue of the partition's name, unless it runs elsewhere; else the first that names it. */
static const struct queue *partition_queue(const struct policy *policy, const char *partition)
{
    const struct queue *queue = policy_queue(policy, partition);

    if (queue && !queue->partition)
        return queue;
    if (queue && strcmp(queue->partition, partition) == 0)
        return queue;
    for (size_t i = 0; i < policy->queue_count; i++)
        if (text_equal(policy->queues[i]->partition, partition))
            return policy->queues[i];
    return NULL;
}

bool policy_has_native_defaults(const struct policy *policy)
{
    return policy->queue_has_workers;
}

int policy_native_workers(const struct policy *policy, struct pool *pool, const char *partition,
                          const char *name, const char **workers, struct errmsg *err)
{
    const char *profile;

    *workers = NULL;
    if (!name && policy->queue_has_workers && partition) {
        const struct queue *queue = partition_queue(policy, partition);

        name = queue ? queue->defaults.item[RES_WORKERS].text : NULL;
    }
    if (!name)
        return 0;
    profile = model_profile(policy, name, err);
    if (!profile)
        return -1;
    *workers = pool_strdup(pool, profile);
    return *workers ? 0 : errmsg_nomem(err);
}
