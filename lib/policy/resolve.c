#include "lib/policy/resolve.h"

#include "lib/request/jobid.h"

static int check_server(const char *asked, const char *server, struct errmsg *err)
{
    if (asked && !jobid_names_server(asked, server))
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "-q: this server is %s, not %.80s; drop the @%.80s", server, asked,
                          asked);
    return 0;
}

int resolve_request(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                    const struct submitter *who, const struct request *request,
                    struct resolution *result, struct errmsg *err)
{
    const char *server = pool_strdup(pool, policy_server(policy, inventory->name));
    const struct decision *decision = &result->decision;
    const struct resource *qos = &result->request.resources.item[RES_QOS];
    const struct plan *plan = &result->plan;
    struct record *record = &result->record;

    *result = (struct resolution){.request = *request};
    if (!server)
        return errmsg_nomem(err);
    if (check_server(request->server, server, err) < 0 ||
        policy_apply(policy, pool, inventory, who, &result->request, &result->decision, err) < 0 ||
        plan_create(pool, &result->request, &decision->rules, inventory, decision->partition,
                    &result->plan, err) < 0)
        return -1;
    result->account = result->request.account ? result->request.account : decision->account;
    result->qos = qos->text ? qos->text : decision->qos;
    *record = (struct record){
        .server = server,
        .queue = decision->queue,
        .partition = pool_strdup(pool, decision->partition->name),
        .first_queue = decision->first_queue,
        .queue_stopped = decision->stopped,
        .resources = result->request.resources,
        .attributes = result->request.attributes,
        .extents = pool_array(pool, plan->count, sizeof *record->extents),
        .extent_count = plan->count,
        .order = plan->order,
        .order_count = plan->order_count,
        .shares_cores = plan->shares_cores,
        .workers = decision->workers,
    };
    /* The queue that takes the job in the end gives it its defaults. */
    if (decision->unrouted) {
        record->resources = request->resources;
        record->takes_account = !request->account;
    }
    if (!record->partition || !record->extents)
        return errmsg_nomem(err);
    for (size_t i = 0; i < plan->count; i++)
        record->extents[i] = plan->components[i].extent;
    return 0;
}
