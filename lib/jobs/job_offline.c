#include "lib/jobs/job_offline.h"

#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_exclusions.h"
#include "lib/request/list.h"
#include "lib/request/shape.h"
#include "lib/slurm/cluster.h"

#include <sys/param.h>

/* Parts are compared in pairs, and a listing does this for each waiting job. */
enum { MAX_COMPARED_PARTS = 32 };

struct search {
    const struct inventory *inventory;
    const struct partition *partition;
    struct shape shape;
    struct words choice;
    bool may_share;        /* several of a part's count may sit on one node */
    bool *suits;           /* for each part, and in that for each class */
    bool *useful, *needed; /* for each class; only those that are down are marked */
    const bool *excluded;  /* for each node; or NULL */
    uint32_t *open_nodes;  /* for each class: how many of its nodes are not excluded */
    struct builder needed_hosts;
};

static int flag_owners_exclusions(const struct job *job, const struct inventory *inventory,
                                  size_t component, const bool **flags, struct errmsg *err)
{
    const struct record *record = job_record(job);
    /* Nothing of ours is in a native job's list. */
    const struct tending native = {.divides_exclusions = true};
    struct exclusions lists = job_exclusions(job->pool, record ? &record->tending : &native,
                                             job->source->records, job->component_count, component);

    if (!lists.owners)
        return errmsg_nomem(err);
    return cluster_flag_hosts(job->pool, inventory, lists.owners, flags, err);
}

int job_excluded_nodes(const struct job *job, const struct inventory *inventory, const bool **flags,
                       struct errmsg *err)
{
    bool *by_all = NULL;

    *flags = NULL;
    for (size_t i = 0; i < job->component_count; i++) {
        const bool *by_this;

        if (flag_owners_exclusions(job, inventory, i, &by_this, err) < 0)
            return -1;
        if (!by_this)
            return 0;
        if (!by_all)
            by_all = pool_array(job->pool, inventory->node_count, sizeof *by_all);
        if (!by_all)
            return errmsg_nomem(err);
        for (size_t node = 0; node < inventory->node_count; node++)
            by_all[node] = by_this[node] && (i == 0 || by_all[node]);
    }
    *flags = by_all;
    return 0;
}

const struct node *part_named_host(const struct inventory *inventory, const struct part *part)
{
    for (size_t i = 0; i < part->words.count; i++) {
        if (inventory_feature(inventory, part->words.item[i]) < 0)
            return inventory_node(inventory, part->words.item[i]);
    }
    return NULL;
}

int feature_choice(struct pool *pool, const struct resources *resources, struct words *choice,
                   struct errmsg *err)
{
    const char *features = resources->item[RES_FEATURE].text;

    *choice = (struct words){0};
    return list_is_choice(features) ? list_choice(pool, features, choice, err) : 0;
}

static bool has_feature(const struct inventory *inventory, const struct node_class *class,
                        const char *name)
{
    int feature = inventory_feature(inventory, name);

    return feature >= 0 && class_has_feature(class, (uint32_t)feature);
}

bool choice_suits_class(const struct inventory *inventory, const struct node_class *class,
                        const struct words *choice)
{
    for (size_t i = 0; i < choice->count; i++) {
        if (has_feature(inventory, class, choice->item[i]))
            return true;
    }
    return choice->count == 0;
}

bool part_suits_class(const struct inventory *inventory, const struct partition *partition,
                      const struct node_class *class, const struct part *part)
{
    if (!class->in_partition[partition - inventory->partitions])
        return false;
    if (class->facts.cpus < part->cpus || class->facts.gpus < part->gpus)
        return false;
    if (partition->counts_memory && class->facts.memory_mb < part->memory >> 20)
        return false;
    for (size_t i = 0; i < part->words.count; i++) {
        if (!has_feature(inventory, class, part->words.item[i]))
            return false;
    }
    return true;
}

static bool *classes_of(const struct search *search, size_t part)
{
    return &search->suits[part * search->inventory->class_count];
}

/* Whether a part can have only nodes of these classes. One that names its host has no classes. */
static bool is_confined(const struct search *search, size_t part, const bool *classes)
{
    const bool *own = classes_of(search, part);
    bool has_any = false;

    for (size_t i = 0; i < search->inventory->class_count; i++) {
        if (own[i] && !classes[i])
            return false;
        has_any = has_any || own[i];
    }
    return has_any;
}

/* Where parts may share a node, CPUs are counted in place of nodes. Either way this asks for no
 * more than the job really needs, so it never blames a node wrongly. */
static bool falls_short(const struct search *search, const bool *classes)
{
    uint64_t wanted = 0, usable = 0;

    for (size_t i = 0; i < search->shape.count; i++) {
        const struct part *part = &search->shape.parts[i];

        if (is_confined(search, i, classes))
            wanted += (uint64_t)part->count * (search->may_share ? part->cpus : 1);
    }
    for (size_t i = 0; i < search->inventory->class_count; i++) {
        const struct node_class *class = &search->inventory->classes[i];

        if (classes[i] && !class->facts.down)
            usable += (uint64_t)search->open_nodes[i] * (search->may_share ? class->facts.cpus : 1);
    }
    return usable < wanted;
}

