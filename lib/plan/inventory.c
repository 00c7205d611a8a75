/* inventory.c: sorts nodes into classes once, so that planning a job costs a step for each class
 * and not for each node. */
#include "lib/plan/inventory.h"

#include "lib/util/text.h"
#include "lib/util/words.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    RUN_MAX_NODES = 10000, /* Slurm refuses a range of more than 65,536 */
    RUN_MAX_DIGITS = 9,
};

/* A node, with all that decides its class. */
struct key {
    struct node_facts facts;
    bool *in_partition;
    size_t partition_count;
    uint32_t index;
};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_kind(const struct key *a, const struct key *b)
{
    const int order[] = {
        COMPARE(a->facts.down, b->facts.down),
        COMPARE(a->facts.reserved, b->facts.reserved),
        COMPARE(a->facts.cpus, b->facts.cpus),
        COMPARE(a->facts.threads, b->facts.threads),
        COMPARE(a->facts.slot_is_core, b->facts.slot_is_core),
        COMPARE(a->facts.gpus, b->facts.gpus),
        COMPARE(a->facts.memory_mb, b->facts.memory_mb),
        memcmp(a->in_partition, b->in_partition, a->partition_count),
    };

    for (size_t i = 0; i < ARRAY_SIZE(order); i++)
        if (order[i])
            return order[i];
    return strcmp(a->facts.features, b->facts.features);
}

