#include "lib/plan/planner.h"

#include "lib/request/units.h"

#include <inttypes.h>
#include <sys/param.h>

static bool in_partition(const struct planner *planner, const struct node_class *class)
{
    const struct partition *all = planner->inventory->partitions;

    return class->in_partition[planner->partition - all] &&
           (!planner->reservation || class->in_partition[planner->reservation - all]);
}

bool fit_is_down(const struct planner *planner, const struct node_class *class)
{
    return class->facts.down || (class->facts.reserved && !planner->reservation);
}

bool fit_features(const struct planner *planner, const struct need *need,
                  const struct node_class *class)
{
    bool fits = in_partition(planner, class);

    for (size_t i = 0; fits && i < need->feature_count; i++)
        fits = class_has_feature(class, need->features[i]);
    return fits;
}

static uint32_t usable_slots(const struct planner *planner, const struct node_class *class)
{
    uint32_t limit = planner->partition->max_cpus_per_node, cpus = class->facts.cpus;

    if (limit && limit < cpus)
        cpus = limit - limit % class->facts.threads;
    return class->facts.slot_is_core ? cpus / class->facts.threads : cpus;
}

static uint64_t usable_memory(const struct planner *planner, const struct node_class *class)
{
    struct memory_rule limit = planner->partition->max_memory;

    return limit.mb && !limit.per_cpu ? MIN(limit.mb, class->facts.memory_mb)
                                      : class->facts.memory_mb;
}

/* The CPUs that Slurm hands out for some slots, and so counts memory for. */
static uint64_t charged_cpus(const struct planner *planner, const struct node_class *class,
                             uint64_t slots)
{
    if (planner->whole_nodes)
        return class->facts.cpus;
    return class->facts.slot_is_core
               ? slots * class->facts.threads
               : MIN(roundup(slots, class->facts.threads), MAX(slots, class->facts.cpus));
}

static struct memory_rule memory_in_force(const struct planner *planner, const struct need *need)
{
    return need->memory.mb ? need->memory : planner->partition->default_memory;
}

/* Memory for each CPU is exact only where Slurm hands out no more CPUs than were asked for. */
static bool cpus_are_exact(const struct planner *planner, const struct need *need)
{
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (in_partition(planner, class) &&
            charged_cpus(planner, class, need->part.cpus) != need->part.cpus)
            return false;
    }
    return true;
}

int fit_memory_rule(const struct planner *planner, struct need *need, bool floating)
{
    const struct part *part = &need->part;
    const struct resource *item = planner->request->resources.item;
    struct memory_rule limit = planner->partition->max_memory;
    uint64_t each = howmany(part->memory, MEGABYTE * part->cpus);

    if (planner->request->node_memory_mb && item[RES_MEM].origin.kind != ORIGIN_HOOK)
        need->memory = (struct memory_rule){planner->request->node_memory_mb, false};
    else if (floating ||
             (part->memory && part->memory == size_times(item[RES_PMEM].amount, part->cpus) &&
              cpus_are_exact(planner, need)))
        need->memory = (struct memory_rule){each, true};
    else
        need->memory = (struct memory_rule){howmany(part->memory, MEGABYTE), false};
    /* Past this limit Slurm would quietly give the job more CPUs, and so another shape. */
    each = need->memory.per_cpu ? need->memory.mb : howmany(need->memory.mb, part->cpus);
    if (limit.mb && limit.per_cpu && each > limit.mb &&
        (need->memory.per_cpu || !planner->whole_nodes))
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "mem: %" PRIu64 " MB for each slot is over the %" PRIu64
                          " MB that partition %s allows; ask for less memory or more slots",
                          each, limit.mb, planner->partition->name);
    return 0;
}

static bool holds(const struct planner *planner, const struct need *need,
                  const struct node_class *class, uint64_t pieces)
{
    struct memory_rule memory = memory_in_force(planner, need);
    uint64_t slots = pieces * need->part.cpus;

    return slots <= usable_slots(planner, class) && pieces * need->part.gpus <= class->facts.gpus &&
           size_times(memory.mb, memory.per_cpu ? charged_cpus(planner, class, slots) : 1) <=
               usable_memory(planner, class);
}

