/* layout.c: Slurm lists a job's nodes by component and then by name. The record says what each node
 * must have and in which order the user wrote them. */
#include "lib/slurm/layout.h"

#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The allocation's nodes, which move into the layout one by one. */
struct sorter {
    struct pool *pool;
    struct errmsg *err;
    struct layout_node *given;
    size_t count;
    struct layout_node **by_name;
    bool *placed;
    struct layout *layout;
};

#define mismatch(err, format, ...)                                                                 \
    errmsg_set(err, STATUS_FAILED,                                                                 \
               "the job did not get what it asked for: " format                                    \
               "; if it was changed with scontrol, submit it again instead",                       \
               __VA_ARGS__)

/* Reads counts such as "4(x2),2", one at a time. */
struct counts {
    const char *at;
    unsigned long value, left;
};

static uint32_t next_count(struct counts *counts)
{
    char *end;

    if (!counts->left && counts->at && strspn(counts->at, TEXT_DIGITS)) {
        counts->value = strtoul(counts->at, &end, 10);
        counts->left = text_after(end, "(x") ? strtoul(end + 2, &end, 10) : 1;
        counts->at = end + strspn(end, "),");
    }
    if (!counts->left || counts->value > SHAPE_MAX_SLOTS)
        return 0;
    counts->left--;
    return (uint32_t)counts->value;
}

static int size_node(const struct extent *extent, uint64_t units, uint32_t cpus,
                     struct layout_node *node, struct errmsg *err)
{
    /* A native job was promised no shape, and Slurm's task counts do not always fit its CPUs. */
    if (!extent->units)
        units = MAX(MIN(units, cpus / extent->cpus), 1);
    else if (!units || units * extent->cpus > cpus)
        return mismatch(err, "%s has %u CPUs for it, not %llu", node->host, cpus,
                        (unsigned long long)MAX(units, 1) * extent->cpus);
    node->cpus = (uint32_t)units * extent->cpus;
    node->ranks = (uint32_t)MIN(units * extent->ranks, SHAPE_MAX_SLOTS + 1);
    node->gpus = (uint32_t)MIN(units * extent->gpus, SHAPE_MAX_CPUS);
    node->threads = extent->threads;
    return 0;
}

static int add_component(struct sorter *sorter, const struct extent *extent,
                         const struct allocation *given, const struct words *hosts,
                         uint32_t component)
{
    struct counts cpus = {.at = given->cpus}, tasks = {.at = given->tasks};
    uint64_t total = 0;

    for (size_t i = 0; i < hosts->count; i++) {
        struct layout_node *node = &sorter->given[sorter->count];
        uint32_t units = extent->floating ? next_count(&tasks) : 1;

        *node = (struct layout_node){.host = hosts->item[i], .component = component};
        if (size_node(extent, units, next_count(&cpus), node, sorter->err) < 0)
            return -1;
        sorter->by_name[sorter->count++] = node;
        total += units;
    }
    if (extent->units && total != extent->units)
        return mismatch(sorter->err, "part %u has %llu %s, not %u", component + 1,
                        (unsigned long long)total, extent->floating ? "tasks" : "nodes",
                        extent->units);
    return 0;
}

static int compare_hosts(const void *a, const void *b)
{
    return strcmp((*(struct layout_node *const *)a)->host, (*(struct layout_node *const *)b)->host);
}

static int read_allocation(struct sorter *sorter, const struct record *record,
                           const struct allocation *given)
{
    struct words *hosts = pool_array(sorter->pool, record->extent_count, sizeof *hosts);
    size_t total = 0;

    if (!hosts)
        return errmsg_nomem(sorter->err);
    for (size_t g = 0; g < record->extent_count; g++) {
        if (hostlist_expand(sorter->pool, given[g].hosts ? given[g].hosts : "", &hosts[g],
                            sorter->err) < 0)
            return errmsg_prefix(sorter->err, "the job's nodes");
        total += hosts[g].count;
        if (total > HOSTLIST_MAX_HOSTS)
            return mismatch(sorter->err, "it has over %d nodes", HOSTLIST_MAX_HOSTS);
    }
    sorter->given = pool_array(sorter->pool, total, sizeof *sorter->given);
    sorter->by_name = pool_array(sorter->pool, total, sizeof(struct layout_node *));
    sorter->placed = pool_array(sorter->pool, total, sizeof *sorter->placed);
    sorter->layout->nodes = pool_array(sorter->pool, total, sizeof *sorter->given);
    if (!sorter->given || !sorter->by_name || !sorter->placed || !sorter->layout->nodes)
        return errmsg_nomem(sorter->err);
    for (uint32_t g = 0; g < record->extent_count; g++)
        if (add_component(sorter, &record->extents[g], &given[g], &hosts[g], g) < 0)
            return -1;
    qsort(sorter->by_name, sorter->count, sizeof(struct layout_node *), compare_hosts);
    return 0;
}

