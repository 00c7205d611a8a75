#include "lib/plan/counted_parts.h"

#include "lib/plan/constraint.h"

/* The planner counts named hosts by their features, which other nodes may have too. */
static bool keep_to_named_hosts(struct pool *pool, const struct inventory *inventory,
                                const struct counted_job *job, struct waiting_part *part)
{
    bool *named = pool_array(pool, inventory->node_count, sizeof *named);

    if (!named)
        return false;
    for (size_t i = 0; i < job->order_count; i++) {
        const char *host = job->order[i].host;
        const struct node *node = host ? inventory_node(inventory, host) : NULL;

        if (node &&
            constraint_holds(part->constraint, inventory, &inventory->classes[node->class_index])) {
            named[node - inventory->nodes] = true;
            part->named = named;
        }
    }
    return true;
}

size_t counted_parts_split(struct pool *pool, const struct inventory *inventory,
                           const struct counted_job *job, struct waiting_part *parts)
{
    struct counted_feature counts[COUNTED_PARTS_MAX_COUNTS];
    size_t count = constraint_read_counts(pool, job->counts, counts, COUNTED_PARTS_MAX_COUNTS);
    struct waiting_part rest = parts[0];

    /* A record that was too long for its order cannot tell which hosts were named. */
    if (!count || rest.named || !job->order_count)
        return 0;
    rest.constraint = NULL;
    for (size_t i = 0; i < count; i++) {
        if (counts[i].nodes > rest.nodes)
            return 0;
        parts[i] = rest;
        parts[i].nodes = counts[i].nodes;
        parts[i].constraint = counts[i].constraint;
        rest.nodes -= counts[i].nodes;
        if (!keep_to_named_hosts(pool, inventory, job, &parts[i]))
            return 0;
    }
    if (rest.nodes)
        parts[count++] = rest;
    return count;
}
