#include "lib/policy/resolve.h"

#include "lib/request/depend.h"
#include "lib/request/jobid.h"
#include "lib/request/select.h"

static int check_server(const char *asked, const char *server, struct errmsg *err)
{
    if (asked && !jobid_names_server(asked, server))
        return errmsg_set(err, STATUS_UNKNOWN_QUEUE,
                          "-q: this server is %s, not %.80s; drop the @%.80s", server, asked,
                          asked);
    return 0;
}

/* A dependency that Slurm lacks is for the controller's pass to follow. */
static int read_dependency(struct pool *pool, struct record *record, struct errmsg *err)
{
    const char *text = record->attributes.text[ATTR_DEPEND];
    struct depend depend;

    if (!text)
        return 0;
    if (depend_parse(pool, text, &depend, err) < 0)
        return -1;
    record->attributes.text[ATTR_DEPEND] = depend.watched;
    record->awaits_jobs = depend.is_awaited;
    return 0;
}

int resolve_policy(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                   const struct submitter *who, const struct request *request,
                   struct resolution *result, struct errmsg *err)
{
    const char *server = pool_strdup(pool, policy_server(policy, inventory->name));
    const struct resource *qos = &result->request.resources.item[RES_QOS];
    struct decision *decision = &result->decision;
    struct record *record = &result->record;

    *result = (struct resolution){.request = *request};
    if (!server)
        return errmsg_nomem(err);
    if (check_server(request->server, server, err) < 0 ||
        policy_apply(policy, pool, inventory, who, &result->request, decision, err) < 0)
        return -1;
    result->account = result->request.account ? result->request.account : decision->account;
    result->qos = qos->text ? qos->text : decision->qos;
    decision->rules.checks = CHECK_ALL;
    decision->rules.owner =
        (struct job_owner){who->user, who->groups, result->account, result->qos};
    *record = (struct record){
        .server = server,
        .queue = decision->queue,
        .first_queue = decision->first_queue,
        .queue_stopped = decision->stopped,
        .resources = result->request.resources,
        .attributes = result->request.attributes,
        .workers = decision->workers,
        .spools_output = decision->spools_output,
    };
    /* The queue that takes the job in the end gives it its defaults. */
    if (decision->unrouted) {
        record->resources = request->resources;
        record->unrouted = true;
        record->takes_account = !request->account;
    }
    if (read_dependency(pool, record, err) < 0)
        return -1;
    if (record->awaits_jobs)
        decision->stopped = true;
    return 0;
}

/* The planner has read this text already, so only memory can fail. */
static int note_part_cpus(struct pool *pool, const char *select, struct record *record,
                          struct errmsg *err)
{
    struct shape shape;
    const char *tidy;

    record->part_cpus = 0;
    if (!select)
        return 0;
    if (select_parse(pool, select, &shape, &tidy, err) < 0)
        return -1;
    record->part_cpus = shape.parts[0].cpus;
    return 0;
}

int resolve_plan(struct pool *pool, const struct inventory *inventory, struct resolution *result,
                 struct errmsg *err)
{
    const struct decision *decision = &result->decision;
    struct record *record = &result->record;
    struct plan *plan = &result->plan;

    if (plan_create(pool, &result->request, &decision->rules, inventory, decision->partition, plan,
                    err) < 0)
        return -1;
    record->partition = pool_strdup(pool, decision->partition->name);
    record->extents = pool_array(pool, plan->count, sizeof *record->extents);
    if (!record->partition || !record->extents)
        return errmsg_nomem(err);
    record->extent_count = plan->count;
    for (size_t i = 0; i < plan->count; i++)
        record->extents[i] = plan->components[i].extent;
    record->order = plan->order;
    record->order_count = plan->order_count;
    record->shares_cores = plan->shares_cores;
    return note_part_cpus(pool, result->request.resources.item[RES_SELECT].text, record, err);
}

int resolve_request(struct policy *policy, struct pool *pool, const struct inventory *inventory,
                    const struct submitter *who, const struct request *request,
                    struct resolution *result, struct errmsg *err)
{
    if (resolve_policy(policy, pool, inventory, who, request, result, err) < 0)
        return -1;
    return resolve_plan(pool, inventory, result, err);
}
