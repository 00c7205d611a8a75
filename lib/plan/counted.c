/* counted.c: Slurm's -C '[a*1&b*2]' puts unlike nodes in one job. Its counts are minimums, and it
 * fills them greedily. So it is exact only if every node gets the same, and either no node can
 * serve two counts, or there is one count and then nodes of any kind. */
#include "lib/plan/planner.h"

#include "lib/util/text.h"

enum { CONSTRAINT_MAX_TEXT = 1024 }; /* Slurm's limit */

/* A label is a group's need with no host: hosts are counted by the features that all of them have.
 */
static int make_label(const struct planner *planner, const struct group *group, struct need *label)
{
    const struct inventory *inventory = planner->inventory;
    const struct node_class *class;

    *label = group->need;
    label->host = NULL;
    if (!group->need.host)
        return 0;
    class = &inventory->classes[group->need.host->class_index];
    label->feature_count = 0;
    label->features = pool_array(planner->pool, class->feature_count, sizeof *label->features);
    if (!label->features)
        return errmsg_nomem(planner->err);
    for (size_t f = 0; f < class->feature_count; f++) {
        bool common = text_is_name(inventory->features[class->features[f]]);

        for (size_t h = 0; common && h < group->hosts.count; h++)
            common = class_has_feature(
                &inventory->classes[inventory_node(inventory, group->hosts.item[h])->class_index],
                class->features[f]);
        if (common)
            label->features[label->feature_count++] = class->features[f];
    }
    return 0;
}

static bool same_size(const struct need *a, const struct need *b)
{
    struct need bare_a = {.part = a->part, .features = a->features},
                bare_b = {.part = b->part, .features = b->features};

    return needs_alike(&bare_a, &bare_b);
}

static bool is_exact(const struct planner *planner, const struct need *labels)
{
    for (size_t g = 1; g < planner->group_count; g++)
        if (!same_size(&labels[0], &labels[g]))
            return false;
    if (planner->group_count == 2 && labels[0].feature_count && !labels[1].feature_count)
        return !planner->need_of_node;
    for (size_t g = 0; g < planner->group_count; g++)
        if (!labels[g].feature_count)
            return false;
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        size_t serves = 0;

        for (size_t g = 0; g < planner->group_count; g++)
            serves += fit_pieces(planner, &labels[g], &planner->inventory->classes[c], 1);
        if (serves > 1)
            return false;
    }
    return true;
}

static char *list_candidates(const struct planner *planner, const struct need *label)
{
    struct builder list = {0};

    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (fit_pieces(planner, label, class, 1))
            class_list_members(planner->inventory, class, 0, class->size, &list);
    }
    return builder_finish(&list, planner->pool);
}

/* A node cannot ask Slurm which count it filled, so each span says which nodes can be its own. The
 * last takes what is left. */
static int write_order(struct planner *planner, const struct need *labels)
{
    const char *among[PLAN_MAX_COMPONENTS] = {NULL};

    for (size_t i = 0; i < planner->order_count; i++) {
        struct span *span = &planner->order[i];
        uint32_t group = span->component;

        span->component = 0;
        if (span->host || !labels[group].feature_count)
            continue;
        span->features = need_constraint(planner, &labels[group]);
        if (!span->features)
            return errmsg_nomem(planner->err);
        if (i + 1 == planner->order_count)
            continue;
        if (!among[group])
            among[group] = list_candidates(planner, &labels[group]);
        if (!among[group])
            return errmsg_nomem(planner->err);
        span->among = among[group];
    }
    return 0;
}

/* Slurm fills the counts with other nodes than those that -w names. So named hosts are had by
 * excluding all the others that could fill their count. */
static void exclude_unnamed(const struct planner *planner, const struct need *label,
                            struct builder *list)
{
    for (size_t c = 0; c < planner->inventory->class_count; c++) {
        const struct node_class *class = &planner->inventory->classes[c];

        if (!fit_features(planner, label, class))
            continue;
        /* Each turn lists the members up to the next named one. */
        for (uint32_t first = 0, end = 0; first < class->size; first = end + 1) {
            end = first;
            while (end < class->size && !planner->need_of_node[class->members[end]])
                end++;
            class_list_members(planner->inventory, class, first, end - first, list);
        }
    }
}

static void add_count(struct builder *counts, const char *features, const struct need *label)
{
    const char *before = counts->length ? "&" : "[";

    if (label->feature_count > 1)
        builder_printf(counts, "%s(%s)*%u", before, features, label->part.count);
    else if (label->feature_count == 1)
        builder_printf(counts, "%s%s*%u", before, features, label->part.count);
}

static int write_component(const struct planner *planner, const struct need *labels,
                           struct component *component)
{
    struct builder counts = {0}, excluded = {0};

    component->extent.units = 0;
    for (size_t g = 0; g < planner->group_count; g++) {
        const char *features = need_constraint(planner, &labels[g]);

        if (features)
            add_count(&counts, features, &labels[g]);
        else
            counts.failed = true;
        if (planner->groups[g].need.host)
            exclude_unnamed(planner, &labels[g], &excluded);
        component->extent.units += labels[g].part.count;
    }
    builder_add(&counts, "]", 1);
    if (counts.length > CONSTRAINT_MAX_TEXT) {
        builder_discard(&counts);
        builder_discard(&excluded);
        return 0;
    }
    component->features = builder_finish(&counts, planner->pool);
    component->excluded = builder_finish(&excluded, planner->pool);
    component->batch_features = need_constraint(planner, &labels[0]);
    if (!component->features || !component->excluded || !component->batch_features)
        return errmsg_nomem(planner->err);
    return 1;
}

int counted_create(struct planner *planner, struct component *component)
{
    struct need *labels = pool_array(planner->pool, planner->group_count, sizeof *labels);
    int result;

    if (!labels)
        return errmsg_nomem(planner->err);
    for (size_t g = 0; g < planner->group_count; g++)
        if (make_label(planner, &planner->groups[g], &labels[g]) < 0)
            return -1;
    if (!is_exact(planner, labels))
        return 0;
    result = write_component(planner, labels, component);
    if (result == 1 && write_order(planner, labels) < 0)
        return -1;
    return result;
}
