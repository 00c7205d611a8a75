/* apply.c: what the policy decides about one job. */
#include "lib/policy/policy.h"

#include "lib/policy/lua/hook.h"
#include "lib/policy/room.h"
#include "lib/util/text.h"

#include <string.h>

/* Routes can share queues, so their number is not bounded by the number of queues. */
enum { ROUTE_MAX_TRIES = 1024 };

struct routing {
    const struct policy *policy;
    const struct inventory *inventory;
    const struct submitter *who;
    const struct request *request;
    unsigned tries;
    struct queue queue; /* the last one tried */
    bool blocked;       /* a route was closed only for now: a queue was full, or a router stopped */
    bool looks_ahead;   /* such routes count as open, to learn where the job would go */
    const char *waits_in; /* the routing queue that keeps the job until then */
};

static int check_with_defaults(struct routing *routing, struct errmsg *err)
{
    struct resources resources = routing->request->resources;

    queue_fill_defaults(&routing->queue, &routing->policy->server, &resources);
    return queue_check_limits(&routing->queue, &routing->policy->server, &resources, err);
}

static int enter(struct routing *routing, const char *name, bool routed, struct errmsg *err)
{
    const struct queue *server = &routing->policy->server;
    const struct request *request = routing->request;

    if (policy_find_queue(routing->policy, routing->inventory, name, &routing->queue, err) < 0)
        return -1;
    /* A job needs no leave to stay where it is. */
    if (text_equal(routing->queue.name, request->in_queue))
        return 0;
    if (queue_check_access(&routing->queue, server, routing->who, request, routed, err) < 0 ||
        queue_check_array_fits(&routing->queue, server, request->array_size, err) < 0)
        return -1;
    if (routing->looks_ahead || queue_check_room(&routing->queue, routing->who, request, err) == 0)
        return 0;
    routing->blocked = true;
    return -1;
}

/* As in Torque, a routing queue's defaults play no part. The server's limits are left to the last
 * queue, whose own may be wider. */
static int check_router(struct routing *routing, struct errmsg *err)
{
    static const struct queue no_server;

    if (!routing->queue.started && !routing->looks_ahead) {
        routing->blocked = true;
        return errmsg_set(err, STATUS_NO_ROUTE, "queue %s: is not started, so it routes no jobs",
                          routing->queue.name);
    }
    return queue_check_limits(&routing->queue, &no_server, &routing->request->resources, err);
}

/* Adds a refusal without its fix, while the message has room. */
static void add_reason(struct builder *reasons, const struct errmsg *refusal)
{
    const char *fix = strrchr(refusal->text, ';');
    int length = fix ? (int)(fix - refusal->text) : 200;

    if (reasons->length >= sizeof refusal->text / 2)
        return;
    builder_printf(reasons, "%s%.*s", reasons->length ? " / " : "", length, refusal->text);
}

static int route(struct routing *routing, struct errmsg *err);

// NOLINTNEXTLINE(misc-no-recursion): at most POLICY_MAX_ROUTE deep
static int try_destination(struct routing *routing, const char *name, struct errmsg *err)
{
    routing->tries++;
    if (enter(routing, name, true, err) < 0)
        return -1;
    if (routing->queue.routing)
        return route(routing, err);
    return check_with_defaults(routing, err);
}

/* Leaves routing->queue at the first destination that takes the job. */
// NOLINTNEXTLINE(misc-no-recursion): at most POLICY_MAX_ROUTE deep
static int route(struct routing *routing, struct errmsg *err)
{
    const struct words destinations = routing->queue.route;
    const char *name = routing->queue.name;
    struct builder reasons = {0};
    bool taken = false;

    if (check_router(routing, err) < 0)
        return -1;
    for (size_t i = 0; i < destinations.count && routing->tries < ROUTE_MAX_TRIES; i++) {
        taken = try_destination(routing, destinations.item[i], err) == 0;
        if (taken)
            break;
        /* No refusal, but a failure such as a lack of memory: the next queue is not the right one.
         */
        if (err->status == STATUS_FAILED) {
            builder_discard(&reasons);
            return -1;
        }
        add_reason(&reasons, err);
    }
    if (!taken)
        errmsg_format(err, STATUS_NO_ROUTE,
                      "queue %s: no destination takes the job (%.640s); change the request, or "
                      "choose another queue with -q",
                      name, reasons.text ? reasons.text : "it has none");
    builder_discard(&reasons);
    return taken ? 0 : -1;
}