static int compare_keys(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    int order = compare_kind(a, b);

    return order ? order : COMPARE(a->index, b->index);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_nodes(const void *a, const void *b)
{
    return strcmp((*(const struct node *const *)a)->name, (*(const struct node *const *)b)->name);
}

static int compare_indexes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static struct key *sorted_keys(struct pool *scratch, const struct cluster_facts *facts)
{
    struct key *keys = pool_array(scratch, facts->node_count, sizeof *keys);
    bool *member = pool_array(scratch, facts->node_count, facts->partition_count);

    if (!keys || !member)
        return NULL;
    for (size_t i = 0; i < facts->node_count; i++) {
        keys[i] = (struct key){facts->nodes[i], member + i * facts->partition_count,
                               facts->partition_count, (uint32_t)i};
        if (!keys[i].facts.threads)
            keys[i].facts.threads = 1;
        if (!keys[i].facts.features)
            keys[i].facts.features = "";
    }
    for (size_t p = 0; p < facts->partition_count; p++)
        for (size_t i = 0; i < facts->partitions[p].node_count; i++)
            keys[facts->partitions[p].nodes[i]].in_partition[p] = true;
    qsort(keys, facts->node_count, sizeof *keys, compare_keys);
    return keys;
}

static int name_node(struct inventory *inventory, struct node *node, const char *name)
{
    size_t length = strlen(name), prefix = length;

    node->name = pool_strdup(&inventory->pool, name);
    while (prefix && isdigit((unsigned char)name[prefix - 1]))
        prefix--;
    /* A number that long may not fit, so the name counts as having none. */
    if (length - prefix > RUN_MAX_DIGITS)
        prefix = length;
    node->prefix_length = (uint32_t)prefix;
    node->number = (uint32_t)strtoul(name + node->prefix_length, NULL, 10);
    node->run_left = 1;
    return node->name ? 0 : -1;
}

/* Names of one length only: a range pads every number like its first. */
static bool continues_run(const struct node *a, const struct node *b)
{
    return a->name[a->prefix_length] && a->prefix_length == b->prefix_length &&
           b->number == a->number + 1 && strlen(a->name) == strlen(b->name) &&
           strncmp(a->name, b->name, a->prefix_length) == 0;
}

static int add_class(struct inventory *inventory, const struct key *keys, uint32_t size)
{
    struct node_class *class = &inventory->classes[inventory->class_count];
    uint32_t *members = pool_array(&inventory->pool, size, sizeof *members);
    bool *in_partition = pool_array(&inventory->pool, keys->partition_count, sizeof *in_partition);

    if (!members || !in_partition)
        return -1;
    memcpy(in_partition, keys->in_partition, keys->partition_count);
    for (uint32_t i = 0; i < size; i++)
        members[i] = keys[i].index;
    /* Backwards, as a node's run is one longer than that of the node after it. */
    for (uint32_t i = size; i--;) {
        struct node *node = &inventory->nodes[members[i]];
        const struct node *next = i + 1 < size ? &inventory->nodes[members[i + 1]] : NULL;

        if (name_node(inventory, node, keys[i].facts.name) < 0)
            return -1;
        node->class_index = (uint32_t)inventory->class_count;
        if (next && next->run_left < RUN_MAX_NODES && continues_run(node, next))
            node->run_left += next->run_left;
        inventory->by_name[members[i]] = node;
    }
    *class = (struct node_class){
        .facts = keys->facts, .members = members, .size = size, .in_partition = in_partition};
    class->facts.name = inventory->nodes[members[0]].name;
    class->facts.features = pool_strdup(&inventory->pool, keys->facts.features);
    inventory->class_count++;
    return class->facts.features ? 0 : -1;
}

static int add_classes(struct inventory *inventory, const struct key *keys)
{
    size_t count = 0;

    for (size_t i = 0; i < inventory->node_count; i++)
        if (i == 0 || compare_kind(&keys[i - 1], &keys[i]) != 0)
            count++;
    inventory->classes = pool_array(&inventory->pool, count, sizeof *inventory->classes);
    if (!inventory->classes)
        return -1;
    for (size_t first = 0, end = 0; first < inventory->node_count; first = end) {
        while (end < inventory->node_count && compare_kind(&keys[first], &keys[end]) == 0)
            end++;
        if (add_class(inventory, keys + first, (uint32_t)(end - first)) < 0)
            return -1;
    }
    return 0;
}

/* Adds the features of each class to all, class by class. */
static int list_features(struct inventory *inventory, struct pool *scratch, struct words *all)
{
    for (size_t c = 0; c < inventory->class_count; c++) {
        struct node_class *class = &inventory->classes[c];
        char *rest = pool_strdup(scratch, class->facts.features), *name;

        if (!rest)
            return -1;
        while ((name = strsep(&rest, ","))) {
            if (!*name)
                continue;
            if (words_add(all, scratch, name) < 0)
                return -1;
            class->feature_count++;
        }
    }
    return 0;
}

static int add_features(struct inventory *inventory, struct pool *scratch)
{
    struct words all = {0};
    const char **names;
    uint32_t *indexes;

    if (list_features(inventory, scratch, &all) < 0)
        return -1;
    names = inventory->features = pool_array(&inventory->pool, all.count, sizeof *names);
    indexes = pool_array(&inventory->pool, all.count, sizeof *indexes);
    if (!names || !indexes)
        return -1;
    for (size_t i = 0; i < all.count; i++)
        names[i] = all.item[i];
    qsort(names, all.count, sizeof *names, compare_strings);
    /* Keeps one copy of each name, at the front of the same array. */
    for (size_t i = 0; i < all.count; i++) {
        if (i > 0 && strcmp(names[i], names[inventory->feature_count - 1]) == 0)
            continue;
        names[inventory->feature_count] = pool_strdup(&inventory->pool, names[i]);
        if (!names[inventory->feature_count])
            return -1;
        inventory->feature_count++;
    }
    for (size_t i = 0; i < all.count; i++)
        indexes[i] = (uint32_t)inventory_feature(inventory, all.item[i]);
    for (size_t c = 0; c < inventory->class_count; c++) {
        qsort(indexes, inventory->classes[c].feature_count, sizeof *indexes, compare_indexes);
        inventory->classes[c].features = indexes;
        indexes += inventory->classes[c].feature_count;
    }
    return 0;
}

static int add_partition(struct inventory *inventory, const struct partition *given)
{
    struct partition *copy =
        &inventory->partitions[inventory->partition_count + inventory->reservation_count];
    const char **texts[] = {&copy->name, &copy->qos, &copy->terms.users, &copy->terms.groups,
                            &copy->terms.accounts};

    *copy = *given;
    copy->nodes = NULL;
    if (given->is_reservation)
        inventory->reservation_count++;
    else
        inventory->partition_count++;
    for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
        if (pool_keep(&inventory->pool, texts[i]) < 0)
            return -1;
    }
    return 0;
}

static int fill(struct inventory *inventory, struct pool *scratch,
                const struct cluster_facts *facts)
{
    const struct key *keys = sorted_keys(scratch, facts);
    struct pool *pool = &inventory->pool;

    inventory->name = pool_strdup(pool, facts->name);
    inventory->node_count = facts->node_count;
    inventory->nodes = pool_array(pool, facts->node_count, sizeof *inventory->nodes);
    inventory->by_name = pool_array(pool, facts->node_count, sizeof(struct node *));
    inventory->partitions = pool_array(pool, facts->partition_count, sizeof *inventory->partitions);
    if (!keys || !inventory->name || !inventory->nodes || !inventory->by_name ||
        !inventory->partitions)
        return -1;
    if (add_classes(inventory, keys) < 0 || add_features(inventory, scratch) < 0)
        return -1;
    qsort(inventory->by_name, inventory->node_count, sizeof(struct node *), compare_nodes);
    for (size_t p = 0; p < facts->partition_count; p++)
        if (add_partition(inventory, &facts->partitions[p]) < 0)
            return -1;
    return 0;
}

struct inventory *inventory_create(const struct cluster_facts *facts, struct errmsg *err)
{
    struct inventory *inventory = calloc(1, sizeof *inventory);
    struct pool scratch = {0};

