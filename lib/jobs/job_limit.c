#include "lib/jobs/job_limit.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

static bool is_limit(const char *reason)
{
    if (!reason || text_equal(reason, "QOSNotAllowed"))
        return false;
    return text_after(reason, "QOS") || text_after(reason, "Assoc") || text_after(reason, "Max");
}

const char *job_limit_reason(const struct job *job)
{
    const struct record *record;

    if (!job_is_waiting(job))
        return NULL;
    for (size_t i = 0; i < job->component_count; i++)
        if (is_limit(job->components[i].wait_reason))
            return job->components[i].wait_reason;
    /* Parking hides the reason from Slurm, so the pass keeps it. */
    record = job->component_count > 1 ? job_record(job) : NULL;
    return record && is_limit(record->tending.limit) ? record->tending.limit : NULL;
}

/* Slurm builds its names from a scope and a resource, such as QOSMax Cpu PerUser. The first row
 * that has a piece of the name counts. */
static const struct scope {
    const char *piece, *setting;
    enum limit_kind kind;
} scopes[] = {
    {"GrpJobs", "GrpJobs", LIMIT_GRP_JOBS},
    {"JobsPerAccount", "MaxJobsPerAccount", LIMIT_JOBS_PER_ACCOUNT},
    {"JobsPerUser", "MaxJobsPerUser", LIMIT_JOBS_PER_USER},
    {"MaxJobs", "MaxJobs", LIMIT_JOBS_PER_USER},
    {"MaxWall", "MaxWall (minutes)", LIMIT_WALL},
    {"RunMinutes", "GrpTRESRunMins", LIMIT_GRP_TRES_RUN_MINUTES},
    {"MinutesPerJob", "MaxTRESMins", LIMIT_TRES_MINUTES_PER_JOB},
    {"Minutes", NULL, LIMIT_WALL}, /* what is used up over time: the inventory has none */
    {"GrpWall", NULL, LIMIT_WALL},
    {"Grp", "GrpTRES", LIMIT_GRP_TRES},
    {"PerUser", "MaxTRESPerUser", LIMIT_TRES_PER_USER},
    {"PerAccount", "MaxTRESPerAccount", LIMIT_TRES_PER_ACCOUNT},
    {"PerJob", "MaxTRES", LIMIT_TRES_PER_JOB},
    {"PerNode", "MaxTRESPerNode", LIMIT_TRES_PER_NODE},
};

static const struct scope *scope_of(const char *reason)
{
    for (size_t i = 0; i < ARRAY_SIZE(scopes); i++)
        if (strstr(reason, scopes[i].piece))
            return scopes[i].setting ? &scopes[i] : NULL;
    return NULL;
}

/* A resource such as cpu or gres/gpu has its kind, before any '/', in the reason's name. */
static bool names_resource(const char *reason, const char *tres)
{
    size_t length = strcspn(tres, "/");

    for (const char *at = reason; *at; at++)
        if (strncasecmp(at, tres, length) == 0)
            return true;
    return false;
}

/* Returns whether the limits have it. */
static bool describe(const struct limits *limits, const char *reason, const char *holder,
                     const char *name, struct builder *text)
{
    const struct scope *scope = scope_of(reason);

    for (size_t i = 0; scope && i < limits->count; i++) {
        const struct limit *limit = &limits->item[i];

        if (limit->kind != scope->kind || (limit->tres && !names_resource(reason, limit->tres)))
            continue;
        builder_printf(text, "%s=", scope->setting);
        if (limit->tres)
            builder_printf(text, "%s=", limit->tres);
        builder_printf(text, "%" PRIu64 " in %s %s", limit->value, holder, name);
        return true;
    }
    return false;
}

static void describe_association(const struct job *job, const char *reason,
                                 const struct accounting *accounting, struct builder *text)
{
    const struct association *at =
        accounting_association(accounting, job->user, job->account, job->partition);

    for (; at; at = at->parent) {
        const char *holder = at->user ? "the user's share of account" : "account";

        if (describe(&at->limits, reason, holder, at->account, text))
            return;
    }
}

void job_limit_describe(const struct job *job, const char *reason,
                        const struct inventory *inventory, struct builder *text)
{
    const struct accounting *accounting = &inventory->accounting;
    const struct partition *partition = inventory_partition(inventory, job->partition);
    const struct qos *own = accounting_qos(accounting, job->qos);
    const struct qos *shared = partition ? accounting_qos(accounting, partition->qos) : NULL;
    bool own_first = own && own->overrides_partition_qos;
    const struct qos *in_turn[] = {own_first ? own : shared, own_first ? shared : own};

    if (text_after(reason, "Assoc")) {
        describe_association(job, reason, accounting, text);
        return;
    }
    for (size_t i = 0; i < ARRAY_SIZE(in_turn); i++)
        if (in_turn[i] && describe(&in_turn[i]->limits, reason, "QOS", in_turn[i]->name, text))
            return;
}