/* As in Torque, a routing queue keeps a job that it can pass on later. Slurm needs a partition and
 * a shape for the job meanwhile, so it gets those of the queue that would take it. */
static int route_or_wait(struct routing *routing, struct errmsg *err)
{
    const struct queue router = routing->queue;
    int result;

    routing->blocked = false;
    if (route(routing, err) == 0)
        return 0;
    if (!routing->blocked || err->status == STATUS_FAILED)
        return -1;
    routing->queue = router;
    routing->waits_in = router.name;
    routing->tries = 0;
    routing->looks_ahead = true;
    result = route(routing, err);
    routing->looks_ahead = false;
    return result;
}

static int keep(struct pool *pool, const char **text, struct errmsg *err)
{
    return pool_keep(pool, text) < 0 ? errmsg_nomem(err) : 0;
}

/* Takes the request from the queue it has entered to the one where it stays, and gives it the
 * defaults there. */
static int settle(struct routing *routing, struct request *request, struct errmsg *err)
{
    if (routing->queue.routing && route_or_wait(routing, err) < 0)
        return -1;
    request->queue = routing->queue.name;
    queue_fill_defaults(&routing->queue, &routing->policy->server, &request->resources);
    return 0;
}

/* partition= is no way round the queue that has the partition's name. */
static int check_namesake(const struct routing *routing, const char *partition, struct errmsg *err)
{
    const struct queue *namesake = policy_queue(routing->policy, partition);
    const struct queue *server = &routing->policy->server;
    const struct request *request = routing->request;

    if (!namesake || routing->queue.partition || text_equal(routing->queue.name, partition))
        return 0;
    if (!namesake->started)
        return errmsg_set(err, STATUS_QUEUE_DISABLED,
                          "partition: queue %s is not started; name it with -q instead, and the "
                          "job waits there",
                          partition);
    if (queue_check_access(namesake, server, routing->who, request, false, err) < 0 ||
        queue_check_limits(namesake, server, &request->resources, err) < 0)
        return errmsg_prefix(err, "partition");
    return 0;
}

static const struct partition *choose_partition(const struct routing *routing, struct errmsg *err)
{
    const char *wanted = routing->request->resources.item[RES_PARTITION].text;
    const struct queue *queue = &routing->queue;
    const struct partition *partition;
    struct nearest nearest = {.word = wanted};

    if (!wanted)
        return queue_partition(queue, routing->inventory, err);
    if (queue->partition && strcmp(queue->partition, wanted) != 0) {
        errmsg_format(err, STATUS_BAD_VALUE,
                      "partition: %s requested, but queue %s runs in partition %s; remove "
                      "partition=, or choose another queue with -q",
                      wanted, queue->name, queue->partition);
        return NULL;
    }
    partition = inventory_partition(routing->inventory, wanted);
    if (partition)
        return check_namesake(routing, wanted, err) < 0 ? NULL : partition;
    for (size_t i = 0; i < routing->inventory->partition_count; i++)
        nearest_offer(&nearest, routing->inventory->partitions[i].name);
    errmsg_format(err, STATUS_BAD_VALUE, "partition: Slurm has none named %s%s; sinfo lists them",
                  wanted, nearest.hint);
    return NULL;
}

/* Torque lets a job that names no walltime outrun the maximum. Here it gets the maximum, unless the
 * partition already ends it sooner. */
static void bound_walltime(const struct routing *routing, const struct partition *partition,
                           struct resource *walltime)
{
    const struct resource *max =
        queue_limit(&routing->queue, &routing->policy->server, RES_WALLTIME, true);

    if (!walltime->text && max->amount &&
        (!partition->max_seconds || partition->max_seconds >= max->amount))
        *walltime = *max;
}

