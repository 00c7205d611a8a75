/* A log shows a job as the old server left it: in its last queue, and with defaults and totals
 * beside what its owner wrote. What the owner cannot have written is taken out again here. */
#include "lib/oldsite/logged_request.h"

#include "lib/options/options.h"
#include "lib/policy/listed.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

/* PBS Pro adds up each resource of select=, and words it as a nodespec too. */
static bool is_total_of_select(const char *select, const char *name)
{
    size_t length = strlen(name);

    if (strcasecmp(name, "nodes") == 0 || strcasecmp(name, "ncpus") == 0)
        return true;
    for (const char *at = select; *at; at += strspn(at, ":+")) {
        if (strncasecmp(at, name, length) == 0 && at[length] == '=')
            return true;
        at += strcspn(at, ":+");
    }
    return false;
}

static bool is_qmgr_default(const struct logged_job *job, const struct logged_resource *resource,
                            const struct policy *policy)
{
    char setting[128];

    snprintf(setting, sizeof setting, "resources_default.%s", resource->name);
    return text_equal(listed_value(policy, job->queue, setting), resource->value) ||
           text_equal(listed_value(policy, NULL, setting), resource->value);
}

static bool is_shape(const char *name)
{
    return strcasecmp(name, "nodes") == 0 || strcasecmp(name, "procs") == 0 ||
           strcasecmp(name, "ncpus") == 0;
}

/* How sure it is that the server put a shape there: 2 for one slot, 1 for a known default. */
static int default_rank(const struct logged_job *job, const struct logged_resource *resource,
                        const struct policy *policy)
{
    if (strcmp(resource->value, "1") == 0 || strcmp(resource->value, "1:ppn=1") == 0)
        return 2;
    return is_qmgr_default(job, resource, policy) ? 1 : 0;
}

/* Torque gives a job its default ncpus even beside the job's own nodes, and the other way round. */
static bool is_default_beside_shape(const struct logged_job *job,
                                    const struct logged_resource *resource,
                                    const struct policy *policy)
{
    for (size_t i = 0; i < job->resource_count; i++) {
        const struct logged_resource *other = &job->resources[i];

        if (other != resource && is_shape(other->name) &&
            default_rank(job, other, policy) < default_rank(job, resource, policy))
            return true;
    }
    return false;
}

static bool came_from_server(const struct logged_job *job, const struct logged_resource *resource,
                             const struct policy *policy)
{
    const char *select = logged_job_resource(job, "select");
    struct errmsg unknown;
    int id;

    if (select && is_total_of_select(select, resource->name))
        return true;
    if (is_shape(resource->name))
        return is_default_beside_shape(job, resource, policy);
    id = resource_find(resource->name, &unknown);
    if (id < 0)
        return is_qmgr_default(job, resource, policy);
    return resource_is(id, RESOURCE_SITE);
}

/* The policy has no cycle of routes. tries bounds the work where many routes share queues. */
// NOLINTNEXTLINE(misc-no-recursion): at most POLICY_MAX_ROUTE deep
static bool leads_to(const struct policy *policy, const struct queue *router, const char *name,
                     unsigned *tries)
{
    if (!router || !router->routing)
        return false;
    for (size_t i = 0; i<router->route.count && * tries> 0; i++) {
        const char *next = router->route.item[i];

        --*tries;
        if (strcmp(next, name) == 0 || leads_to(policy, policy_queue(policy, next), name, tries))
            return true;
    }
    return false;
}

/* The queue that the owner named, or NULL for the default one. No one can name a queue that takes
 * only routed jobs, so such a job was sent to a routing queue, or else moved there by a hook. */
static const char *first_queue(const struct policy *policy, const char *last)
{
    const char *usual = policy_server_settings(policy)->default_queue;
    const struct queue *queue = policy_queue(policy, last);
    unsigned tries = QUEUE_MAX_COUNT;

    if (!queue || !queue->route_only)
        return last;
    if (usual && leads_to(policy, policy_queue(policy, usual), last, &tries))
        return NULL;
    for (size_t i = 0; policy_queue_at(policy, i); i++) {
        const struct queue *router = policy_queue_at(policy, i);

        if (router->enabled && !router->route_only && leads_to(policy, router, last, &tries))
            return router->name;
    }
    return NULL;
}

static int add_option(struct words *words, struct pool *pool, const char *option, const char *value)
{
    if (words_add(words, pool, option) < 0)
        return -1;
    return words_add(words, pool, value);
}

static int write_options(const struct logged_job *job, const struct policy *policy,
                         struct pool *pool, struct words *words)
{
    for (size_t i = 0; i < job->resource_count; i++) {
        const struct logged_resource *resource = &job->resources[i];

        if (came_from_server(job, resource, policy))
            continue;
        if (add_option(words, pool, "-l",
                       pool_printf(pool, "%s=%s", resource->name, resource->value)) < 0)
            return -1;
    }
    return job->task_request ? add_option(words, pool, "-L", job->task_request) : 0;
}

int logged_request(const struct logged_job *job, const struct policy *policy, struct pool *pool,
                   struct request *request, struct errmsg *err)
{
    struct written_options command = {0}, no_directives = {0};
    struct words words = {0};
    struct options options;

    if (write_options(job, policy, pool, &words) < 0)
        return errmsg_nomem(err);
    if (written_from_command(pool, words.item, words.count, &command, err) < 0)
        return -1;
    if (options_read(pool, &no_directives, &command, 0, &options, err) < 0)
        return -1;
    *request = options.request;
    request->queue = first_queue(policy, job->queue);
    request->name = job->name;
    request->account = job->account;
    /* The log does not give an array's size, but queues and the planner treat any array apart. */
    request->array_size = job->is_array_element ? 1 : 0;
    return 0;
}
