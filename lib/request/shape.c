#include "lib/request/shape.h"

#include "lib/request/licences.h"
#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

/* Nothing is a sensible reading of these as 0. */
static int check_counts(const struct resources *set, struct errmsg *err)
{
    static const enum resource_id positive[] = {RES_PROCS, RES_NCPUS, RES_TPN, RES_OMPTHREADS,
                                                RES_WALLTIME};
    static const enum resource_id per_node[] = {RES_NCPUS, RES_TPN, RES_OMPTHREADS, RES_GPUS};

    for (size_t i = 0; i < ARRAY_SIZE(positive); i++)
        if (set->item[positive[i]].text && !set->item[positive[i]].amount)
            return errmsg_set(err, STATUS_EXCEEDS,
                              "%s: a job cannot run with 0; ask for more, or leave it out",
                              resource_name(positive[i]));
    for (size_t i = 0; i < ARRAY_SIZE(per_node); i++)
        if (set->item[per_node[i]].amount > SHAPE_MAX_CPUS)
            return errmsg_set(
                err, STATUS_EXCEEDS, "%s: %s is over the limit of %d on one node; ask for fewer",
                resource_name(per_node[i]), set->item[per_node[i]].text, SHAPE_MAX_CPUS);
    return 0;
}

static int one_part(struct pool *pool, enum resource_id source, uint64_t count, uint64_t cpus,
                    const char *text, struct shape *shape, struct errmsg *err)
{
    *shape = (struct shape){
        .parts = pool_array(pool, 1, sizeof *shape->parts), .count = 1, .source = source};
    if (!shape->parts)
        return errmsg_nomem(err);
    shape->parts[0] = (struct part){
        .count = (uint32_t)count, .cpus = (uint32_t)cpus, .ranks = (uint32_t)cpus, .text = text};
    shape->placement = source == RES_PROCS ? PLACE_FREE : PLACE_SCATTER;
    return parts_total(shape, err);
}

static int mixed(enum resource_id a, enum resource_id b, struct errmsg *err)
{
    return errmsg_set(err, b == RES_NCPUS ? STATUS_MIXED_SHAPE : STATUS_USAGE,
                      "%s: %s asks for slots too, and the two disagree; keep one of them",
                      resource_name(a), resource_name(b));
}

static bool is_one_node_without_ppn(const struct shape *shape)
{
    return shape->source == RES_NODES && shape->slots == 1 && !strstr(shape->parts[0].text, "ppn=");
}

/* Old scripts say one thing twice, as in nodes=1,ncpus=4 or nodes=2:ppn=4,procs=8. */
static int reconcile(const struct resources *set, enum resource_id id, struct shape *shape,
                     struct errmsg *err)
{
    const struct resource *count = &set->item[id];

    if (!count->text || id == shape->source || count->amount == shape->slots)
        return 0;
    if (id != RES_NCPUS || !is_one_node_without_ppn(shape))
        return mixed(shape->source, id, err);
    shape->parts[0].cpus = shape->parts[0].ranks = (uint32_t)count->amount;
    return parts_total(shape, err);
}

static int read_parts(struct pool *pool, const struct resources *set, struct shape *shape,
                      struct errmsg *err)
{
    const struct resource *item = set->item;
    const char *tidy;

    if (item[RES_NODES].text && item[RES_SELECT].text)
        return mixed(RES_NODES, RES_SELECT, err);
    if (item[RES_NODES].text)
        return nodespec_parse(pool, item[RES_NODES].text, shape, &tidy, err);
    if (item[RES_SELECT].text)
        return select_parse(pool, item[RES_SELECT].text, shape, &tidy, err);
    if (item[RES_NCPUS].text)
        return one_part(pool, RES_NCPUS, 1, item[RES_NCPUS].amount, item[RES_NCPUS].text, shape,
                        err);
    if (item[RES_PROCS].text)
        return one_part(pool, RES_PROCS, item[RES_PROCS].amount, 1, item[RES_PROCS].text, shape,
                        err);
    return one_part(pool, RES_NODES, 1, 1, "1", shape, err);
}

/* Makes the first piece a part of its own, with its own list of words. */
static int split_first(struct pool *pool, struct shape *shape, struct errmsg *err)
{
    struct part *parts = pool_array(pool, shape->count + 1, sizeof *parts);

    if (!parts)
        return errmsg_nomem(err);
    memcpy(parts + 1, shape->parts, shape->count * sizeof *parts);
    parts[0] = parts[1];
    parts[0].count = 1;
    parts[0].words.capacity = 0;
    parts[1].count--;
    shape->parts = parts;
    shape->count++;
    return 0;
}

int shape_spread(struct pool *pool, struct shape *shape, uint32_t per_node, struct errmsg *err)
{
    /* The full nodes, and the one that takes the rest. */
    struct part *parts = pool_array(pool, 2, sizeof *parts);
    uint32_t procs = shape->parts[0].count;
    const uint32_t counts[] = {procs / per_node, 1}, cpus[] = {per_node, procs % per_node};
    size_t count = 0;

    if (!parts)
        return errmsg_nomem(err);
    for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
        if (!counts[i] || !cpus[i])
            continue;
        parts[count] = shape->parts[0];
        parts[count].words.capacity = 0;
        parts[count].count = counts[i];
        parts[count].ranks = parts[count].cpus = cpus[i];
        parts[count].memory = size_times(parts[count].memory, cpus[i]);
        count++;
    }
    shape->parts = parts;
    shape->count = count;
    shape->placement = PLACE_SCATTER;
    return parts_total(shape, err);
}

