#include "lib/plan/timetable.h"

#include "lib/util/text.h"

#include <sys/param.h>

/* Past the end of any job or reservation, even one that waits behind others with no limit. */
#define DOWN_FOR (100 * TIME_UNLIMITED)

static const struct node_facts *facts_of(const struct timetable *timetable, uint32_t node)
{
    const struct inventory *inventory = timetable->inventory;

    return &inventory->classes[inventory->nodes[node].class_index].facts;
}

uint64_t memory_on_node(struct memory_rule memory, uint64_t cpus, const struct node_facts *facts)
{
    if (!memory.mb)
        return facts->memory_mb;
    return memory.per_cpu ? memory.mb * cpus : memory.mb;
}

int timetable_create(struct timetable *timetable, struct pool *pool,
                     const struct inventory *inventory, size_t ranks, time_t now)
{
    *timetable = (struct timetable){
        .inventory = inventory,
        .now = now,
        .nodes = pool_array(pool, inventory->node_count + 1, sizeof *timetable->nodes),
        .withdrawn = pool_array(pool, ranks + 1, sizeof *timetable->withdrawn),
        .pool = pool,
    };
    return timetable->nodes && timetable->withdrawn ? 0 : -1;
}

int timetable_add_use(struct timetable *timetable, uint32_t node, struct use use)
{
    struct node_timetable *table = &timetable->nodes[node];
    struct use *copy = pool_array(timetable->pool, 1, sizeof *copy), **place = &table->uses;
    uint64_t cpus = 0;

    if (!copy)
        return -1;
    /* A job that is overdue is still there. */
    use.until = MAX(use.until, timetable->now + 1);
    while (*place && (*place)->until > use.until)
        place = &(*place)->next;
    use.next = *place;
    *copy = use;
    *place = copy;

    for (const struct use *other = table->uses; other; other = other->next)
        cpus += other->taken.cpus;
    if (!table->is_full && cpus >= facts_of(timetable, node)->cpus) {
        table->is_full = true;
        timetable->full_nodes++;
    }
    return 0;
}

int timetable_add_promise(struct timetable *timetable, uint32_t node, struct promise promise)
{
    struct promise *copy = pool_array(timetable->pool, 1, sizeof *copy);

    if (!copy)
        return -1;
    promise.next = timetable->nodes[node].promises;
    *copy = promise;
    timetable->nodes[node].promises = copy;
    return 0;
}

bool timetable_node_is_down(const struct timetable *timetable, uint32_t node)
{
    return facts_of(timetable, node)->down;
}

static bool may_share(const struct claim *claim, const struct use *use)
{
    if (claim->whole_nodes)
        return false;
    if (claim->keeps_other_users_out || use->keeps_other_users_out)
        return claim->user == use->user;
    return true;
}

time_t timetable_room_at(const struct timetable *timetable, uint32_t node,
                         const struct claim *claim, struct amounts wanted)
{
    const struct node_facts *facts = facts_of(timetable, node);

    if (facts->down)
        return timetable->now + DOWN_FOR;
    /* From the job that ends last: the first one that does not fit beside the claim and those that
     * outlast it is the one to wait for. */
    for (const struct use *use = timetable->nodes[node].uses; use; use = use->next) {
        if (claim->may_preempt && claim->may_preempt[use->standing])
            continue;
        wanted.cpus += use->taken.cpus;
        wanted.gpus += use->taken.gpus;
        wanted.memory_mb += use->taken.memory_mb;
        if (!may_share(claim, use) || wanted.cpus > facts->cpus || wanted.gpus > facts->gpus ||
            wanted.memory_mb > facts->memory_mb)
            return use->until;
    }
    return timetable->now;
}

static bool binds(const struct timetable *timetable, const struct promise *promise,
                  const struct claim *claim)
{
    if (promise->reservation)
        return !text_equal(promise->reservation, claim->reservation);
    if (timetable->withdrawn[promise->rank] && !promise->is_new)
        return false;
    if (claim->may_preempt && claim->may_preempt[promise->standing])
        return false;
    return promise->rank < claim->rank;
}

time_t timetable_unpromised_at(const struct timetable *timetable, uint32_t node,
                               const struct claim *claim, time_t from)
{
    bool moved = true;

    /* The promises are in no order, and stepping past one can run into another. */
    while (moved) {
        moved = false;
        for (const struct promise *promise = timetable->nodes[node].promises; promise;
             promise = promise->next) {
            bool overlaps = promise->from < from + claim->duration && from < promise->until;

            if (overlaps && binds(timetable, promise, claim)) {
                from = promise->until;
                moved = true;
            }
        }
    }
    return from;
}
