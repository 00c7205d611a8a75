/* groups.c: like needs become groups. Each group is one component, unless counted.c joins them. */
#include "lib/plan/planner.h"

#include <sys/param.h>

/* Slurm runs the script on the node of the first component that it sorts first. */
static bool may_join(const struct planner *planner, const struct group *group,
                     const struct need *need)
{
    return needs_alike(&group->need, need) &&
           !(group == planner->groups && need->host && need->host < group->need.host);
}

static struct group *find_group(struct planner *planner, const struct need *need, bool gather)
{
    for (size_t g = planner->group_count; g--;) {
        if (may_join(planner, &planner->groups[g], need))
            return &planner->groups[g];
        if (!gather)
            break;
    }
    return NULL;
}

static struct group *new_group(struct planner *planner, const struct need *need)
{
    struct group *group = &planner->groups[planner->group_count];

    if (planner->group_count == PLAN_MAX_COMPONENTS) {
        errmsg_set(planner->err, STATUS_EXCEEDS,
                   "%s: more than the limit of %d kinds of part; give more of them the same ppn "
                   "and properties",
                   planner->subject, PLAN_MAX_COMPONENTS);
        return NULL;
    }
    *group = (struct group){.need = *need};
    planner->group_count++;
    return fit_memory_rule(planner, &group->need, false) < 0 ? NULL : group;
}

static int add(struct planner *planner, const struct need *need, bool gather)
{
    struct group *group = find_group(planner, need, gather);
    struct need sized = *need;
    const char *host = NULL;

    if (group && need_merge(planner, &group->need, need) < 0)
        return -1;
    if (!group)
        group = new_group(planner, need);
    if (!group)
        return -1;
    if (need->host) {
        sized.memory = group->need.memory;
        if (!fit_pieces(planner, &sized, &planner->inventory->classes[need->host->class_index], 1))
            return fit_explain(planner, &sized, 0);
        host = pool_strdup(planner->pool, need->host->name);
        if (words_add(&group->hosts, planner->pool, host) < 0)
            return errmsg_nomem(planner->err);
    }
    planner->order[planner->order_count++] = (struct span){
        .host = host,
        .component = (uint32_t)(group - planner->groups),
        .nodes = need->part.count,
    };
    return 0;
}

/* Adds a need as nodes that are as full as density allows, and one node for what is left. */
static int add_packed(struct planner *planner, const struct need *need, uint32_t density,
                      bool gather)
{
    struct need full = *need, rest = *need;
    uint32_t count = need->part.count, most = 1;

    if (fit_memory_rule(planner, &full, true) < 0)
        return -1;
    planner->steps_left -= (long)planner->inventory->class_count;
    for (size_t c = 0; c < planner->inventory->class_count && planner->steps_left > 0; c++) {
        uint32_t pieces =
            fit_pieces(planner, &full, &planner->inventory->classes[c], MIN(density, count));

        most = MAX(most, pieces);
    }
    need_combine(&full, most);
    full.part.count = count / most;
    if (add(planner, &full, gather) < 0)
        return -1;
    if (count % most == 0)
        return 0;
    need_combine(&rest, count % most);
    return add(planner, &rest, gather);
}

/* Forgets the groups of the last try, and makes room for so many additions. */
static int start_over(struct planner *planner, size_t additions)
{
    planner->group_count = 0;
    planner->order_count = 0;
    if (additions <= planner->order_capacity)
        return 0;
    planner->groups =
        pool_array(planner->pool, MIN(additions, PLAN_MAX_COMPONENTS), sizeof *planner->groups);
    planner->order = pool_array(planner->pool, additions, sizeof *planner->order);
    if (!planner->groups || !planner->order)
        return errmsg_nomem(planner->err);
    planner->order_capacity = additions;
    return 0;
}

/* This comes after the grouping, so that the components stay those that the site has seen. */
static int adjust(struct planner *planner)
{
    const struct plan_rules *rules = planner->rules;

    for (size_t g = 0; g < planner->group_count; g++) {
        struct need *need = &planner->groups[g].need;
        size_t component = rules->adjustment_count == 1 ? 0 : g;

        if (component >= rules->adjustment_count)
            break;
        if (need_adjust(planner, need, &rules->adjustments[component]) < 0 ||
            fit_memory_rule(planner, need, false) < 0)
            return -1;
    }
    return 0;
}

int groups_create(struct planner *planner, uint32_t density, bool gather)
{
    if (start_over(planner, 2 * planner->need_count) < 0)
        return -1;
    for (size_t i = 0; i < planner->need_count; i++) {
        const struct need *need = &planner->needs[i];
        int result;

        if (density > 1 && need->part.count > 1)
            result = add_packed(planner, need, density, gather);
        else
            result = add(planner, need, gather);
        if (result < 0)
            return -1;
    }
    return adjust(planner);
}

static int add_nodes(struct planner *planner, uint32_t nodes, uint32_t pieces_on_each)
{
    struct need need = planner->needs[0];

    need_combine(&need, pieces_on_each);
    need.part.count = nodes;
    return add(planner, &need, false);
}

int groups_fill(struct planner *planner, const struct room *rooms)
{
    size_t room_count = planner->inventory->class_count;
    uint32_t left = planner->needs[0].part.count;

    if (start_over(planner, room_count + 1) < 0)
        return -1;
    for (const struct room *room = rooms; left && room < rooms + room_count; room++) {
        uint32_t full = MIN(room->nodes, left / room->pieces);

        if (full && add_nodes(planner, full, room->pieces) < 0)
            return -1;
        left -= full * room->pieces;
        if (left && full < room->nodes) {
            if (add_nodes(planner, 1, left) < 0)
                return -1;
            left = 0;
        }
    }
    return adjust(planner);
}
