#include "lib/plan/narrowing.h"

#include "lib/request/host_names.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

bool narrowing_is_asked(const struct resources *resources)
{
    return resources->item[RES_EXCLUDENODES].text ||
           list_is_choice(resources->item[RES_FEATURE].text);
}

static int mark_excluded(struct pool *pool, const char *text, const struct inventory *whole,
                         bool *ruled_out, struct errmsg *err)
{
    struct words names = {0};

    if (host_names_parse(pool, text, &names, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        const struct node *node = inventory_host(whole, names.item[i]);

        /* If it is misspelt, the job would get the very node that it should avoid. */
        if (!node)
            return errmsg_set(
                err, STATUS_EXCEEDS,
                "excludenodes: there is no node %.80s; pbsnodes lists those that exist",
                names.item[i]);
        ruled_out[node - whole->nodes] = true;
    }
    return 0;
}

/* Slurm refuses a feature that no node has, even as one of several. */
static int mark_unchosen(struct pool *pool, const char *text, const struct inventory *whole,
                         bool *ruled_out, struct words *choice, struct errmsg *err)
{
    bool *has_one = pool_array(pool, whole->class_count, sizeof *has_one);

    if (!has_one)
        return errmsg_nomem(err);
    if (list_choice(pool, text, choice, err) < 0)
        return -1;
    for (size_t i = 0; i < choice->count; i++) {
        int feature = inventory_feature(whole, choice->item[i]);

        if (feature < 0)
            return errmsg_set(
                err, STATUS_EXCEEDS,
                "feature: no node has the property '%.80s'; pbsnodes lists those that exist",
                choice->item[i]);
        for (size_t c = 0; c < whole->class_count; c++)
            if (class_has_feature(&whole->classes[c], (uint32_t)feature))
                has_one[c] = true;
    }
    for (size_t n = 0; n < whole->node_count; n++)
        if (!has_one[whole->nodes[n].class_index])
            ruled_out[n] = true;
    return 0;
}

/* The facts from which the whole inventory was made, less some nodes. Returns -1 if memory runs
 * out. */
static int facts_without(struct pool *pool, const struct inventory *whole, const bool *ruled_out,
                         struct cluster_facts *facts)
{
    size_t partition_count = whole->partition_count + whole->reservation_count, kept = 0;
    struct node_facts *nodes = pool_array(pool, whole->node_count, sizeof *nodes);
    struct partition *partitions = pool_array(pool, partition_count, sizeof *partitions);
    uint32_t *members = pool_array(pool, partition_count * whole->node_count, sizeof *members);

    if (!nodes || !partitions || !members)
        return -1;
    for (size_t p = 0; p < partition_count; p++) {
        partitions[p] = whole->partitions[p];
        partitions[p].nodes = members + p * whole->node_count;
        partitions[p].node_count = 0;
    }
    for (size_t n = 0; n < whole->node_count; n++) {
        const struct node_class *class = &whole->classes[whole->nodes[n].class_index];

        if (ruled_out[n])
            continue;
        nodes[kept] = class->facts;
        nodes[kept].name = whole->nodes[n].name;
        for (size_t p = 0; p < partition_count; p++)
            if (class->in_partition[p])
                members[p * whole->node_count + partitions[p].node_count++] = (uint32_t)kept;
        kept++;
    }
    *facts = (struct cluster_facts){whole->name, nodes, kept, partitions, partition_count};
    return 0;
}

static struct inventory *inventory_without(const struct inventory *whole, const bool *ruled_out,
                                           struct errmsg *err)
{
    struct inventory *narrow = NULL;
    struct cluster_facts facts;
    struct pool scratch = {0};

    if (facts_without(&scratch, whole, ruled_out, &facts) < 0)
        errmsg_nomem(err);
    else
        narrow = inventory_create(&facts, err);
    pool_release(&scratch);
    if (!narrow)
        return NULL;
    narrow->accounting = whole->accounting;
    narrow->preemption = whole->preemption;
    narrow->max_components = whole->max_components;
    narrow->max_components_cause = whole->max_components_cause;
    return narrow;
}

int narrowing_create(struct pool *pool, const struct resources *resources,
                     const struct inventory *whole, struct narrowing *narrowing, struct errmsg *err)
{
    const char *excluded = resources->item[RES_EXCLUDENODES].text;
    const char *features = resources->item[RES_FEATURE].text;
    bool *ruled_out = pool_array(pool, whole->node_count, sizeof *ruled_out);
    struct words choice = {0};

    *narrowing = (struct narrowing){0};
    if (!ruled_out)
        return errmsg_nomem(err);
    if (excluded) {
        if (mark_excluded(pool, excluded, whole, ruled_out, err) < 0)
            return -1;
        narrowing->avoided = inventory_list_nodes(pool, whole, ruled_out);
        if (!narrowing->avoided)
            return errmsg_nomem(err);
    }
    if (list_is_choice(features)) {
        if (mark_unchosen(pool, features, whole, ruled_out, &choice, err) < 0)
            return -1;
        narrowing->choice = words_join(&choice, pool, "|");
        if (!narrowing->choice)
            return errmsg_nomem(err);
    }
    narrowing->inventory = inventory_without(whole, ruled_out, err);
    return narrowing->inventory ? 0 : -1;
}

int narrowing_apply(struct pool *pool, const struct narrowing *narrowing,
                    struct component *component, struct errmsg *err)
{
    component->avoided = narrowing->avoided;
    if (!narrowing->choice)
        return 0;
    if (component->features)
        component->features = pool_printf(pool, "%s&(%s)", component->features, narrowing->choice);
    else
        component->features = narrowing->choice;
    return component->features ? 0 : errmsg_nomem(err);
}
