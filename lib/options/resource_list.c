#include "lib/options/resource_list.h"

#include "lib/request/list.h"
#include "lib/util/text.h"

#include <string.h>

static void keep(struct resources *raw, enum resource_id id, const char *text, struct origin origin)
{
    for (int other = 0; resource_is(id, RESOURCE_SHAPE) && other < RES_COUNT; other++)
        if (resource_is(other, RESOURCE_SHAPE) && raw->item[other].origin.kind != origin.kind)
            raw->item[other] = (struct resource){0};
    raw->item[id] = (struct resource){.text = text, .origin = origin};
}

/* PBS Pro's tools write ncpus=2:mem=200mb. That is one node, so the memory is the job's. */
static void split_memory(char *value, struct origin origin, struct resources *raw)
{
    char *memory = strcasestr(value, ":mem=");

    if (!memory)
        return;
    *memory = '\0';
    keep(raw, RES_MEM, memory + strlen(":mem="), origin);
}

int resource_list_read(struct pool *pool, const char *text, struct origin origin,
                       struct resources *raw, struct errmsg *err)
{
    char *rest = pool_strdup(pool, text), *item;

    if (!rest)
        return errmsg_nomem(err);
    while ((item = list_next(&rest, ","))) {
        char *value = list_value(item);
        int id;

        if (!*item && !value)
            continue;
        if (!value)
            return errmsg_set(err, STATUS_FAILED,
                              "-l: '%.80s' has no '='; write NAME=VALUE with ',' between "
                              "resources, '+' between hosts and '.' in a fraction",
                              item);
        id = resource_find_for_job(item, err);
        if (id < 0)
            return -1;
        if (id == RES_NCPUS)
            split_memory(value, origin, raw);
        keep(raw, id, value, origin);
    }
    return 0;
}

static int read_extension(char *item, struct origin origin, struct resources *raw,
                          struct errmsg *err)
{
    static const struct {
        const char *key;
        enum resource_id id;
    } keys[] = {
        {"advres", RES_ADVRES}, {"gres", RES_GRES},
        {"hostlist", RES_HOST}, {"naccesspolicy", RES_NACCESSPOLICY},
        {"qos", RES_QOS},       {"partition", RES_PARTITION},
        {"tpn", RES_TPN},       {"excludenodes", RES_EXCLUDENODES},
    };
    const char *key = list_next(&item, ":=");

    if (item && strcasecmp(key, "flags") == 0)
        key = list_next(&item, ":=");
    /* Nodes are always matched so. */
    if (item && strcasecmp(key, "nmatchpolicy") == 0 && strcasecmp(item, "exactnode") == 0)
        return 0;
    for (size_t i = 0; item && i < ARRAY_SIZE(keys); i++) {
        if (strcasecmp(key, keys[i].key) == 0) {
            keep(raw, keys[i].id, item, origin);
            return 0;
        }
    }
    return errmsg_set(err, STATUS_USAGE,
                      "-W x=: '%.80s%s%.80s' cannot be honoured; write KEY:VALUE with advres, "
                      "excludenodes, gres, hostlist, naccesspolicy, partition, qos or tpn",
                      key, item ? ":" : "", item ? item : "");
}

int resource_list_read_moab(struct pool *pool, const char *text, struct origin origin,
                            struct resources *raw, struct errmsg *err)
{
    char *rest = pool_strdup(pool, text), *item;

    if (!rest)
        return errmsg_nomem(err);
    while ((item = list_next(&rest, ";")))
        if (*item && read_extension(item, origin, raw, err) < 0)
            return -1;
    return 0;
}

int resource_list_check(struct pool *pool, struct resources *raw, struct origin *fault,
                        struct errmsg *err)
{
    for (int id = 0; id < RES_COUNT; id++) {
        struct resource value = raw->item[id];

        if (value.text && resources_set(raw, pool, id, value.text, value.origin, err) < 0) {
            if (fault)
                *fault = value.origin;
            return -1;
        }
    }
    return 0;
}
