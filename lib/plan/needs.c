/* needs.c: parts become needs. Their words are looked up as properties or hosts, and the parts that
 * name one host are added up. */
#include "lib/plan/planner.h"

#include "lib/request/units.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

/* Comparing a misspelt name with more than this many would hold up the controller. */
enum { NEAREST_MAX_NAMES = 2000 };

static int unknown_word(const struct planner *planner, const char *word)
{
    const struct inventory *inventory = planner->inventory;
    struct nearest nearest = {.word = word};

    for (size_t i = 0; i < MIN(inventory->feature_count, NEAREST_MAX_NAMES); i++)
        nearest_offer(&nearest, inventory->features[i]);
    for (size_t i = 0; i < MIN(inventory->node_count, NEAREST_MAX_NAMES); i++)
        nearest_offer(&nearest, inventory->nodes[i].name);
    return errmsg_set(
        planner->err, STATUS_EXCEEDS,
        "%s: no node has the property or name '%.80s'%s; pbsnodes lists those that exist",
        planner->subject, word, nearest.hint);
}

static void add_feature(struct need *need, uint32_t feature)
{
    size_t at = 0;

    while (at < need->feature_count && need->features[at] < feature)
        at++;
    if (at < need->feature_count && need->features[at] == feature)
        return;
    memmove(need->features + at + 1, need->features + at,
            (need->feature_count++ - at) * sizeof feature);
    need->features[at] = feature;
}

static int set_host(const struct planner *planner, struct need *need, const struct node *host)
{
    if (need->host && need->host != host)
        return errmsg_set(
            planner->err, STATUS_EXCEEDS,
            "%s: one node cannot be both %s and %s; name one, or put '+' between hosts",
            planner->subject, need->host->name, host->name);
    need->host = host;
    return 0;
}

static int look_up(struct planner *planner, const struct part *part, struct need *need)
{
    *need = (struct need){.part = *part,
                          .features =
                              pool_array(planner->pool, part->words.count, sizeof *need->features)};
    if (!need->features)
        return errmsg_nomem(planner->err);
    for (size_t i = 0; i < part->words.count; i++) {
        const char *word = part->words.item[i];
        int feature = inventory_feature(planner->inventory, word);
        const struct node *host = NULL;

        if (feature < 0 || (i == 0 && part->host_first))
            host = inventory_host(planner->inventory, word);
        if (!host && feature < 0) {
            planner->may_be_stale = true;
            return unknown_word(planner, word);
        }
        if (!host)
            add_feature(need, (uint32_t)feature);
        else if (set_host(planner, need, host) < 0)
            return -1;
    }
    return 0;
}

int need_adjust(struct planner *planner, struct need *need, const struct adjustment *adjustment)
{
    const struct words *names = &adjustment->properties;
    uint32_t *features =
        pool_array(planner->pool, need->feature_count + names->count, sizeof *features);

    if (!features)
        return errmsg_nomem(planner->err);
    need->features = memcpy(features, need->features, need->feature_count * sizeof *features);
    need->imposed_memory = adjustment->memory;
    for (size_t i = 0; i < names->count; i++) {
        int feature = inventory_feature(planner->inventory, names->item[i]);

        if (feature < 0) {
            planner->may_be_stale = true;
            return unknown_word(planner, names->item[i]);
        }
        add_feature(need, (uint32_t)feature);
    }
    return 0;
}

void need_combine(struct need *need, uint32_t pieces)
{
    struct part *part = &need->part;

    part->count = 1;
    part->cpus *= pieces;
    part->ranks *= pieces;
    part->gpus = (uint32_t)MIN((uint64_t)part->gpus * pieces, SHAPE_MAX_SLOTS);
    part->memory = size_times(part->memory, pieces);
}

