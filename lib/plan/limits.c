/* limits.c: refuses a job that a limit would keep waiting for ever. Slurm itself does so only for
 * some limits, and only under DenyOnLimit. What others are using now plays no part here.
 *
 * Slurm holds each component to a limit per job or per partition. Here it is for the whole job. */
#include "lib/plan/planner.h"

#include "lib/request/licences.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What a limit is compared with. */
enum measure { COMPONENTS, MINUTES, TOTAL, ON_ONE_NODE, TOTAL_MINUTES, TOTAL_AT_LEAST };

static const struct {
    enum measure measure;
    bool is_shared; /* an account's also holds for all that is below the account */
    const char *in_qos, *in_association; /* sacctmgr's names */
    const char *reason; /* what squeue and sbatch call a QOS's limit, if it is on CPUs or time */
} kinds[] = {
    [LIMIT_GRP_JOBS] = {COMPONENTS, true, "GrpJobs", "GrpJobs", NULL},
    [LIMIT_JOBS_PER_USER] = {COMPONENTS, false, "MaxJobsPerUser", "MaxJobs", NULL},
    [LIMIT_JOBS_PER_ACCOUNT] = {COMPONENTS, false, "MaxJobsPerAccount", NULL, NULL},
    [LIMIT_GRP_SUBMIT_JOBS] = {COMPONENTS, true, "GrpSubmitJobs", "GrpSubmitJobs", NULL},
    [LIMIT_SUBMIT_JOBS_PER_USER] = {COMPONENTS, false, "MaxSubmitJobsPerUser", "MaxSubmitJobs",
                                    NULL},
    [LIMIT_SUBMIT_JOBS_PER_ACCOUNT] = {COMPONENTS, false, "MaxSubmitJobsPerAccount", NULL, NULL},
    [LIMIT_WALL] = {MINUTES, false, "MaxWall", "MaxWall", "QOSMaxWallDurationPerJobLimit"},
    [LIMIT_GRP_TRES] = {TOTAL, true, "GrpTRES", "GrpTRES", "QOSGrpCpuLimit"},
    [LIMIT_TRES_PER_USER] = {TOTAL, false, "MaxTRESPerUser", NULL, "QOSMaxCpuPerUserLimit"},
    [LIMIT_TRES_PER_ACCOUNT] = {TOTAL, false, "MaxTRESPerAccount", NULL, "MaxCpuPerAccount"},
    [LIMIT_TRES_PER_JOB] = {TOTAL, false, "MaxTRESPerJob", "MaxTRESPerJob", "QOSMaxCpuPerJobLimit"},
    [LIMIT_TRES_PER_NODE] = {ON_ONE_NODE, false, "MaxTRESPerNode", "MaxTRESPerNode",
                             "QOSMaxCpuPerNode"},
    [LIMIT_TRES_MINUTES_PER_JOB] = {TOTAL_MINUTES, false, "MaxTRESMinsPerJob", "MaxTRESMinsPerJob",
                                    "QOSMaxCpuMinutesPerJobLimit"},
    [LIMIT_GRP_TRES_RUN_MINUTES] = {TOTAL_MINUTES, true, "GrpTRESRunMins", "GrpTRESRunMins",
                                    "QOSGrpCPURunMinutesLimit"},
    [LIMIT_MIN_TRES] = {TOTAL_AT_LEAST, false, "MinTRESPerJob", NULL, "QOSMinCpuNotSatisfied"},
};

/* It is set in the QOS, or else in the association. */
struct limit_in_force {
    struct limit limit;
    const struct qos *qos;
    const struct association *association;
};

/* The resources that a job holds while it runs, or the least that it can come to. */
struct demand {
    uint64_t nodes, cpus, memory_mb, gpus;
};

/* Where limits come from, in Slurm's order. The first QOS that sets a limit decides it. */
struct sources {
    const struct qos *qos[2];
    size_t qos_count;
};

static struct sources find_sources(const struct planner *planner)
{
    const struct qos *first =
        accounting_qos(&planner->inventory->accounting, planner->partition->qos);
    const struct qos *second = planner->qos;
    struct sources sources = {0};

    if (second && second->overrides_partition_qos) {
        second = first;
        first = planner->qos;
    }
    if (first)
        sources.qos[sources.qos_count++] = first;
    if (second && second != first)
        sources.qos[sources.qos_count++] = second;
    return sources;
}