int shape_require(struct pool *pool, struct shape *shape, const char *properties,
                  struct errmsg *err)
{
    struct words names = {0};

    if (properties && list_names(pool, properties, &names, err) < 0)
        return -1;
    if (names.count > SHAPE_MAX_WORDS)
        return errmsg_set(err, STATUS_EXCEEDS, "more than the limit of %d properties; name fewer",
                          SHAPE_MAX_WORDS);
    for (size_t i = 0; i < shape->count; i++)
        for (size_t n = 0; n < names.count; n++)
            if (part_add_word(pool, &shape->parts[i], names.item[n], err) < 0)
                return -1;
    return 0;
}

/* host= names the first node, or for slots that may share a node the only one. */
static int place_on_host(struct pool *pool, struct shape *shape, const char *host,
                         struct errmsg *err)
{
    if (shape->placement == PLACE_SCATTER && shape->parts[0].count > 1 &&
        split_first(pool, shape, err) < 0)
        return -1;
    if (shape->parts[0].words.count == 0)
        shape->parts[0].host_first = true;
    return part_add_word(pool, &shape->parts[0], host, err);
}

static int read_placement(struct pool *pool, const struct resources *set, struct shape *shape,
                          struct errmsg *err)
{
    const struct resource *item = set->item;
    enum origin_kind origin = item[RES_PLACE].origin.kind;
    bool is_default = origin == ORIGIN_QUEUE_DEFAULT || origin == ORIGIN_SERVER_DEFAULT;
    struct shape placed = *shape;

    if (item[RES_PLACE].text && place_parse(pool, item[RES_PLACE].text, &placed, err) < 0)
        return -1;
    /* A queue's default place= is meant for select=, and must not undo what nodes= says. */
    if (shape->source == RES_SELECT || !is_default)
        shape->placement = placed.placement;
    /* Of #excl, place= and naccesspolicy=, the strictest holds. */
    shape->sharing = MAX(shape->sharing, placed.sharing);
    shape->sharing = MAX(shape->sharing, (enum sharing)item[RES_NACCESSPOLICY].amount);
    if (item[RES_TPN].text && shape->source != RES_PROCS)
        return errmsg_set(err, STATUS_USAGE,
                          "tpn: it spreads procs= only; give procs=, or use nodes=N:ppn=%s",
                          item[RES_TPN].text);
    if (item[RES_TPN].text && shape_spread(pool, shape, (uint32_t)item[RES_TPN].amount, err) < 0)
        return -1;
    return item[RES_HOST].text ? place_on_host(pool, shape, item[RES_HOST].text, err) : 0;
}

/* gpus= is for each node, where the parts name none. */
static int add_gpus(struct pool *pool, const struct resources *set, struct shape *shape,
                    struct errmsg *err)
{
    uint32_t gpus = (uint32_t)set->item[RES_GPUS].amount;
    const char *licences;

    if (licences_of(pool, set, &licences, &gpus, err) < 0)
        return -1;
    if (gpus && shape->source == RES_PROCS && shape->placement != PLACE_SCATTER &&
        shape->pieces > 1)
        return errmsg_set(err, STATUS_USAGE,
                          "gpus: they are counted for each node, but procs= leaves the nodes open; "
                          "ask like nodes=1:ppn=%u:gpus=%u",
                          shape->parts[0].count, gpus);
    for (size_t i = 0; i < shape->count; i++)
        if (!shape->parts[i].gpus)
            shape->parts[i].gpus = gpus;
    return 0;
}

/* A part gets the larger of its share of the job's total and the sum of its slots' own. */
static void add_memory(const struct resources *set, struct shape *shape)
{
    bool real = resources_have_memory(set);
    uint64_t total = set->item[real ? RES_MEM : RES_VMEM].amount;
    uint64_t each = set->item[real ? RES_PMEM : RES_PVMEM].amount;

    for (size_t i = 0; i < shape->count; i++) {
        struct part *part = &shape->parts[i];
        /* total * cpus / slots, rounded up, in two steps so that it cannot overflow. */
        uint64_t share = total / shape->slots * part->cpus +
                         howmany(total % shape->slots * part->cpus, shape->slots);

        if (!part->memory)
            part->memory = MAX(share, size_times(each, part->cpus));
    }
}

int shape_from_resources(struct pool *pool, const struct resources *set, struct shape *shape,
                         struct errmsg *err)
{
    const char *features = set->item[RES_FEATURE].text;

    if (check_counts(set, err) < 0 || read_parts(pool, set, shape, err) < 0)
        return -1;
    if (reconcile(set, RES_NCPUS, shape, err) < 0 || reconcile(set, RES_PROCS, shape, err) < 0)
        return -1;
    /* This may split parts, so it comes before all that is added to each. */
    if (read_placement(pool, set, shape, err) < 0)
        return -1;
    if (add_gpus(pool, set, shape, err) < 0)
        return -1;
    /* A choice of properties is for the planner, which knows the nodes. */
    if (!list_is_choice(features) && shape_require(pool, shape, features, err) < 0)
        return -1;
    add_memory(set, shape);
    for (size_t i = 0; i < shape->count; i++)
        if (!shape->parts[i].threads)
            shape->parts[i].threads = (uint32_t)set->item[RES_OMPTHREADS].amount;
    return 0;
}

uint64_t shape_node_count(const struct shape *shape)
{
    if (shape->placement == PLACE_PACK)
        return 1;
    if (shape->source == RES_PROCS && shape->placement == PLACE_FREE)
        return 0;
    return shape->pieces;
}
