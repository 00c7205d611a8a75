#include "lib/request/resource_table.h"

#include "lib/util/text.h"

#include <strings.h>

static const struct {
    const char *name;
    unsigned flags;
} table[RES_COUNT] = {
#define RESOURCE(id, name, reader, flags) {name, flags},
#include "lib/request/resources.def"
};

/* Names that people do write, and what to write here. */
static const struct {
    const char *name, *fix;
} unsupported[] = {
    {"ppn", "put it in the nodespec, like nodes=1:ppn=4"},
    {"mpiprocs", "put it in the select, like select=1:ncpus=4:mpiprocs=4"},
    {"ngpus", "write gpus="},
    {"naccelerators", "write gpus="},
    {"arch", "ask for such nodes with feature="},
    {"opsys", "ask for such nodes with feature="},
    {"hostlist", "list the hosts like nodes=c1+c2"},
    {"mppwidth", "write procs="},
    {"size", "write procs="},
};

const char *resource_name(enum resource_id id)
{
    return table[id].name;
}

bool resource_is(enum resource_id id, enum resource_flag flag)
{
    return (table[id].flags & flag) != 0;
}

int resource_find(const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};
    const char *fix = "correct or remove it: qsub(1) lists the resources";

    for (int id = 0; id < RES_COUNT; id++)
        if (strcasecmp(name, table[id].name) == 0)
            return id;
    for (int id = 0; id < RES_COUNT; id++)
        nearest_offer(&nearest, table[id].name);
    for (size_t i = 0; i < ARRAY_SIZE(unsupported); i++) {
        if (strcasecmp(name, unsupported[i].name) == 0) {
            fix = unsupported[i].fix;
            nearest.hint[0] = '\0';
        }
    }
    return errmsg_set(err, STATUS_UNKNOWN_RESOURCE, "%.80s: unknown resource%s; %s", name,
                      nearest.hint, fix);
}

int resource_find_for_job(const char *name, struct errmsg *err)
{
    int id = resource_find(name, err);

    if (id >= 0 && resource_is(id, RESOURCE_SITE))
        return errmsg_set(
            err, STATUS_READ_ONLY,
            "%s: only a queue can set this; ask with nodes= or procs=", table[id].name);
    return id;
}