static bool qos_sets(const struct sources *sources, size_t count, enum limit_kind kind,
                     const char *tres)
{
    for (size_t i = 0; i < count; i++)
        if (limits_get(&sources->qos[i]->limits, kind, tres))
            return true;
    return false;
}

/* A QOS's count of jobs per account also replaces an association's count, which is per user. */
static bool qos_replaces(const struct sources *sources, const struct limit *limit)
{
    size_t count = sources->qos_count;

    if (limit->kind == LIMIT_JOBS_PER_USER &&
        qos_sets(sources, count, LIMIT_JOBS_PER_ACCOUNT, NULL))
        return true;
    if (limit->kind == LIMIT_SUBMIT_JOBS_PER_USER &&
        qos_sets(sources, count, LIMIT_SUBMIT_JOBS_PER_ACCOUNT, NULL))
        return true;
    return qos_sets(sources, count, limit->kind, limit->tres);
}

static uint64_t with_factor(const struct sources *sources, const struct limit *limit)
{
    if (limit->kind != LIMIT_GRP_TRES && limit->kind != LIMIT_TRES_PER_JOB)
        return limit->value;
    for (size_t i = 0; i < sources->qos_count; i++)
        if (sources->qos[i]->limit_factor > 0)
            return (uint64_t)MIN((double)limit->value * sources->qos[i]->limit_factor, 1e18);
    return limit->value;
}

static void add_association(struct planner *planner, const struct sources *sources,
                            const struct association *association)
{
    for (size_t i = 0; i < association->limits.count; i++) {
        struct limit limit = association->limits.item[i];

        /* A user's own association already holds the other limits that it inherits. */
        if (association != planner->association && !kinds[limit.kind].is_shared)
            continue;
        if (qos_replaces(sources, &limit))
            continue;
        limit.value = with_factor(sources, &limit);
        planner->limits[planner->limit_count++] = (struct limit_in_force){limit, NULL, association};
    }
}

static int collect(struct planner *planner)
{
    const struct sources sources = find_sources(planner);
    size_t most = 0;

    for (size_t q = 0; q < sources.qos_count; q++)
        most += sources.qos[q]->limits.count;
    for (const struct association *at = planner->association; at; at = at->parent)
        most += at->limits.count;
    if (!most)
        return 0;
    planner->limits = pool_array(planner->pool, most, sizeof *planner->limits);
    if (!planner->limits)
        return errmsg_nomem(planner->err);
    for (size_t q = 0; q < sources.qos_count; q++) {
        const struct qos *qos = sources.qos[q];

        for (size_t i = 0; i < qos->limits.count; i++) {
            const struct limit *limit = &qos->limits.item[i];

            if (!qos_sets(&sources, q, limit->kind, limit->tres))
                planner->limits[planner->limit_count++] =
                    (struct limit_in_force){*limit, qos, NULL};
        }
    }
    for (const struct association *at = planner->association; at; at = at->parent)
        add_association(planner, &sources, at);
    return 0;
}

/* Such as "MaxTRESPerUser=cpu=8 of QOS normal". */
static const char *describe(const struct planner *planner, const struct limit_in_force *found)
{
    const struct limit *limit = &found->limit;
    char time[UNITS_TEXT_SIZE];
    struct builder text = {0};

    builder_printf(
        &text, "%s=", found->qos ? kinds[limit->kind].in_qos : kinds[limit->kind].in_association);
    if (limit->tres)
        builder_printf(&text, "%s=", limit->tres);
    if (limit->kind == LIMIT_WALL)
        builder_printf(&text, "%s", duration_format(60 * limit->value, time));
    else
        builder_printf(&text, "%" PRIu64 "%s", limit->value,
                       text_equal(limit->tres, "mem") ? "M" : "");
    if (found->qos)
        builder_printf(&text, " of QOS %s", found->qos->name);
    else if (found->association->user)
        builder_printf(&text, " of user %s in account %s", found->association->user,
                       found->association->account);
    else
        builder_printf(&text, " of account %s", found->association->account);
    return builder_finish(&text, planner->pool);
}