static int decide(const struct routing *routing, struct request *request, struct decision *decision,
                  struct errmsg *err)
{
    const struct queue *queue = &routing->queue;
    const char *workers = request->resources.item[RES_WORKERS].text;
    const char *output = queue->output ? queue->output : routing->policy->server.output;

    if (queue_check_limits(queue, &routing->policy->server, &request->resources, err) < 0)
        return -1;
    decision->partition = choose_partition(routing, err);
    if (!decision->partition)
        return -1;
    bound_walltime(routing, decision->partition, &request->resources.item[RES_WALLTIME]);
    decision->unrouted = routing->waits_in != NULL;
    decision->queue = decision->unrouted ? routing->waits_in : queue->name;
    if (text_equal(decision->first_queue, decision->queue))
        decision->first_queue = NULL;
    decision->qos = queue->qos;
    decision->account = queue->account;
    decision->rules = queue_rules(queue, &routing->policy->server);
    decision->spools_output = text_equal(output, OUTPUT_AT_END);
    decision->stopped = policy_holds_queue(routing->policy, decision->queue);
    if (!workers)
        return 0;
    decision->workers = model_profile(routing->policy, workers, err);
    return decision->workers ? 0 : -1;
}

/* Replaces all that is borrowed from the policy with copies. */
static int keep_all(struct pool *pool, struct resources *resources, struct decision *decision,
                    struct errmsg *err)
{
    const char **texts[] = {&decision->queue,   &decision->first_queue,
                            &decision->qos,     &decision->account,
                            &decision->workers, &decision->rules.properties};

    for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
        if (keep(pool, texts[i], err) < 0)
            return -1;
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (resource_is_default(&resources->item[id]) &&
            keep(pool, &resources->item[id].text, err) < 0)
            return -1;
    return 0;
}

static int follow_hook(struct routing *routing, struct request *request, struct decision *decision,
                       struct errmsg *err)
{
    if (strcmp(request->queue, routing->queue.name) == 0) {
        decision->queue_line = 0;
        return 0;
    }
    /* The job loses the defaults of the queue that it leaves. */
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (resource_is_default(&request->resources.item[id]))
            request->resources.item[id] = (struct resource){0};
    if (enter(routing, request->queue, true, err) == 0 && settle(routing, request, err) == 0)
        return 0;
    decision->hook_failed = err->status == STATUS_UNKNOWN_QUEUE;
    return errmsg_prefix(err, "the site's policy moved the job (%s:%u)", routing->policy->file,
                         decision->queue_line);
}

bool policy_holds_queue(const struct policy *policy, const char *name)
{
    const struct queue *queue = policy_queue(policy, name);

    if (policy->server.paused)
        return true;
    return queue && (queue->routing || !queue->started);
}

bool policy_limits_jobs(const struct policy *policy)
{
    for (size_t i = 0; i < policy->queue_count; i++)
        if (queue_limits_jobs(policy->queues[i]))
            return true;
    return queue_limits_jobs(&policy->server);
}

int policy_apply(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                 const struct submitter *who, struct request *request, struct decision *decision,
                 struct errmsg *err)
{
    struct request job = *request;
    struct routing routing = {
        .policy = policy, .inventory = inventory, .who = who, .request = &job};

    *decision = (struct decision){0};
    if (!job.in_queue && server_check_room(&policy->server, who, &job, err) < 0)
        return -1;
    if (enter(&routing, job.queue, false, err) < 0)
        return -1;
    decision->first_queue = routing.queue.name;
    if (settle(&routing, &job, err) < 0)
        return -1;
    if (policy->hook_count) {
        if (hook_run(policy, pool, who, &job, request->queue != NULL, decision, err) < 0)
            return -1;
        if (follow_hook(&routing, &job, decision, err) < 0)
            return -1;
    }
    if (decide(&routing, &job, decision, err) < 0)
        return -1;
    if (keep_all(pool, &job.resources, decision, err) < 0)
        return -1;
    request->resources = job.resources;
    request->account = job.account;
    return 0;
}
