#include "plugins/job_submit/review.h"

#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"
#include "plugins/job_submit/descriptor.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define THE_PLUGIN "the site's submit plugin"

static const struct origin by_site = {.kind = ORIGIN_HOOK};

static bool gpus_differ(const char *shown, const char *now)
{
    uint32_t asked = cluster_gpus_asked(shown);

    return asked && asked != cluster_gpus_asked(now);
}

/* Returns the option for a count that the plugins changed, or NULL. Where we left one to Slurm,
 * they may write out its default, or bound the nodes. */
static const char *changed_count(const job_desc_msg_t *shown, const job_desc_msg_t *job)
{
    bool has_one_cpu = shown->cpus_per_task == NO_VAL16 && job->cpus_per_task == 1;

    if (shown->min_nodes != NO_VAL &&
        (job->min_nodes != shown->min_nodes || job->max_nodes != shown->max_nodes))
        return "number of nodes";
    if (job->num_tasks != shown->num_tasks || job->ntasks_per_node != shown->ntasks_per_node)
        return "number of tasks";
    if (job->cpus_per_task != shown->cpus_per_task && !has_one_cpu)
        return "CPUs for each task";
    if (gpus_differ(shown->tres_per_node, job->tres_per_node) ||
        gpus_differ(shown->tres_per_task, job->tres_per_task))
        return "number of GPUs";
    if (shown->req_nodes && !text_equal(job->req_nodes, shown->req_nodes))
        return "hosts";
    if (shown->shared == JOB_SHARED_NONE && job->shared != JOB_SHARED_NONE)
        return "sole use of its nodes";
    return NULL;
}

/* Returns the name of a setting of the whole job that differs from both a and b, or NULL. */
static const char *unlike_both(const job_desc_msg_t *job, const job_desc_msg_t *a,
                               const job_desc_msg_t *b)
{
    const struct {
        const char *name, *own, *a, *b;
    } settings[] = {
        {"partition", job->partition, a->partition, b->partition},
        {"account", job->account, a->account, b->account},
        {"QOS", job->qos, a->qos, b->qos},
        {"reservation", job->reservation, a->reservation, b->reservation},
    };

    for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
        if (!text_equal(settings[i].own, settings[i].a) &&
            !text_equal(settings[i].own, settings[i].b))
            return settings[i].name;
    if (job->time_limit != a->time_limit && job->time_limit != b->time_limit)
        return "time limit";
    return NULL;
}

static bool changes_nodes(const job_desc_msg_t *shown, const job_desc_msg_t *job)
{
    return job->pn_min_memory != shown->pn_min_memory ||
           !text_equal(job->features, shown->features);
}

bool review_finds_change(const job_desc_msg_t *shown, const job_desc_msg_t *job)
{
    return changed_count(shown, job) || unlike_both(job, shown, shown) || changes_nodes(shown, job);
}

static int refuse_change(const struct review *review, const char *what)
{
    return errmsg_set(review->err, STATUS_EXCEEDS,
                      THE_PLUGIN " changed the job's %s, so it would not get what it asked for; "
                                 "ask for what the site allows, or tell an admin",
                      what);
}

static int notify(const struct review *review, const char *what, const char *value)
{
    const char *notice = pool_printf(review->pool, "%s: " THE_PLUGIN " set it to %s", what, value);

    if (words_add(&review->resolution->decision.notices, review->pool, notice) < 0)
        return errmsg_nomem(review->err);
    return 0;
}

/* In the request and in the record. A NULL text removes it. */
static int set_resource(const struct review *review, enum resource_id id, const char *text)
{
    struct resources *resources = &review->resolution->request.resources;

    if (!text)
        resources->item[id] = (struct resource){0};
    else if (resources_set(resources, review->pool, id, text, by_site, review->err) < 0)
        return errmsg_prefix(review->err, THE_PLUGIN);
    review->resolution->record.resources.item[id] = resources->item[id];
    return 0;
}