static void mark(bool *marks, const bool *classes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        marks[i] = marks[i] || classes[i];
}

static void look_at_parts(struct search *search)
{
    const struct inventory *inventory = search->inventory;
    size_t classes = inventory->class_count;

    for (size_t i = 0; i < search->shape.count; i++) {
        const struct part *part = &search->shape.parts[i];
        const struct node *host = part_named_host(inventory, part);

        if (host && inventory->classes[host->class_index].facts.down)
            builder_join(&search->needed_hosts, ",", host->name);
        for (size_t j = 0; !host && j < classes; j++)
            classes_of(search, i)[j] =
                part_suits_class(inventory, search->partition, &inventory->classes[j], part) &&
                choice_suits_class(inventory, &inventory->classes[j], &search->choice);
        mark(search->useful, classes_of(search, i), classes);
    }
    for (size_t i = 0; i < MIN(search->shape.count, MAX_COMPARED_PARTS); i++) {
        if (falls_short(search, classes_of(search, i)))
            mark(search->needed, classes_of(search, i), classes);
    }
}

static bool is_excluded(const struct search *search, const struct node_class *class,
                        uint32_t member)
{
    return search->excluded && search->excluded[class->members[member]];
}

static void count_open_nodes(struct search *search)
{
    for (size_t i = 0; i < search->inventory->class_count; i++) {
        const struct node_class *class = &search->inventory->classes[i];

        search->open_nodes[i] = class->size;
        for (uint32_t member = 0; search->excluded && member < class->size; member++)
            search->open_nodes[i] -= is_excluded(search, class, member);
    }
}

/* Lists each stretch of members between those that are excluded. */
static void list_open_members(const struct search *search, const struct node_class *class,
                              struct builder *hosts)
{
    uint32_t first = 0;

    for (uint32_t end = 0; end <= class->size; end++) {
        if (end < class->size && !is_excluded(search, class, end))
            continue;
        class_list_members(search->inventory, class, first, end - first, hosts);
        first = end + 1;
    }
}

static void list_down(const struct search *search, const bool *classes, struct builder *hosts)
{
    for (size_t i = 0; i < search->inventory->class_count; i++) {
        const struct node_class *class = &search->inventory->classes[i];

        if (classes[i] && class->facts.down)
            list_open_members(search, class, hosts);
    }
}

static bool any_down(const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->class_count; i++) {
        if (inventory->classes[i].facts.down)
            return true;
    }
    return false;
}

/* The plan tells whether parts share nodes, as that also depends on the queue. */
static bool may_share(const struct record *record, const struct shape *shape)
{
    uint64_t planned = 0, asked = 0;

    for (size_t i = 0; i < record->extent_count; i++) {
        if (record->extents[i].floating)
            return true;
        planned += record->extents[i].units;
    }
    for (size_t i = 0; i < shape->count; i++)
        asked += shape->parts[i].count;
    return planned < asked;
}

static bool begin_search(const struct job *job, const struct inventory *inventory,
                         struct search *search)
{
    const struct record *record = any_down(inventory) ? job_record(job) : NULL;
    struct errmsg ignored;

    *search = (struct search){.inventory = inventory,
                              .partition = inventory_partition(inventory, job->partition)};
    /* The database keeps no exclusions. */
    if (!record || !search->partition || job->from_database)
        return false;
    if (shape_from_resources(job->pool, &record->resources, &search->shape, &ignored) < 0)
        return false;
    if (feature_choice(job->pool, &record->resources, &search->choice, &ignored) < 0)
        return false;
    if (job_excluded_nodes(job, inventory, &search->excluded, &ignored) < 0)
        return false;
    search->may_share = may_share(record, &search->shape);
    search->suits = pool_array(job->pool, search->shape.count, inventory->class_count);
    search->useful = pool_array(job->pool, 1, inventory->class_count);
    search->needed = pool_array(job->pool, 1, inventory->class_count);
    search->open_nodes = pool_array(job->pool, inventory->class_count, sizeof *search->open_nodes);
    return search->suits && search->useful && search->needed && search->open_nodes;
}

struct offline_nodes job_offline_nodes(const struct job *job, const struct inventory *inventory)
{
    struct offline_nodes found = {.needed = true};
    struct builder *hosts;
    struct search search;

    if (!begin_search(job, inventory, &search))
        return (struct offline_nodes){0};
    count_open_nodes(&search);
    look_at_parts(&search);
    hosts = &search.needed_hosts;
    list_down(&search, search.needed, hosts);
    /* No part is short by itself, but all of them together may be. */
    if (!hosts->length) {
        found.needed = falls_short(&search, search.useful);
        list_down(&search, search.useful, hosts);
    }
    found.hosts = builder_finish(hosts, job->pool);
    return found.hosts && *found.hosts ? found : (struct offline_nodes){0};
}
