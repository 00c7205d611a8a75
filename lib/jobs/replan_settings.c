#include "lib/jobs/replan_settings.h"

#include "lib/formats/own_exclusions.h"
#include "lib/jobs/job_exclusions.h"
#include "lib/request/licences.h"
#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* One component: what Slurm has, what it is to be told, and what would take that back. */
struct difference {
    struct pool *pool;
    const struct replan_target *target;
    const slurm_job_info_t *info;
    struct job_settings *next, *back;
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void change_text(const char **next, const char **back, const char *wanted, const char *now)
{
    if (text_equal(or_empty(wanted), or_empty(now)))
        return;
    *next = or_empty(wanted);
    *back = or_empty(now);
}

bool replan_asks_memory(struct pool *pool, const struct resources *resources)
{
    struct errmsg ignored;
    struct shape shape;

    if (shape_from_resources(pool, resources, &shape, &ignored) < 0)
        return false;
    for (size_t i = 0; i < shape.count; i++)
        if (shape.parts[i].memory)
            return true;
    return false;
}

static void compare_time(const struct difference *diff)
{
    uint64_t seconds = diff->target->resources->item[RES_WALLTIME].amount;
    uint64_t most = diff->target->partition->max_seconds;
    uint32_t now = diff->info->time_limit, minutes = now;
    bool has_limit = now != INFINITE && now != NO_VAL;

    if (seconds >= SECONDS_MAX)
        minutes = INFINITE;
    else if (seconds)
        minutes = (uint32_t)howmany(seconds, 60);
    else if (most && has_limit)
        minutes = (uint32_t)MIN(now, most / 60);
    if (minutes == now)
        return;
    diff->next->minutes = minutes;
    diff->back->minutes = has_limit ? now : INFINITE;
}

/* What a native job can have changed too. */
static void compare_queue(const struct difference *diff)
{
    const struct replan_target *target = diff->target;
    struct job_settings *next = diff->next, *back = diff->back;

    change_text(&next->partition, &back->partition, target->record->partition,
                diff->info->partition);
    if (target->qos)
        change_text(&next->qos, &back->qos, target->qos, diff->info->qos);
    if (target->account)
        change_text(&next->account, &back->account, target->account, diff->info->account);
    compare_time(diff);
    next->excluded = back->excluded = or_empty(diff->info->exc_nodes);
}

/* Takes the names in one of Slurm's lists, such as gres:gpu:2,gres:nic:1, out of another, and adds
 * a third. What is left was put there by the owner or by another plugin. NULL if memory runs out.
 */
static const char *replace_entries(struct pool *pool, const char *list, const struct words *names,
                                   const char *added)
{
    char *rest = pool_strdup(pool, or_empty(list)), *entry;
    struct builder result = {.failed = !rest};

    while ((entry = list_next(&rest, ","))) {
        bool stays = *entry != '\0';

        for (size_t i = 0; i < names->count; i++) {
            const char *after = text_after(entry, names->item[i]);

            if (after && strchr(":=", *after))
                stays = false;
        }
        if (stays)
            builder_join(&result, ",", entry);
    }
    if (*added)
        builder_join(&result, ",", added);
    return builder_finish(&result, pool);
}

static int change_gpus(struct pool *pool, const char **next, const char **back, uint32_t gpus,
                       const char *now)
{
    const char *name = GRES_PREFIX "gpu";
    const char *added = gpus ? pool_printf(pool, "%s:%" PRIu32, name, gpus) : "";

    if (!added)
        return -1;
    *next = replace_entries(pool, now, &(struct words){.item = &name, .count = 1}, added);
    *back = or_empty(now);
    return *next ? 0 : -1;
}

static bool same_geometry(struct geometry a, struct geometry b)
{
    return a.nodes == b.nodes && a.tasks == b.tasks && a.tasks_per_node == b.tasks_per_node &&
           a.cpus_per_task == b.cpus_per_task;
}

static int compare_extent(const struct difference *diff, const struct extent *old,
                          const struct extent *wanted)
{
    struct job_settings *next = diff->next, *back = diff->back;
    bool same_size = same_geometry(extent_geometry(old), extent_geometry(wanted));
    bool per_task = (old->gpus && old->floating) || (wanted->gpus && wanted->floating);
    bool per_node = (old->gpus && !old->floating) || (wanted->gpus && !wanted->floating);

    if (!same_size) {
        next->geometry = extent_geometry(wanted);
        back->geometry = extent_geometry(old);
    }
    if (same_size && old->gpus == wanted->gpus)
        return 0;
    if (per_node && change_gpus(diff->pool, &next->gpus_per_node, &back->gpus_per_node,
                                wanted->floating ? 0 : wanted->gpus, diff->info->tres_per_node) < 0)
        return -1;
    if (per_task && change_gpus(diff->pool, &next->gpus_per_task, &back->gpus_per_task,
                                wanted->floating ? wanted->gpus : 0, diff->info->tres_per_task) < 0)
        return -1;
    return 0;
}

static void compare_memory(const struct difference *diff, struct memory_rule wanted)
{
    uint64_t stored = diff->info->pn_min_memory;
    struct memory_rule now = {stored & ~MEM_PER_CPU, (stored & MEM_PER_CPU) != 0};

    if (stored == NO_VAL64)
        now = (struct memory_rule){0};
    if (!wanted.mb && replan_asks_memory(diff->pool, &diff->target->old->resources))
        wanted = diff->target->partition->default_memory;
    else if (!wanted.mb)
        wanted = now;
    /* Slurm adds up a job's memory for its limits only when an update names it. */
    if (wanted.mb == now.mb && wanted.per_cpu == now.per_cpu && !diff->next->geometry.tasks)
        return;
    diff->next->sets_memory = diff->back->sets_memory = true;
    diff->next->memory = wanted;
    diff->back->memory = now;
}

/* The hosts of excludenodes= are the owner's too, so that the background pass keeps them. */
static const char *with_avoided(struct pool *pool, const char *owners, const char *avoided)
{
    if (!owners || !avoided || text_equal(owners, avoided))
        return owners;
    return *owners ? pool_printf(pool, "%s,%s", owners, avoided) : avoided;
}

static int compare_component(const struct difference *diff, const struct job *job, size_t index)
{
    const struct replan_target *target = diff->target;
    const struct component *component = &target->plan->components[index];
    const char *reservation = target->resources->item[RES_ADVRES].text;
    struct exclusions old = job_exclusions(diff->pool, &target->old->tending, job->source->records,
                                           job->component_count, index);
    const char *owners = with_avoided(diff->pool, old.owners, component->avoided);
    struct job_settings *next = diff->next, *back = diff->back;

    change_text(&next->features, &back->features, component->features, diff->info->features);
    change_text(&next->hosts, &back->hosts, component->hosts, diff->info->req_nodes);
    if (!reservation)
        reservation = target->plan->magnet;
    if (reservation)
        change_text(&next->reservation, &back->reservation, reservation, diff->info->resv_name);
    next->excluded = owners ? exclusions_join(diff->pool, owners, component->excluded) : NULL;
    if (!next->excluded ||
        compare_extent(diff, &target->old->extents[index], &component->extent) < 0)
        return -1;
    compare_memory(diff, component->memory);
    return 0;
}

/* A job's first component holds all of its licences. */
static int compare_licences(const struct difference *diff, struct errmsg *err)
{
    const char *old, *wanted, *list;
    struct words names = {0};
    char *rest, *entry;
    uint32_t gpus;

    if (licences_of(diff->pool, &diff->target->old->resources, &old, &gpus, err) < 0 ||
        licences_of(diff->pool, diff->target->resources, &wanted, &gpus, err) < 0)
        return -1;
    if (text_equal(old, wanted))
        return 0;
    rest = pool_printf(diff->pool, "%s,%s", old, wanted);
    if (!rest)
        return errmsg_nomem(err);
    while ((entry = list_next(&rest, ",")))
        if (*entry && words_add(&names, diff->pool, list_next(&entry, ":")) < 0)
            return errmsg_nomem(err);
    list = replace_entries(diff->pool, diff->info->licenses, &names, wanted);
    if (!list)
        return errmsg_nomem(err);
    change_text(&diff->next->licences, &diff->back->licences, list, diff->info->licenses);
    return 0;
}

int replan_settings(const struct job *job, const struct replan_target *target,
                    struct job_settings **settings, struct job_settings **undo, struct errmsg *err)
{
    *settings = pool_array(job->pool, job->component_count, sizeof **settings);
    *undo = pool_array(job->pool, job->component_count, sizeof **undo);
    if (!*settings || !*undo)
        return errmsg_nomem(err);
    if (!target->old->native && target->old->extent_count != job->component_count)
        return errmsg_set(err, STATUS_BAD_STATE, "it has lost a part; delete it and resubmit it");
    for (size_t i = 0; i < job->component_count; i++) {
        struct difference diff = {job->pool, target, job->source->records[i], &(*settings)[i],
                                  &(*undo)[i]};

        compare_queue(&diff);
        if (target->old->native)
            continue;
        if (compare_component(&diff, job, i) < 0)
            return errmsg_nomem(err);
        if (i == 0 && compare_licences(&diff, err) < 0)
            return -1;
    }
    return 0;
}