    if (!inventory || fill(inventory, &scratch, facts) < 0) {
        errmsg_nomem(err);
        inventory_destroy(inventory);
        inventory = NULL;
    }
    pool_release(&scratch);
    return inventory;
}

void inventory_destroy(struct inventory *inventory)
{
    if (inventory)
        pool_release(&inventory->pool);
    free(inventory);
}

const struct partition *inventory_partition(const struct inventory *inventory, const char *name)
{
    for (size_t p = 0; p < inventory->partition_count; p++) {
        const struct partition *partition = &inventory->partitions[p];

        if (text_equal(partition->name, name) || (!name && partition->is_default))
            return partition;
    }
    return NULL;
}

const struct partition *inventory_reservation(const struct inventory *inventory, const char *name)
{
    const struct partition *reservations = inventory->partitions + inventory->partition_count;

    for (size_t r = 0; r < inventory->reservation_count; r++)
        if (text_equal(reservations[r].name, name))
            return &reservations[r];
    return NULL;
}

bool reservation_confines(const struct partition *reservation)
{
    return reservation && !reservation->terms.any_nodes;
}

const struct node *inventory_node(const struct inventory *inventory, const char *name)
{
    const struct node *key = &(struct node){.name = name};
    const struct node **found = bsearch(&key, inventory->by_name, inventory->node_count,
                                        sizeof(struct node *), compare_nodes);

    return found ? *found : NULL;
}

/* Torque sites name nodes with their domain more often than Slurm sites do. */
const struct node *inventory_host(const struct inventory *inventory, const char *name)
{
    const struct node *node = inventory_node(inventory, name);
    char label[256];

    if (node || !strchr(name, '.'))
        return node;
    snprintf(label, sizeof label, "%.*s", (int)strcspn(name, "."), name);
    return inventory_node(inventory, label);
}

int inventory_feature(const struct inventory *inventory, const char *name)
{
    const char **found =
        bsearch(&name, inventory->features, inventory->feature_count, sizeof name, compare_strings);

    return found ? (int)(found - inventory->features) : -1;
}

bool class_is_in(const struct inventory *inventory, const struct node_class *class,
                 const struct partition *partition)
{
    return class->in_partition[partition - inventory->partitions];
}

uint32_t class_usable_cpus(const struct node_class *class, const struct partition *partition)
{
    uint32_t limit = partition->max_cpus_per_node;

    if (!limit || limit >= class->facts.cpus)
        return class->facts.cpus;
    /* Slurm hands out whole cores, and none that would pass the limit. */
    return limit - limit % class->facts.threads;
}

uint32_t class_usable_slots(const struct node_class *class, const struct partition *partition)
{
    uint32_t cpus = class_usable_cpus(class, partition);

    return class->facts.slot_is_core ? cpus / class->facts.threads : cpus;
}

uint64_t class_usable_memory(const struct node_class *class, const struct partition *partition)
{
    struct memory_rule limit = partition->max_memory;

    if (limit.mb && !limit.per_cpu)
        return MIN(limit.mb, class->facts.memory_mb);
    return class->facts.memory_mb;
}

uint64_t class_charged_cpus(const struct node_class *class, uint64_t slots)
{
    if (class->facts.slot_is_core)
        return slots * class->facts.threads;
    /* Whole cores, though a node that keeps CPUs for itself may have an odd one left. */
    return MIN(roundup(slots, class->facts.threads), MAX(slots, class->facts.cpus));
}

bool class_has_feature(const struct node_class *class, uint32_t feature)
{
    return bsearch(&feature, class->features, class->feature_count, sizeof feature,
                   compare_indexes);
}

/* Slurm's own host lists take a step for each node; this takes one for each run. */
void class_list_members(const struct inventory *inventory, const struct node_class *class,
                        uint32_t first, uint32_t count, struct builder *list)
{
    while (count) {
        const struct node *node = &inventory->nodes[class->members[first]];
        uint32_t run = MIN(node->run_left, count);
        const struct node *last = &inventory->nodes[class->members[first + run - 1]];

        if (run == 1)
            builder_join(list, ",", node->name);
        else
            builder_printf(list, "%s%.*s[%s-%s]", list->length ? "," : "", (int)node->prefix_length,
                           node->name, node->name + node->prefix_length,
                           last->name + last->prefix_length);
        first += run;
        count -= run;
    }
}

char *inventory_list_nodes(struct pool *pool, const struct inventory *inventory, const bool *flags)
{
    struct builder list = {0};

    for (size_t c = 0; c < inventory->class_count; c++) {
        const struct node_class *class = &inventory->classes[c];
        uint32_t first = 0;

        for (uint32_t end = 0; end <= class->size; end++) {
            if (end < class->size && (!flags || flags[class->members[end]]))
                continue;
            class_list_members(inventory, class, first, end - first, &list);
            first = end + 1;
        }
    }
    return builder_finish(&list, pool);
}