static int take_time(const struct review *review)
{
    const struct resource *walltime = &review->resolution->request.resources.item[RES_WALLTIME];
    uint32_t minutes = review->job->time_limit;
    char text[UNITS_TEXT_SIZE];

    if (minutes == review->shown->time_limit)
        return 0;
    if (minutes == NO_VAL || minutes == INFINITE || minutes == 0)
        return set_resource(review, RES_WALLTIME, NULL);
    duration_format(60 * (uint64_t)minutes, text);
    if (walltime->text && !resource_is_default(walltime) && notify(review, "walltime", text) < 0)
        return -1;
    return set_resource(review, RES_WALLTIME, text);
}

/* judged is a copy of the job whose strings are in the pool. */
static int take_charges(const struct review *review, const job_desc_msg_t *judged)
{
    struct resolution *resolution = review->resolution;
    const struct resource *item = resolution->request.resources.item;
    struct plan_rules *rules = &resolution->decision.rules;

    resolution->account = rules->owner.account = judged->account;
    resolution->qos = rules->owner.qos = judged->qos;
    rules->reservation = judged->reservation;
    if (item[RES_QOS].text && !text_equal(item[RES_QOS].text, judged->qos) &&
        set_resource(review, RES_QOS, judged->qos) < 0)
        return -1;
    /* The rules have the reservation, which may be a list. */
    if (!text_equal(item[RES_ADVRES].text, judged->reservation))
        return set_resource(review, RES_ADVRES, NULL);
    return 0;
}

/* Adds the names in a constraint such as "a&b". Returns 1, or 0 if it is of another form, or -1. */
static int read_properties(const struct review *review, const char *constraint, struct words *names)
{
    char *rest = pool_strdup(review->pool, constraint ? constraint : ""), *name;

    if (!rest)
        return errmsg_nomem(review->err);
    if (!*rest)
        return 1;
    while ((name = list_next(&rest, "&,"))) {
        if (!text_is_name(name))
            return 0;
        if (words_add(names, review->pool, name) < 0)
            return errmsg_nomem(review->err);
    }
    return 1;
}

/* Returns 1 if the plugins' constraint is in the adjustment, 0 if it is for Slurm alone to judge,
 * or -1. */
static int take_properties(const struct review *review, struct adjustment *adjustment)
{
    const struct plan *plan = &review->resolution->plan;
    const char *shown = review->shown->features, *now = review->job->features;
    const char *added = shown && now ? text_after(now, shown) : now;
    struct words asked = {0};
    int is_plain;

    if (text_equal(now, shown))
        return 1;
    /* Counted features stay as they are, but can be followed by more. */
    if (plan->is_counted && !(added && *added == '&'))
        return refuse_change(review, "properties");
    if (plan->is_counted)
        now = added + 1;
    else if (read_properties(review, shown, &asked) < 0)
        return -1;
    is_plain = read_properties(review, now, &adjustment->properties);
    if (is_plain < 0)
        return -1;
    if (!is_plain) {
        bool keeps_ours = !shown || (added && text_after(added, "&("));

        adjustment->properties = (struct words){0};
        if (plan->count > 1 || plan->is_counted || !keeps_ours)
            return refuse_change(review, "properties");
        return 0;
    }
    for (size_t i = 0; i < asked.count; i++)
        if (!words_has(&adjustment->properties, asked.item[i]))
            return refuse_change(review, "properties");
    return 1;
}

static struct memory_rule memory_of(uint64_t field)
{
    if (field == NO_VAL64)
        return (struct memory_rule){0};
    return (struct memory_rule){field & ~MEM_PER_CPU, field & MEM_PER_CPU};
}

static uint64_t memory_of_unit(struct memory_rule rule, const struct extent *extent)
{
    return rule.per_cpu ? size_times(rule.mb, extent->cpus) : rule.mb;
}