/* The position of a host in the allocation, or -1. */
static long find_given(const struct sorter *sorter, const char *host)
{
    const struct layout_node *key = &(struct layout_node){.host = host};
    struct layout_node **found;

    if (!host)
        return -1;
    found =
        bsearch(&key, sorter->by_name, sorter->count, sizeof(struct layout_node *), compare_hosts);
    return found ? *found - sorter->given : -1;
}

static void place(struct sorter *sorter, size_t at)
{
    sorter->placed[at] = true;
    sorter->layout->ranks += sorter->given[at].ranks;
    sorter->layout->nodes[sorter->layout->count++] = sorter->given[at];
}

/* Marks the nodes of the allocation that a host list holds. */
static bool *mark_among(struct sorter *sorter, const char *among)
{
    bool *marks = pool_array(sorter->pool, sorter->count, sizeof *marks);
    struct pool scratch = {0};
    struct words hosts = {0};

    if (!marks)
        errmsg_nomem(sorter->err);
    else if (hostlist_expand(&scratch, among, &hosts, sorter->err) < 0)
        marks = NULL;
    for (size_t i = 0; marks && i < hosts.count; i++) {
        long at = find_given(sorter, hosts.item[i]);

        if (at >= 0)
            marks[at] = true;
    }
    pool_release(&scratch);
    return marks;
}

/* Places the node if it is free for the span. named and among say of each node whether the record
 * names it, and whether the span may have it; among is NULL if any will do. */
static bool try_place(struct sorter *sorter, const struct span *span, const bool *named,
                      const bool *among, size_t at)
{
    if (sorter->placed[at] || named[at] || sorter->given[at].component != span->component)
        return false;
    if (among && !among[at])
        return false;
    place(sorter, at);
    return true;
}

/* lead is the position of the node to try first, or -1. */
static int place_span(struct sorter *sorter, const struct span *span, const bool *named, long lead)
{
    const bool *among = NULL;
    uint32_t left = span->nodes;

    if (span->among) {
        among = mark_among(sorter, span->among);
        if (!among)
            return -1;
    }
    if (left && lead >= 0 && try_place(sorter, span, named, among, (size_t)lead))
        left--;
    for (size_t at = 0; left && at < sorter->count; at++)
        if (try_place(sorter, span, named, among, at))
            left--;
    return left ? mismatch(sorter->err, "it lacks %u of the nodes of one part", left) : 0;
}

static int place_in_order(struct sorter *sorter, const struct record *record, long lead)
{
    bool *named = pool_array(sorter->pool, sorter->count, sizeof *named);

    if (!named)
        return errmsg_nomem(sorter->err);
    for (size_t i = 0; i < record->order_count; i++) {
        const char *host = record->order[i].host;
        long at = find_given(sorter, host);

        if (host && (at < 0 || named[at]))
            return mismatch(sorter->err, "host %.80s is not among its nodes", host);
        if (host)
            named[at] = true;
    }
    for (size_t i = 0; i < record->order_count; i++) {
        if (record->order[i].host)
            place(sorter, (size_t)find_given(sorter, record->order[i].host));
        else if (place_span(sorter, &record->order[i], named, i == 0 ? lead : -1) < 0)
            return -1;
    }
    return 0;
}

static int check_size(const struct layout *layout, struct errmsg *err)
{
    if (!layout->count || layout->ranks > SHAPE_MAX_SLOTS)
        return errmsg_set(err, STATUS_FAILED, "the job has no nodes, or over the limit of %d slots",
                          SHAPE_MAX_SLOTS);
    return 0;
}