uint32_t fit_pieces(const struct planner *planner, const struct need *need,
                    const struct node_class *class, uint32_t most)
{
    uint32_t least = 0;

    if (!fit_features(planner, need, class))
        return 0;
    most = MIN(most, class->facts.cpus);
    while (least < most) {
        uint32_t middle = most - (most - least) / 2;

        if (holds(planner, need, class, middle))
            least = middle;
        else
            most = middle - 1;
    }
    return least;
}

bool fit_shares_cores(const struct planner *planner, const struct need *need)
{
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (!class->facts.slot_is_core &&
            (uint64_t)need->part.ranks * class->facts.threads > need->part.cpus &&
            fit_pieces(planner, need, class, 1))
            return true;
    }
    return false;
}

/* What a need asks of one node, or with a class what its nodes have. */
static char *describe(const struct planner *planner, const struct need *need,
                      const struct node_class *class)
{
    struct memory_rule memory = memory_in_force(planner, need);
    uint32_t cpus = class ? usable_slots(planner, class) : need->part.cpus;
    uint32_t gpus = class ? class->facts.gpus : need->part.gpus;
    struct builder text = {0};

    builder_printf(&text, "%u CPU%s", cpus, cpus == 1 ? "" : "s");
    if (need->part.gpus)
        builder_printf(&text, ", %u GPU%s", gpus, gpus == 1 ? "" : "s");
    if (memory.mb && class)
        builder_printf(&text, ", %" PRIu64 " MB", usable_memory(planner, class));
    else if (memory.mb)
        builder_printf(&text, ", %" PRIu64 " MB%s%s", memory.mb, memory.per_cpu ? " a CPU" : "",
                       need->memory.mb ? "" : " by default");
    return builder_finish(&text, planner->pool);
}

/* The class that comes nearest to holding the need, or NULL if none has its features. */
static const struct node_class *nearest_class(const struct planner *planner,
                                              const struct need *need)
{
    const struct node_class *best = NULL;

    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if ((need->host && need->host->class_index != c) || !fit_features(planner, need, class))
            continue;
        if (!best || (need->part.gpus > best->facts.gpus && class->facts.gpus > best->facts.gpus) ||
            (class->facts.gpus >= MIN(need->part.gpus, best->facts.gpus) &&
             (need->part.cpus > best->facts.cpus
                  ? class->facts.cpus > best->facts.cpus
                  : class->facts.cpus >= need->part.cpus &&
                        class->facts.memory_mb > best->facts.memory_mb)))
            best = class;
    }
    return best;
}

int fit_explain(const struct planner *planner, const struct need *need, uint64_t found)
{
    const struct node_class *class = nearest_class(planner, need);
    const char *subject = planner->subject, *partition = planner->place;
    const char *asked = describe(planner, need, NULL), *has = describe(planner, need, class);
    const char *features = need_constraint(planner, need);
    struct errmsg *err = planner->err;

    if (!asked || !has || !features)
        return errmsg_nomem(err);
    if (need->host && !in_partition(planner, &planner->inventory->classes[need->host->class_index]))
        return errmsg_set(
            err, STATUS_EXCEEDS,
            "%s: host %s is not in partition %s; name another host, or another queue with -q",
            subject, need->host->name, partition);
    if (need->host && !class)
        return errmsg_set(
            err, STATUS_EXCEEDS,
            "%s: host %s does not match the properties %.200s; drop the host or the properties",
            subject, need->host->name, features);
    if (need->host)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: host %s is asked for %s in all, but has %s; ask for less", subject,
                          need->host->name, asked, has);
    if (!class && !*features)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: partition %s has no nodes; name another queue with -q", subject,
                          partition);
    if (!class)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: no node in partition %s has all of the properties %.200s; drop one, "
                          "or name another queue with -q",
                          subject, partition, features);
    if (!fit_pieces(planner, need, class, 1))
        return errmsg_set(err, STATUS_EXCEEDS,
                          "%s: %.200s needs %s on one node, but the nearest match in partition %s "
                          "has %s; ask for less on each node",
                          subject, need->part.text, asked, partition, has);
    return errmsg_set(err, STATUS_EXCEEDS,
                      "%s: %.200s needs %u node%s with %s%s%.200s, but %s%" PRIu64
                      " match in partition %s%s; ask for fewer nodes, or less of each",
                      subject, need->part.text, need->part.count, need->part.count == 1 ? "" : "s",
                      asked, *features ? " and " : "", features, found ? "only " : "", found,
                      partition, planner->need_of_node ? ", apart from the named hosts" : "");
}