/* A job that is left with less memory than it asked for is told so. */
static int take_memory(const struct review *review, size_t component, struct adjustment *adjustment)
{
    const struct component *planned = &review->resolution->plan.components[component];
    struct memory_rule imposed = memory_of(review->job->pn_min_memory);
    const char *text;

    if (review->job->pn_min_memory == review->shown->pn_min_memory)
        return 0;
    adjustment->memory = imposed;
    if (!imposed.mb || memory_of_unit(imposed, &planned->extent) >=
                           memory_of_unit(planned->memory, &planned->extent))
        return 0;
    text = pool_printf(review->pool, "%" PRIu64 " MB for each %s", imposed.mb,
                       imposed.per_cpu ? "CPU" : "node");
    return text ? notify(review, "mem", text) : errmsg_nomem(review->err);
}

/* Gives the rules one adjustment for each component of the plan, and returns that of one. */
static struct adjustment *adjustment_of(const struct review *review, size_t component)
{
    struct plan_rules *rules = &review->resolution->decision.rules;
    size_t count = review->resolution->plan.count, known = rules->adjustment_count;
    struct adjustment *all = pool_array(review->pool, count, sizeof *all);

    if (!all) {
        errmsg_nomem(review->err);
        return NULL;
    }
    /* A lone one was made for the whole job. */
    for (size_t i = 0; known && i < count; i++)
        all[i] = rules->adjustments[known == 1 ? 0 : MIN(i, known - 1)];
    rules->adjustments = all;
    rules->adjustment_count = count;
    return &all[component];
}

/* A job that moves to another partition is in the queue of that name, and placed by its rules. The
 * move is the site's own, so that queue's defaults, lists and limits play no part. */
static int enter_partition(const struct review *review, const char *name)
{
    struct resolution *resolution = review->resolution;
    struct decision *decision = &resolution->decision;
    struct record *record = &resolution->record;
    const struct queue *queue = policy_queue(review->policy, name);
    const struct queue open = queue_open(name);
    struct plan_rules rules;

    decision->partition = inventory_partition(review->inventory, name);
    if (!decision->partition) {
        resolution->plan.may_be_stale = true;
        return errmsg_set(review->err, STATUS_UNKNOWN_QUEUE,
                          "Slurm has no partition %.80s; tell an admin", name);
    }
    if (text_equal(name, review->shown->partition) || decision->unrouted)
        return 0;
    if (resolution->request.resources.item[RES_PARTITION].text &&
        set_resource(review, RES_PARTITION, name) < 0)
        return -1;
    if (queue && (queue->routing || (queue->partition && !text_equal(queue->partition, name))))
        return 0;
    if (!record->first_queue)
        record->first_queue = record->queue;
    decision->queue = record->queue = name;
    record->queue_stopped = policy_holds_queue(review->policy, name);
    decision->stopped = record->queue_stopped || record->awaits_jobs;
    rules = queue_rules(queue ? queue : &open, policy_server_settings(review->policy));
    decision->rules.prefer_single |= rules.prefer_single;
    decision->rules.pack_nodes = rules.pack_nodes;
    decision->rules.procs_whole_nodes = rules.procs_whole_nodes;
    decision->rules.procs_per_node = rules.procs_per_node;
    decision->rules.properties = NULL;
    if (!rules.properties)
        return 0;
    decision->rules.properties = pool_strdup(review->pool, rules.properties);
    return decision->rules.properties ? 0 : errmsg_nomem(review->err);
}

/* Of a list of partitions, the job gets the first that it fits: a plan is for one. */
static int plan_in_partitions(const struct review *review, const char *list)
{
    const struct partition *usual = inventory_partition(review->inventory, NULL);
    const struct resolution before = *review->resolution;
    char *rest, *name;

    if (!list)
        list = usual ? usual->name : review->shown->partition;
    rest = pool_strdup(review->pool, list);
    if (!rest)
        return errmsg_nomem(review->err);
    while ((name = list_next(&rest, ","))) {
        *review->resolution = before;
        if (enter_partition(review, name) == 0 &&
            resolve_plan(review->pool, review->inventory, review->resolution, review->err) == 0)
            return 0;
    }
    if (text_equal(list, review->shown->partition))
        return -1;
    return errmsg_prefix(review->err, THE_PLUGIN " moved the job to partition %.80s", list);
}