/* asked says what the job comes to, such as "12 CPUs". */
static int refuse(struct planner *planner, const struct limit_in_force *found, const char *asked)
{
    const struct limit *limit = &found->limit;
    const char *reason = kinds[limit->kind].reason, *name = describe(planner, found);
    bool is_minimum = limit->kind == LIMIT_MIN_TRES;
    const char *hint = "";

    if (reason && found->qos && (!limit->tres || text_equal(limit->tres, "cpu")))
        hint = pool_printf(planner->pool, " (Slurm: %s)", reason);
    if (!asked || !name || !hint)
        return errmsg_nomem(planner->err);
    planner->may_be_stale = true;
    return errmsg_set(
        planner->err, STATUS_EXCEEDS,
        "%s: the job needs %s, which is %s the limit %s, so it could never start; ask "
        "for %s, or name another %s%s",
        limit->kind == LIMIT_WALL ? "walltime" : planner->subject, asked,
        is_minimum ? "under" : "over", name, is_minimum ? "more" : "less",
        found->qos ? "queue or QOS" : "account", hint);
}

/* A job that names no time gets the partition's default, or else as much as its limits allow. */
static uint64_t time_given(const struct planner *planner)
{
    uint64_t seconds = planner->partition->default_seconds;

    if (!seconds)
        seconds = planner->partition->max_seconds;
    if (!seconds)
        seconds = UINT64_MAX;
    for (size_t i = 0; i < planner->limit_count; i++)
        if (planner->limits[i].limit.kind == LIMIT_WALL)
            seconds = MIN(seconds, 60 * planner->limits[i].limit.value);
    return seconds;
}

static int check_time(struct planner *planner)
{
    const struct resource *walltime = &planner->request->resources.item[RES_WALLTIME];
    uint64_t most = planner->partition->max_seconds;
    char text[UNITS_TEXT_SIZE];

    if (most && walltime->amount > most && !(planner->qos && planner->qos->passes_max_time)) {
        planner->may_be_stale = true;
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "walltime: %s is over the %s that partition %s allows; ask for less, or "
                          "name another queue with -q",
                          walltime->text, duration_format(most, text), planner->partition->name);
    }
    for (size_t i = 0; i < planner->limit_count; i++) {
        const struct limit_in_force *found = &planner->limits[i];

        if (found->limit.kind == LIMIT_WALL && walltime->amount > 60 * found->limit.value)
            return refuse(planner, found, walltime->text);
    }
    return 0;
}

static void find_owner(struct planner *planner)
{
    static const struct qos passes_all = {
        .passes_max_time = true, .passes_max_nodes = true, .passes_min_nodes = true};
    const struct accounting *accounting = &planner->inventory->accounting;
    const struct job_owner *owner = &planner->rules->owner;
    const char *qos = owner->qos;

    planner->association =
        accounting_association(accounting, owner->user, owner->account, planner->partition->name);
    if (!qos && planner->association)
        qos = planner->association->default_qos;
    if (planner->rules->checks == CHECK_LATER)
        planner->qos = &passes_all;
    else
        planner->qos = accounting_qos(accounting, qos);
}

int limits_find(struct planner *planner)
{
    find_owner(planner);
    if (planner->rules->checks == CHECK_ALL && planner->inventory->accounting.enforces_limits &&
        collect(planner) < 0)
        return -1;
    if (!planner->qos || !planner->qos->passes_min_nodes)
        planner->min_nodes = planner->partition->min_nodes;
    planner->seconds = planner->request->resources.item[RES_WALLTIME].amount;
    if (!planner->seconds)
        planner->seconds = time_given(planner);
    return check_time(planner);
}

uint32_t limits_max_nodes(const struct planner *planner)
{
    if (!planner->partition->max_nodes || (planner->qos && planner->qos->passes_max_nodes))
        return UINT32_MAX;
    return planner->partition->max_nodes;
}

int limits_too_few_nodes(const struct planner *planner, uint32_t nodes)
{
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: partition %s runs nothing on fewer than %u nodes of one kind, and this "
                      "asks for %u; ask for more, or name another queue with -q",
                      planner->subject, planner->partition->name, planner->min_nodes, nodes);
}

static uint64_t licences_asked(const struct planner *planner, const char *name)
{
    const char *list = NULL;
    uint64_t count = 0;
    struct errmsg ignored;
    uint32_t gpus;

    if (text_equal(name, JOB_LICENCE))
        return 1;
    if (licences_of(planner->pool, &planner->request->resources, &list, &gpus, &ignored) < 0)
        return 0;
    /* The list reads NAME:COUNT,NAME:COUNT. */
    for (const char *item = list; *item; item += strspn(item, ",")) {
        const char *rest = text_after(item, name);

        if (rest && *rest == ':')
            count += strtoul(rest + 1, NULL, 10);
        item += strcspn(item, ",");
    }
    return count;
}