int layout_create(struct pool *pool, const struct record *record, const struct allocation *given,
                  size_t count, const char *first_host, struct layout *layout, struct errmsg *err)
{
    struct sorter sorter = {.pool = pool, .err = err, .layout = layout};
    long lead;

    *layout = (struct layout){.components = count};
    if (count != record->extent_count)
        return mismatch(err, "it has %zu parts, not %zu", count, record->extent_count);
    if (read_allocation(&sorter, record, given) < 0)
        return -1;
    lead = find_given(&sorter, first_host);
    if (record->order_count && place_in_order(&sorter, record, lead) < 0)
        return -1;
    if (!record->order_count && lead >= 0 && sorter.given[lead].component == 0)
        place(&sorter, (size_t)lead);
    for (size_t at = 0; at < sorter.count; at++)
        if (!sorter.placed[at])
            place(&sorter, at);
    if (check_size(layout, err) < 0)
        return -1;
    if (first_host && strcmp(first_host, layout->nodes[0].host) != 0)
        return mismatch(err, "it starts on %.80s, not on %s", first_host, layout->nodes[0].host);
    return 0;
}

static bool same_size(const struct layout_node *a, const struct layout_node *b)
{
    return a->component == b->component && a->cpus == b->cpus && a->ranks == b->ranks &&
           a->gpus == b->gpus && a->threads == b->threads;
}

/* Runs of like nodes, separated by blanks: HOSTS:component:cpus:ranks:gpus:threads. */
char *layout_encode(struct pool *pool, const struct layout *layout)
{
    const char **hosts = pool_array(pool, layout->count, sizeof *hosts);
    struct builder text = {.failed = !hosts};

    for (size_t first = 0, end = 0; !text.failed && first < layout->count; first = end) {
        const struct layout_node *node = &layout->nodes[first];
        const char *list;

        for (; end < layout->count && same_size(node, &layout->nodes[end]); end++)
            hosts[end] = layout->nodes[end].host;
        list = hostlist_compress(pool, hosts + first, end - first);
        text.failed = !list;
        if (list)
            builder_printf(&text, "%s%s:%u:%u:%u:%u:%u", first ? " " : "", list, node->component,
                           node->cpus, node->ranks, node->gpus, node->threads);
    }
    return builder_finish(&text, pool);
}

static bool read_sizes(char *text, struct layout_node *node)
{
    uint32_t *fields[] = {&node->component, &node->cpus, &node->ranks, &node->gpus, &node->threads};

    for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
        uint64_t number;

        if (!text || !text_number(strsep(&text, ":"), &number) || number > SHAPE_MAX_SLOTS)
            return false;
        *fields[i] = (uint32_t)number;
    }
    return node->component < PLAN_MAX_COMPONENTS && node->cpus && node->ranks;
}

int layout_decode(struct pool *pool, const char *text, struct layout *layout, struct errmsg *err)
{
    struct run {
        struct layout_node node;
        size_t end;
    } *runs = pool_array(pool, strlen(text) / 2 + 1, sizeof *runs), *run = runs;
    char *rest = pool_strdup(pool, text), *word;
    struct words hosts = {0};

    if (!runs || !rest)
        return errmsg_nomem(err);
    for (; (word = strsep(&rest, " ")); run++) {
        const char *list = strsep(&word, ":");

        if (!read_sizes(word, &run->node) || hostlist_expand(pool, list, &hosts, err) < 0 ||
            hosts.count > HOSTLIST_MAX_HOSTS)
            return errmsg_set(err, STATUS_FAILED,
                              LAYOUT_VARIABLE " cannot be read; leave it as the job set it");
        run->end = hosts.count;
    }
    *layout = (struct layout){.nodes = pool_array(pool, hosts.count, sizeof *layout->nodes)};
    if (!layout->nodes)
        return errmsg_nomem(err);
    for (run = runs; layout->count < hosts.count; layout->count++) {
        while (layout->count == run->end)
            run++;
        layout->nodes[layout->count] = run->node;
        layout->nodes[layout->count].host = hosts.item[layout->count];
        layout->ranks += run->node.ranks;
        layout->components = MAX(layout->components, run->node.component + 1);
    }
    return check_size(layout, err);
}

long layout_find(const struct layout *layout, const char *host)
{
    for (size_t i = 0; i < layout->count; i++)
        if (strcmp(layout->nodes[i].host, host) == 0)
            return (long)i;
    return -1;
}