static void rewrite(const struct review *review, const struct extent *before, bool keeps_features)
{
    const struct plan *plan = &review->resolution->plan;
    struct component first = plan->components[0];
    job_desc_msg_t *job = review->job;

    descriptor_set(&job->partition, review->resolution->record.partition);
    if (keeps_features)
        first.features = job->features;
    descriptor_constrain(job, &first);
    /* Where the shape stands, so do the kinds of GPU and the sharing that the plugins chose. */
    if (descriptor_has_geometry(job, &first.geometry) &&
        first.extent.floating == before->floating && first.extent.gpus == before->gpus &&
        plan->sharing == SHARE_ANY)
        return;
    if (before->gpus && first.extent.floating != before->floating)
        descriptor_set(before->floating ? &job->tres_per_task : &job->tres_per_node, NULL);
    descriptor_shape(job, &first, plan->sharing);
}

int review_first(const struct review *review)
{
    const struct extent before = review->resolution->plan.components[0].extent;
    const char *count = changed_count(review->shown, review->job);
    struct adjustment *adjustment;
    job_desc_msg_t judged;
    int has_properties;

    if (count)
        return refuse_change(review, count);
    if (descriptor_copy(review->pool, review->job, &judged) < 0)
        return errmsg_nomem(review->err);
    adjustment = adjustment_of(review, 0);
    if (!adjustment || take_memory(review, 0, adjustment) < 0)
        return -1;
    has_properties = take_properties(review, adjustment);
    if (has_properties < 0 || take_time(review) < 0 || take_charges(review, &judged) < 0)
        return -1;
    if (plan_in_partitions(review, judged.partition) < 0)
        return -1;
    rewrite(review, &before, !has_properties);
    return 0;
}

/* srun fails on finding memory for each node in one component's variables and for each CPU in
 * another's, and the first component is beyond change by now. */
static void count_memory_alike(const struct review *review, const job_desc_msg_t *leader,
                               const struct extent *extent, struct memory_rule *rule)
{
    struct memory_rule leaders = memory_of(leader->pn_min_memory);

    if (!leaders.mb)
        leaders = review->resolution->decision.partition->default_memory;
    if (!rule->mb || leaders.per_cpu == rule->per_cpu)
        return;
    if (leaders.per_cpu)
        *rule = (struct memory_rule){howmany(rule->mb, extent->cpus), true};
    else
        *rule = (struct memory_rule){memory_of_unit(*rule, extent), false};
}

int review_later(const struct review *review, size_t component, const job_desc_msg_t *judged,
                 const job_desc_msg_t *leader)
{
    struct resolution *resolution = review->resolution;
    const struct plan before = resolution->plan;
    const char *count = changed_count(review->shown, review->job);
    const char *setting = unlike_both(review->job, review->shown, judged);
    struct adjustment *adjustment;

    if (count)
        return refuse_change(review, count);
    if (setting)
        return errmsg_set(review->err, STATUS_EXCEEDS,
                          THE_PLUGIN " gives part %zu of the job another %s than part 1, but a job "
                                     "has one; ask for one that suits all parts, or tell an admin",
                          component + 1, setting);
    if (!changes_nodes(review->shown, review->job))
        return 0;
    resolution->decision.partition = inventory_partition(review->inventory, leader->partition);
    if (!resolution->decision.partition)
        return errmsg_set(review->err, STATUS_UNKNOWN_QUEUE,
                          "partition %.80s has just been removed; submit again", leader->partition);
    adjustment = adjustment_of(review, component);
    if (!adjustment || take_memory(review, component, adjustment) < 0 ||
        take_properties(review, adjustment) < 0)
        return -1;
    count_memory_alike(review, leader, &before.components[component].extent, &adjustment->memory);
    if (resolve_plan(review->pool, review->inventory, resolution, review->err) < 0)
        return errmsg_prefix(review->err, THE_PLUGIN " changed part %zu", component + 1);
    if (resolution->plan.count != before.count ||
        !descriptor_has_geometry(review->job, &resolution->plan.components[component].geometry))
        return refuse_change(review, "memory or properties");
    descriptor_constrain(review->job, &resolution->plan.components[component]);
    return 0;
}