/* Returns the noun for a resource, or NULL for one that a plan does not tell, such as billing. */
static const char *amount_of(const struct planner *planner, const struct demand *demand,
                             const char *tres, uint64_t *amount)
{
    const struct {
        const char *tres, *noun;
        uint64_t amount;
    } known[] = {
        {"node", "nodes", demand->nodes},
        {"cpu", "CPUs", demand->cpus},
        {"mem", "MB", demand->memory_mb},
        {"gres/gpu", "GPUs", demand->gpus},
    };
    const char *licence = text_after(tres, "license/");

    if (licence) {
        *amount = licences_asked(planner, licence);
        return "licences";
    }
    for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
        if (text_equal(known[i].tres, tres)) {
            *amount = known[i].amount;
            return known[i].noun;
        }
    }
    return NULL;
}

/* A demand is the least that a job holds, so it can prove a minimum missed only where it is also
 * the most. sbatch's own options can add GPUs and licences that the request does not show. */
static bool misses_minimum(const struct planner *planner, const struct demand *demand,
                           const struct limit *limit)
{
    enum submit_command command = planner->request->submitted_by;
    bool is_whole_request = command == BY_QSUB || command == BY_INTERACTIVE;
    bool is_certain = text_equal(limit->tres, "cpu") && !planner->whole_nodes;
    uint64_t amount;

    if (text_equal(limit->tres, "gres/gpu") && is_whole_request)
        is_certain = true;
    if (text_equal(limit->tres, "node") && planner->group_count)
        is_certain = true;
    return is_certain && amount_of(planner, demand, limit->tres, &amount) && amount < limit->value;
}

/* Under DenyOnLimit, Slurm gives a job with no time as much as a limit on CPU minutes allows. But
 * the partition's default comes first, and each component would get all of the limit. */
static bool slurm_fits_time(const struct planner *planner)
{
    const struct sources sources = find_sources(planner);

    if (planner->partition->default_seconds || planner->group_count > 1)
        return false;
    for (size_t i = 0; i < sources.qos_count; i++)
        if (sources.qos[i]->denies_on_limit)
            return true;
    return false;
}

static int check_minutes(struct planner *planner, const struct limit_in_force *found,
                         uint64_t amount, const char *noun)
{
    bool names_time = planner->request->resources.item[RES_WALLTIME].amount != 0;
    bool has_end = planner->seconds != UINT64_MAX;
    uint64_t minutes = has_end ? howmany(planner->seconds, 60) : UINT64_MAX;
    struct builder asked = {0};

    if (!minutes || amount <= found->limit.value / minutes)
        return 0;
    if (!names_time && slurm_fits_time(planner))
        return 0;
    builder_printf(&asked, "%" PRIu64 " %s", amount, noun);
    if (has_end)
        builder_printf(&asked, " for %" PRIu64 " minutes", minutes);
    else
        builder_printf(&asked, " for ever");
    if (!names_time)
        builder_printf(&asked, " (it names no walltime)");
    return refuse(planner, found, builder_finish(&asked, planner->pool));
}

static int check_resource(struct planner *planner, const struct limit_in_force *found,
                          const struct demand *total, const struct demand *on_one_node)
{
    const struct limit *limit = &found->limit;
    enum measure measure = kinds[limit->kind].measure;
    uint64_t amount;
    const char *noun =
        amount_of(planner, measure == ON_ONE_NODE ? on_one_node : total, limit->tres, &amount);
    const char *detail = measure == ON_ONE_NODE ? " on one node" : "";
    bool is_past;

    if (!noun)
        return 0;
    if (measure == TOTAL_MINUTES)
        return check_minutes(planner, found, amount, noun);
    if (measure == TOTAL_AT_LEAST)
        is_past = misses_minimum(planner, total, limit);
    else
        is_past = amount > limit->value;
    if (!is_past)
        return 0;
    return refuse(planner, found,
                  pool_printf(planner->pool, "%" PRIu64 " %s%s", amount, noun, detail));
}

static int check_demand(struct planner *planner, const struct demand *total,
                        const struct demand *on_one_node)
{
    for (size_t i = 0; i < planner->limit_count; i++) {
        const struct limit_in_force *found = &planner->limits[i];

        if (found->limit.tres && check_resource(planner, found, total, on_one_node) < 0)
            return -1;
        if (kinds[found->limit.kind].measure == COMPONENTS && found->limit.value == 0)
            return refuse(planner, found, "1 place among the jobs");
    }
    return 0;
}

