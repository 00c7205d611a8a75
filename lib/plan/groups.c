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
    for (size_t g = planner->group_count; g-- && (gather || g + 1 == planner->group_count);)
        if (may_join(planner, &planner->groups[g], need))
            return &planner->groups[g];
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

    if (group ? need_merge(planner, &group->need, need) < 0 : !(group = new_group(planner, need)))
        return -1;
    sized.memory = group->need.memory;
    if (need->host &&
        !fit_pieces(planner, &sized, &planner->inventory->classes[need->host->class_index], 1))
        return fit_explain(planner, &sized, 0);
    if (need->host && words_add(&group->hosts, planner->pool,
                                host = pool_strdup(planner->pool, need->host->name)) < 0)
        return errmsg_nomem(planner->err);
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
    need_combine(&rest, count % most);
    return add(planner, &full, gather) < 0 || (count % most && add(planner, &rest, gather) < 0) ? -1
                                                                                                : 0;
}

int groups_create(struct planner *planner, uint32_t density, bool gather)
{
    size_t most = 2 * planner->need_count;

    if (!planner->groups) {
        planner->groups =
            pool_array(planner->pool, MIN(most, PLAN_MAX_COMPONENTS), sizeof *planner->groups);
        planner->order = pool_array(planner->pool, most, sizeof *planner->order);
    }
    planner->group_count = planner->order_count = 0;
    if (!planner->groups || !planner->order)
        return errmsg_nomem(planner->err);
    for (size_t i = 0; i < planner->need_count; i++) {
        const struct need *need = &planner->needs[i];

        if (density > 1 && need->part.count > 1 ? add_packed(planner, need, density, gather) < 0
                                                : add(planner, need, gather) < 0)
            return -1;
    }
    return 0;
}
