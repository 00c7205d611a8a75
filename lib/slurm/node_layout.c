#include "lib/slurm/node_layout.h"

#include "lib/request/list.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <string.h>

/* One of the job's nodes. */
struct member {
    const char *host;
    bool is_described;     /* the controller has told its features */
    struct words features; /* if so */
    size_t fits;           /* how many spans could have it */
    bool taken;
};

struct members {
    struct pool *pool;
    struct errmsg *err;
    struct member *item;
    size_t count;
    bool *fits; /* for each span, for each member */
};

/* Under PrivateData=nodes the controller tells a user nothing. */
static int describe(struct members *members, const struct words *hosts)
{
    node_info_msg_t *reply = NULL;
    int result = 0;

    if (slurm_load_node(0, &reply, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return 0;
    for (uint32_t i = 0; result == 0 && i < reply->record_count; i++) {
        const node_info_t *node = &reply->node_array[i];
        size_t at = node->name ? words_find(hosts, node->name) : hosts->count;
        char *rest, *name;

        if (at == hosts->count)
            continue;
        members->item[at].is_described = true;
        rest = pool_strdup(members->pool, node->features ? node->features : "");
        result = rest ? 0 : -1;
        while (result == 0 && (name = list_next(&rest, ",")))
            result = words_add(&members->item[at].features, members->pool, name);
    }
    slurm_free_node_info_msg(reply);
    return result < 0 ? errmsg_nomem(members->err) : 0;
}

/* Where there is nothing to compare, Slurm is trusted: it chose the node by the same features. */
static bool has_features(const struct member *member, const struct words *wanted)
{
    for (size_t i = 0; member->is_described && i < wanted->count; i++)
        if (!words_has(&member->features, wanted->item[i]))
            return false;
    return true;
}

/* Fills the span's row of fits. Returns how many members fit it, or -1. */
static long find_fits(struct members *members, const struct span *span, bool *fits)
{
    struct words wanted = {0};
    long found = 0;

    if (span->features && list_names(members->pool, span->features, &wanted, members->err) < 0)
        return -1;
    for (size_t i = 0; i < members->count; i++) {
        fits[i] = has_features(&members->item[i], &wanted);
        if (!fits[i])
            continue;
        members->item[i].fits++;
        found++;
    }
    return found;
}

/* Lower is better. A node that has gained a property may fit two spans, so those go last. */
static size_t rank(const struct member *member, bool fits, bool was_listed, bool must_lead)
{
    if (!fits)
        return SIZE_MAX - 1;
    if (must_lead)
        return 0;
    return 2 * member->fits + (was_listed ? 0 : 1);
}

/* Lists exactly the span's nodes in its among. first_host is NULL for any span but the first. */
static int choose(struct members *members, struct span *span, const bool *fits,
                  const char *first_host)
{
    struct words listed = {0}, chosen = {0};

    if (span->among && hostlist_expand(members->pool, span->among, &listed, members->err) < 0)
        return -1;
    while (chosen.count < span->nodes) {
        struct member *best = NULL;
        size_t best_rank = SIZE_MAX;

        for (size_t i = 0; i < members->count; i++) {
            struct member *member = &members->item[i];
            size_t own = SIZE_MAX;

            if (!member->taken)
                own = rank(member, fits[i], words_has(&listed, member->host),
                           text_equal(member->host, first_host));
            if (own < best_rank) {
                best = member;
                best_rank = own;
            }
        }
        if (!best)
            return -1;
        best->taken = true;
        if (words_add(&chosen, members->pool, best->host) < 0)
            return errmsg_nomem(members->err);
    }
    span->among = hostlist_compress(members->pool, chosen.item, chosen.count);
    return span->among ? 0 : errmsg_nomem(members->err);
}

/* A span that lacks nodes with its features fails, and leaves the message of the first check. */
static int renew_spans(struct members *members, struct span *order, size_t count,
                       const char *first_host)
{
    for (size_t s = 0; s < count; s++) {
        if (order[s].host)
            continue;
        if (find_fits(members, &order[s], members->fits + s * members->count) < order[s].nodes)
            return -1;
    }
    for (size_t s = 0; s < count; s++) {
        if (order[s].host)
            continue;
        if (choose(members, &order[s], members->fits + s * members->count,
                   s == 0 ? first_host : NULL) < 0)
            return -1;
    }
    return 0;
}

static int find_members(struct members *members, const struct record *record, const char *list)
{
    struct words hosts = {0};

    if (hostlist_expand(members->pool, list, &hosts, members->err) < 0)
        return -1;
    members->count = hosts.count;
    members->item = pool_array(members->pool, hosts.count, sizeof *members->item);
    members->fits = pool_array(members->pool, record->order_count, hosts.count);
    if (!members->item || !members->fits)
        return errmsg_nomem(members->err);
    for (size_t i = 0; i < hosts.count; i++)
        members->item[i].host = hosts.item[i];
    for (size_t s = 0; s < record->order_count; s++) {
        const char *named = record->order[s].host;

        if (named && words_has(&hosts, named))
            members->item[words_find(&hosts, named)].taken = true;
    }
    return describe(members, &hosts);
}

static bool has_counted_features(const struct record *record)
{
    for (size_t s = 0; record->extent_count == 1 && s < record->order_count; s++)
        if (record->order[s].among)
            return true;
    return false;
}

int node_layout_create(struct pool *pool, const struct record *record,
                       const struct allocation *given, size_t count, const char *first_host,
                       struct layout *layout, struct errmsg *err)
{
    struct members members = {.pool = pool, .err = err};
    struct record renewed = *record;

    if (layout_create(pool, record, given, count, first_host, layout, err) == 0)
        return 0;
    if (count != 1 || !given->hosts || !has_counted_features(record))
        return -1;
    renewed.order = pool_array(pool, record->order_count, sizeof *renewed.order);
    if (!renewed.order)
        return errmsg_nomem(err);
    memcpy(renewed.order, record->order, record->order_count * sizeof *renewed.order);
    if (find_members(&members, record, given->hosts) < 0 ||
        renew_spans(&members, renewed.order, renewed.order_count, first_host) < 0)
        return -1;
    return layout_create(pool, &renewed, given, count, first_host, layout, err);
}
