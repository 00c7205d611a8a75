/* layout.h: the nodes of a running job, in node file order. */
#ifndef NODESPEC_LAYOUT_H
#define NODESPEC_LAYOUT_H

#include "lib/formats/record.h"

/* The job's variable that holds its layout, as layout_encode() writes it. */
#define LAYOUT_VARIABLE "NODESPEC_LAYOUT"

/* What Slurm gave one component, in the forms of its variables. */
struct allocation {
    const char *hosts; /* such as c[1-3] */
    const char *cpus;  /* such as 4(x2),2 */
    const char *tasks; /* likewise; needed only for a floating extent */
};

struct layout_node {
    const char *host;
    uint32_t component;
    uint32_t cpus; /* the job's slots here, which can be fewer than Slurm's whole cores */
    uint32_t ranks, gpus, threads; /* as in struct extent, but for the whole node */
};

struct layout {
    struct layout_node *nodes;
    size_t count;
    size_t components;
    uint64_t ranks; /* lines in the node file */
};

/* Checks an allocation against the record, and orders it. first_host is where the script runs, or
 * NULL if that is not known. The result lives in the pool. */
int layout_create(struct pool *pool, const struct record *record, const struct allocation *given,
                  size_t count, const char *first_host, struct layout *layout, struct errmsg *err);

char *layout_encode(struct pool *pool, const struct layout *layout);
int layout_decode(struct pool *pool, const char *text, struct layout *layout, struct errmsg *err);

/* The position of a host in the layout, or -1. */
long layout_find(const struct layout *layout, const char *host);

#endif