static struct demand times(const struct demand *piece, uint64_t count)
{
    return (struct demand){piece->nodes * count, piece->cpus * count,
                           size_times(piece->memory_mb, count), piece->gpus * count};
}

/* The demand of one node of a group. */
static struct demand node_demand(struct planner *planner, const struct group *group)
{
    struct charge charge = fit_least_charge(planner, &group->need);

    planner->steps_left -= (long)planner->inventory->class_count;
    return (struct demand){1, charge.cpus, charge.memory_mb, group->need.part.gpus};
}

int limits_check_groups(struct planner *planner)
{
    struct demand total = {0}, largest = {.nodes = 1};

    for (size_t g = 0; g < planner->group_count; g++)
        total.nodes += planner->groups[g].need.part.count;
    if (total.nodes > limits_max_nodes(planner)) {
        planner->may_be_stale = true;
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: %" PRIu64 " nodes are over the %u that partition %s allows; ask for "
                          "fewer, or name another queue with -q",
                          planner->subject, total.nodes, planner->partition->max_nodes,
                          planner->partition->name);
    }
    for (size_t g = 0; planner->limit_count && g < planner->group_count; g++) {
        struct demand node = node_demand(planner, &planner->groups[g]);
        struct demand all = times(&node, planner->groups[g].need.part.count);

        total.cpus += all.cpus;
        total.memory_mb += all.memory_mb;
        total.gpus += all.gpus;
        largest.cpus = MAX(largest.cpus, node.cpus);
        largest.memory_mb = MAX(largest.memory_mb, node.memory_mb);
        largest.gpus = MAX(largest.gpus, node.gpus);
    }
    return check_demand(planner, &total, &largest);
}

int limits_check_floating(struct planner *planner, const struct need *need, uint32_t nodes)
{
    struct charge charge = fit_floating_charge(planner, need);
    struct demand piece = {1, charge.cpus, charge.memory_mb, need->part.gpus};
    struct demand total = times(&piece, need->part.count);

    total.nodes = nodes;
    return check_demand(planner, &total, &piece);
}

uint32_t limits_pieces_on_node(const struct planner *planner, const struct need *need,
                               const char **name)
{
    struct charge charge = fit_floating_charge(planner, need);
    /* Pieces that share a node add no node. */
    struct demand piece = {0, charge.cpus, charge.memory_mb, need->part.gpus};
    uint32_t most = UINT32_MAX;

    for (size_t i = 0; i < planner->limit_count; i++) {
        const struct limit *limit = &planner->limits[i].limit;
        uint64_t amount = 0;

        if (limit->kind == LIMIT_TRES_PER_NODE && !text_after(limit->tres, "license/"))
            amount_of(planner, &piece, limit->tres, &amount);
        if (amount && limit->value / amount < most) {
            most = (uint32_t)(limit->value / amount);
            *name = describe(planner, &planner->limits[i]);
        }
    }
    return most;
}

/* Whether the limit stops the job only because Slurm takes each component for a job. */
static bool stops_components(struct planner *planner, const struct limit *limit)
{
    if (kinds[limit->kind].measure == COMPONENTS)
        return planner->group_count > limit->value;
    for (size_t g = 0; limit->kind == LIMIT_MIN_TRES && g < planner->group_count; g++) {
        struct demand node = node_demand(planner, &planner->groups[g]);
        struct demand all = times(&node, planner->groups[g].need.part.count);

        if (misses_minimum(planner, &all, limit))
            return true;
    }
    return false;
}

int limits_check_components(struct planner *planner)
{
    const struct inventory *inventory = planner->inventory;
    const char *obstacle = NULL;

    if (planner->rules->checks == CHECK_ALL && inventory->max_components &&
        planner->group_count > inventory->max_components)
        obstacle = inventory->max_components_cause;
    for (size_t i = 0; !obstacle && i < planner->limit_count; i++) {
        if (!stops_components(planner, &planner->limits[i].limit))
            continue;
        obstacle = describe(planner, &planner->limits[i]);
        if (!obstacle)
            return errmsg_nomem(planner->err);
    }
    if (!obstacle)
        return 0;
    planner->may_be_stale = true;
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "Slurm takes its %zu kinds of part for as many jobs, which could never start "
                      "together under the limit %s",
                      planner->group_count, obstacle);
}
