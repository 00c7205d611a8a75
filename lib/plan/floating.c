/* floating.c: like pieces that may share nodes are Slurm's tasks, and Slurm packs them. */
#include "lib/plan/planner.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

static int roomiest_first(const void *a, const void *b)
{
    return (int)((const struct room *)b)->pieces - (int)((const struct room *)a)->pieces;
}

/* One for each class, the roomiest first. */
static struct room *find_rooms(const struct planner *planner, const struct need *need)
{
    const struct inventory *inventory = planner->inventory;
    /* One more, so that a cluster with no nodes has a first room too. */
    struct room *rooms = pool_array(planner->pool, inventory->class_count + 1, sizeof *rooms);

    if (!rooms)
        return NULL;
    for (size_t c = 0; c < inventory->class_count; c++) {
        rooms[c].pieces = fit_pieces(planner, need, &inventory->classes[c], need->part.count);
        rooms[c].nodes = inventory->classes[c].size;
    }
    qsort(rooms, inventory->class_count, sizeof *rooms, roomiest_first);
    return rooms;
}

/* Finds the fewest nodes that hold all the pieces. */
static int check_room(const struct planner *planner, const struct need *need,
                      const struct room *rooms, uint32_t *nodes)
{
    uint32_t most = limits_max_nodes(planner);
    uint64_t held = 0;

    *nodes = 0;
    for (size_t c = 0; c < planner->inventory->class_count && rooms[c].pieces; c++) {
        uint32_t wanted = (uint32_t)howmany(need->part.count - held, rooms[c].pieces);
        uint32_t taken = MIN(wanted, MIN(rooms[c].nodes, most - *nodes));

        *nodes += taken;
        held += (uint64_t)taken * rooms[c].pieces;
        if (held >= need->part.count)
            return 0;
    }
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: %.200s asks for %u, but the nodes that match in partition %s%s have "
                      "the CPUs and memory for %" PRIu64 "; ask for fewer",
                      planner->subject, need->part.text, need->part.count, planner->place,
                      most < UINT32_MAX ? ", up to its MaxNodes," : "", held);
}

/* Slurm packs with no regard for a limit on one node, and then waits for ever as it is passed. */
static int spread(struct planner *planner, const struct need *need, struct room *rooms,
                  uint32_t most, const char *limit)
{
    uint64_t held = 0;

    if (!limit)
        return errmsg_nomem(planner->err);
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        rooms[c].pieces = MIN(rooms[c].pieces, most);
        held += (uint64_t)rooms[c].pieces * rooms[c].nodes;
    }
    planner->is_spread = true;
    if (held >= need->part.count)
        return fixed_plan_packing(planner, rooms);
    planner->may_be_stale = true;
    return errmsg_set(planner->err, STATUS_EXCEEDS,
                      "%s: %.200s asks for %u, but the nodes that match in partition %s have room "
                      "for %" PRIu64 " under the limit %s; ask for fewer, or name another queue",
                      planner->subject, need->part.text, need->part.count, planner->place, held,
                      limit);
}

int floating_plan(struct planner *planner)
{
    struct need need = planner->needs[0];
    const char *limit = NULL;
    struct room *rooms;
    uint32_t nodes, most;

    if (planner->rules->adjustment_count == 1 &&
        need_adjust(planner, &need, planner->rules->adjustments) < 0)
        return -1;
    if (fit_memory_rule(planner, &need, true) < 0)
        return -1;
    rooms = find_rooms(planner, &need);
    if (!rooms)
        return errmsg_nomem(planner->err);
    /* If no node holds two pieces, there is nothing to pack. */
    if (rooms[0].pieces <= 1)
        return fixed_plan(planner);
    if (check_room(planner, &need, rooms, &nodes) < 0)
        return -1;
    if (need.part.count < planner->min_nodes)
        return limits_too_few_nodes(planner, need.part.count);
    most = limits_pieces_on_node(planner, &need, &limit);
    /* Where even one piece is too much, the checks below say so. */
    if (most > 0 && most < rooms[0].pieces)
        return spread(planner, &need, rooms, most, limit);
    if (!fit_keeps_tasks_whole(planner, &need))
        return fixed_plan_packing(planner, rooms);
    if (limits_check_floating(planner, &need, nodes) < 0)
        return -1;
    planner->components = pool_array(planner->pool, 1, sizeof *planner->components);
    if (!planner->components)
        return errmsg_nomem(planner->err);
    planner->component_count = 1;
    planner->shares_cores = fit_shares_cores(planner, &need);
    if (component_start(planner, &need, planner->components) < 0)
        return -1;
    planner->components->extent.floating = true;
    return 0;
}