/* Puts the one piece of more on the node of need. */
static int add_up(const struct planner *planner, struct need *need, const struct need *more)
{
    struct need sum = *need;

    sum.features =
        pool_array(planner->pool, need->feature_count + more->feature_count, sizeof *sum.features);
    if (!sum.features)
        return errmsg_nomem(planner->err);
    memcpy(sum.features, need->features, need->feature_count * sizeof *sum.features);
    for (size_t i = 0; i < more->feature_count; i++)
        add_feature(&sum, more->features[i]);
    if (sum.feature_count > SHAPE_MAX_WORDS)
        return errmsg_set(
            planner->err, STATUS_EXCEEDS,
            "%s: one node is asked for more than the limit of %d properties; name fewer",
            planner->subject, SHAPE_MAX_WORDS);
    sum.part.cpus += more->part.cpus;
    sum.part.ranks += more->part.ranks;
    sum.part.gpus = MIN(sum.part.gpus + more->part.gpus, SHAPE_MAX_SLOTS);
    sum.part.memory = size_times(sum.part.memory + more->part.memory, 1);
    *need = sum;
    return more->host ? set_host(planner, need, more->host) : 0;
}

bool needs_alike(const struct need *a, const struct need *b)
{
    if (a->part.cpus != b->part.cpus || a->part.ranks != b->part.ranks ||
        a->part.threads != b->part.threads || a->part.gpus != b->part.gpus ||
        a->part.memory != b->part.memory)
        return false;
    /* Named hosts are checked one by one, so their properties need not agree. */
    if (a->host || b->host)
        return a->host && b->host;
    return a->feature_count == b->feature_count &&
           memcmp(a->features, b->features, a->feature_count * sizeof *a->features) == 0;
}

int need_merge(const struct planner *planner, struct need *need, const struct need *more)
{
    enum { MOST_NAMED = 3 };

    need->part.count += more->part.count;
    if (++need->merged <= MOST_NAMED)
        need->part.text =
            pool_printf(planner->pool, "%.200s and %.60s", need->part.text,
                        need->merged < MOST_NAMED ? more->part.text : "more like them");
    return need->part.text ? 0 : errmsg_nomem(planner->err);
}

/* All the parts that name one host become one need, in the place of the first. */
static int add_host_need(struct planner *planner, const struct need *more)
{
    struct need **known;

    if (!planner->need_of_node)
        planner->need_of_node =
            pool_array(planner->pool, planner->inventory->node_count, sizeof(struct need *));
    if (!planner->need_of_node)
        return errmsg_nomem(planner->err);
    known = &planner->need_of_node[more->host - planner->inventory->nodes];
    if (*known)
        return add_up(planner, *known, more);
    *known = &planner->needs[planner->need_count++];
    **known = *more;
    planner->named[more->host->class_index]++;
    return 0;
}

static int add_need(struct planner *planner, struct need *more)
{
    struct need *last = planner->need_count ? &planner->needs[planner->need_count - 1] : NULL;
    enum placement placement = planner->shape.placement;

    if (more->host && more->part.count > 1 && placement == PLACE_SCATTER)
        return errmsg_set(planner->err, STATUS_EXCEEDS,
                          "%s: %.80s asks for %u nodes, but %s is one node; write it like %s:ppn=2",
                          planner->subject, more->part.text, more->part.count, more->host->name,
                          more->host->name);
    if (more->host || placement == PLACE_PACK)
        need_combine(more, more->part.count);
    if (last && placement == PLACE_PACK)
        return add_up(planner, last, more);
    if (more->host)
        return add_host_need(planner, more);
    if (last && needs_alike(last, more))
        return need_merge(planner, last, more);
    planner->needs[planner->need_count++] = *more;
    return 0;
}

int needs_create(struct planner *planner)
{
    planner->needs = pool_array(planner->pool, planner->shape.count, sizeof *planner->needs);
    planner->named =
        pool_array(planner->pool, planner->inventory->class_count, sizeof *planner->named);
    if (!planner->needs || !planner->named)
        return errmsg_nomem(planner->err);
    for (size_t i = 0; i < planner->shape.count; i++) {
        struct need need;

        if (look_up(planner, &planner->shape.parts[i], &need) < 0 || add_need(planner, &need) < 0)
            return -1;
    }
    return 0;
}

char *need_constraint(const struct planner *planner, const struct need *need)
{
    struct builder text = {0};

    for (size_t i = 0; i < need->feature_count; i++)
        builder_join(&text, "&", planner->inventory->features[need->features[i]]);
    return builder_finish(&text, planner->pool);
}
