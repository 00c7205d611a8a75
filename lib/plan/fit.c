/* fit.c: whether a node can hold a need, and why not. */
#include "lib/plan/planner.h"

#include "lib/request/units.h"

#include <inttypes.h>
#include <sys/param.h>

static bool in_partition(const struct planner *planner, const struct node_class *class)
{
    return class_is_in(planner->inventory, class, planner->partition) &&
           reservations_allow(planner, class);
}

bool fit_is_down(const struct planner *planner, const struct node_class *class)
{
    if (class->facts.down)
        return true;
    if (planner->reservation && class_is_in(planner->inventory, class, planner->reservation))
        return false;
    return class->facts.reserved;
}

bool fit_features(const struct planner *planner, const struct need *need,
                  const struct node_class *class)
{
    bool fits = in_partition(planner, class);

    for (size_t i = 0; fits && i < need->feature_count; i++)
        fits = class_has_feature(class, need->features[i]);
    return fits;
}

/* The CPUs that Slurm hands out for some slots, and so counts memory for. */
static uint64_t charged_cpus(const struct planner *planner, const struct node_class *class,
                             uint64_t slots)
{
    return planner->whole_nodes ? class->facts.cpus : class_charged_cpus(class, slots);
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

static struct memory_rule memory_asked(const struct planner *planner, const struct need *need,
                                       bool floating)
{
    const struct part *part = &need->part;
    const struct resource *item = planner->request->resources.item;
    bool is_from_pmem =
        part->memory && part->memory == size_times(item[RES_PMEM].amount, part->cpus);

    if (need->imposed_memory.mb)
        return need->imposed_memory;
    if (planner->request->node_memory_mb && item[RES_MEM].origin.kind != ORIGIN_HOOK)
        return (struct memory_rule){planner->request->node_memory_mb, false};
    /* Nobody knows how many floating pieces will share a node, so their memory follows the CPUs. */
    if (floating || (is_from_pmem && cpus_are_exact(planner, need)))
        return (struct memory_rule){howmany(part->memory, MEGABYTE * part->cpus), true};
    return (struct memory_rule){howmany(part->memory, MEGABYTE), false};
}

int fit_memory_rule(const struct planner *planner, struct need *need, bool floating)
{
    struct memory_rule limit = planner->partition->max_memory;
    uint64_t each;

    need->memory = memory_asked(planner, need, floating);
    if (!limit.mb || !limit.per_cpu || (planner->whole_nodes && !need->memory.per_cpu))
        return 0;
    /* Past this limit Slurm would quietly give the job more CPUs, and so another shape. */
    each = need->memory.per_cpu ? need->memory.mb : howmany(need->memory.mb, need->part.cpus);
    if (each > limit.mb)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "mem: %" PRIu64 " MB for each slot is over the %" PRIu64
                          " MB that partition %s allows; ask for less memory or more slots",
                          each, limit.mb, planner->partition->name);
    return 0;
}

/* Slurm rounds a node's CPUs down to whole tasks only while it counts memory for each CPU.
 * Otherwise it can give 4+3+3+3 CPUs to five tasks of three. */
bool fit_keeps_tasks_whole(const struct planner *planner, const struct need *need)
{
    struct memory_rule memory = memory_in_force(planner, need);

    return need->part.cpus == 1 ||
           (planner->partition->counts_memory && memory.mb && memory.per_cpu);
}

static uint64_t charged_memory(const struct planner *planner, const struct need *need,
                               const struct node_class *class, uint64_t slots)
{
    struct memory_rule memory = memory_in_force(planner, need);

    if (!memory.per_cpu)
        return memory.mb;
    return size_times(memory.mb, charged_cpus(planner, class, slots));
}

static bool holds(const struct planner *planner, const struct need *need,
                  const struct node_class *class, uint64_t pieces)
{
    uint64_t slots = pieces * need->part.cpus;

    return slots <= class_usable_slots(class, planner->partition) &&
           pieces * need->part.gpus <= class->facts.gpus &&
           charged_memory(planner, need, class, slots) <=
               class_usable_memory(class, planner->partition);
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

struct charge fit_least_charge(const struct planner *planner, const struct need *need)
{
    struct charge least = {UINT64_MAX, UINT64_MAX};

    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];
        uint64_t memory;

        if (!fit_pieces(planner, need, class, 1))
            continue;
        memory = charged_memory(planner, need, class, need->part.cpus);
        /* Where no rule gives it an amount, a job gets all of a node's memory. */
        if (!memory && planner->partition->counts_memory)
            memory = class->facts.memory_mb;
        least.cpus = MIN(least.cpus, charged_cpus(planner, class, need->part.cpus));
        least.memory_mb = MIN(least.memory_mb, memory);
    }
    return least;
}

struct charge fit_floating_charge(const struct planner *planner, const struct need *need)
{
    struct memory_rule memory = memory_in_force(planner, need);

    return (struct charge){need->part.cpus, memory.per_cpu ? memory.mb * need->part.cpus : 0};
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

static void add_count(struct builder *text, uint32_t count, const char *noun)
{
    builder_printf(text, "%s%u %s%s", text->length ? ", " : "", count, noun, count == 1 ? "" : "s");
}

/* What a need asks of one node. */
static char *describe_need(const struct planner *planner, const struct need *need)
{
    struct memory_rule memory = memory_in_force(planner, need);
    struct builder text = {0};

    add_count(&text, need->part.cpus, "CPU");
    if (need->part.gpus)
        add_count(&text, need->part.gpus, "GPU");
    if (memory.mb)
        builder_printf(&text, ", %" PRIu64 " MB%s%s", memory.mb, memory.per_cpu ? " a CPU" : "",
                       need->memory.mb ? "" : " by default");
    return builder_finish(&text, planner->pool);
}

/* What a node has of those things that the need asks for. */
static char *describe_class(const struct planner *planner, const struct need *need,
                            const struct node_class *class)
{
    struct builder text = {0};

    add_count(&text, class_usable_slots(class, planner->partition), "CPU");
    if (need->part.gpus)
        add_count(&text, class->facts.gpus, "GPU");
    if (memory_in_force(planner, need).mb)
        builder_printf(&text, ", %" PRIu64 " MB", class_usable_memory(class, planner->partition));
    return builder_finish(&text, planner->pool);
}

/* GPUs count first, then CPUs, and neither beyond what is asked for. Then comes memory. */
static bool is_nearer(const struct part *part, const struct node_facts *node,
                      const struct node_facts *best)
{
    if (MIN(node->gpus, part->gpus) != MIN(best->gpus, part->gpus))
        return node->gpus > best->gpus;
    if (MIN(node->cpus, part->cpus) != MIN(best->cpus, part->cpus))
        return node->cpus > best->cpus;
    return node->memory_mb > best->memory_mb;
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
        if (!best || is_nearer(&need->part, &class->facts, &best->facts))
            best = class;
    }
    return best;
}

int fit_explain(const struct planner *planner, const struct need *need, uint64_t found)
{
    const struct node_class *class = nearest_class(planner, need);
    const char *subject = planner->subject, *partition = planner->place;
    const char *asked = describe_need(planner, need);
    const char *has = class ? describe_class(planner, need, class) : "";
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
