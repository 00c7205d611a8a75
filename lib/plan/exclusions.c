/* exclusions.c: Slurm places components greedily, in no fixed order, and never takes a choice back.
 * A group is safe if it keeps enough nodes whatever the others take. One that is not is pinned: its
 * matched nodes are excluded from the others. That narrows their choice, so we go on until all are
 * safe. The matching holds throughout, so this ends, at worst with every group pinned. */
#include "lib/plan/planner.h"

#include <sys/param.h>

struct outlook {
    int64_t open;  /* nodes that a group may take and that nobody has pinned */
    int64_t taken; /* the most of those that the others can take */
};

static struct outlook look_ahead(struct planner *planner, const uint32_t *open,
                                 const struct group *group)
{
    int64_t shared_with[PLAN_MAX_COMPONENTS] = {0}, shared = 0;
    struct outlook outlook = {0};

    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        bool contested = false;

        if (!group->allowed[c] || !open[c])
            continue;
        for (size_t g = 0; g < planner->group_count; g++) {
            if (&planner->groups[g] != group && planner->groups[g].allowed[c]) {
                shared_with[g] += open[c];
                contested = true;
            }
        }
        outlook.open += open[c];
        if (contested)
            shared += open[c];
    }
    for (size_t g = 0; g < planner->group_count; g++)
        outlook.taken += MIN(shared_with[g], planner->groups[g].need.part.count);
    outlook.taken = MIN(outlook.taken, shared);
    planner->steps_left -= (long)(planner->group_count * planner->inventory->class_count);
    return outlook;
}

static int64_t slack_of(const struct planner *planner, const uint32_t *open,
                        const struct group *group)
{
    int64_t slack = group->pinned ? 0 : -(int64_t)group->need.part.count;

    for (size_t c = 0; c < planner->inventory->class_count; c++)
        if (group->allowed[c])
            slack += open[c];
    return slack;
}

/* The rest of a class stands in for a pinned node that fails later. So another group that has no
 * match there leaves all of the class alone, unless that costs it most of its own choice. */
static void pin(struct planner *planner, uint32_t *open, struct group *group)
{
    size_t classes = planner->inventory->class_count;

    group->pinned = true;
    for (size_t c = 0; c < classes; c++)
        open[c] -= group->matched[c];
    for (struct group *other = planner->groups; other < planner->groups + planner->group_count;
         other++) {
        int64_t slack = slack_of(planner, open, other);

        for (size_t c = 0; c < classes; c++) {
            if (group->matched[c] && other->allowed[c] && !other->matched[c] &&
                (open[c] <= 1 || 2 * (int64_t)open[c] <= slack)) {
                other->allowed[c] = false;
                other->banned[c] = true;
                slack -= open[c];
            }
        }
    }
    planner->steps_left -= (long)(planner->group_count * classes);
}

/* Nodes that are down count only as far as the matching needs them. One that comes back adds a
 * node to a group's choice and at most that one to what others take, so it makes none unsafe. */
static uint32_t *count_open(const struct planner *planner)
{
    uint32_t *open = pool_array(planner->pool, planner->inventory->class_count, sizeof *open);

    for (size_t c = 0; open && c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (!fit_is_down(planner, class))
            open[c] = class->size - planner->named[c];
        else
            for (size_t g = 0; g < planner->group_count; g++)
                open[c] += planner->groups[g].matched[c];
    }
    return open;
}

int exclusions_decide(struct planner *planner)
{
    uint32_t *open = count_open(planner);

    if (!open)
        return errmsg_nomem(planner->err);
    for (bool changed = planner->group_count > 1; changed;) {
        changed = false;
        for (struct group *group = planner->groups; group < planner->groups + planner->group_count;
             group++) {
            struct outlook outlook;
            int64_t slack;

            if (group->pinned || group->need.host)
                continue;
            if (planner->steps_left <= 0) {
                group->pinned = true;
                changed = true;
                continue;
            }
            outlook = look_ahead(planner, open, group);
            slack = outlook.open - outlook.taken - group->need.part.count;
            if (slack < 0) {
                pin(planner, open, group);
                changed = true;
            }
        }
    }
    return 0;
}

/* The position in a class after count more members that no need names. */
static uint32_t advance(const struct planner *planner, size_t c, uint32_t at, uint32_t count)
{
    if (!planner->named[c])
        return at + count;
    for (; count; at++)
        if (!planner->need_of_node[planner->inventory->classes[c].members[at]])
            count--;
    return at;
}

/* Pinned groups take the members of a class in turn. */
static void list_pinned(const struct planner *planner, const struct group *group, size_t c,
                        struct builder *list)
{
    uint32_t at = 0;

    for (const struct group *other = planner->groups;
         other < planner->groups + planner->group_count; other++) {
        uint32_t end = other->pinned ? advance(planner, c, at, other->matched[c]) : at;

        if (other != group)
            class_list_members(planner->inventory, &planner->inventory->classes[c], at, end - at,
                               list);
        at = end;
    }
}

char *exclusions_list(const struct planner *planner, const struct group *group)
{
    const struct inventory *inventory = planner->inventory;
    struct builder list = {0};

    for (size_t c = 0; !group->need.host && c < inventory->class_count; c++) {
        if (group->banned[c])
            class_list_members(inventory, &inventory->classes[c], 0, inventory->classes[c].size,
                               &list);
        else if (group->allowed[c])
            list_pinned(planner, group, c, &list);
    }
    /* Slurm does this itself only for hosts that the client named. */
    for (size_t i = 0; !group->need.host && i < planner->need_count; i++) {
        const struct node *host = planner->needs[i].host;

        if (host && group->allowed[host->class_index])
            builder_join(&list, ",", host->name);
    }
    return builder_finish(&list, planner->pool);
}
