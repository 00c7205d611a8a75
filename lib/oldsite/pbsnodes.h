/* pbsnodes.h: the output of an old server's pbsnodes -x, which alone knows the nodes' memory. */
#ifndef NODESPEC_OLD_PBSNODES_H
#define NODESPEC_OLD_PBSNODES_H

#include "lib/oldsite/nodesfile.h"

/* It grows with the jobs that run, and is often the largest file of a site. */
enum { OLD_PBSNODES_MAX_BYTES = 64 << 20 };

struct old_node_status {
    struct old_node node; /* its name, slots, GPUs and properties */
    uint64_t megabytes;   /* 0 for a node that was not reporting */
    bool offline;
    const char *note; /* the admin's, or NULL */
    unsigned line;
    struct old_node_status *next;
};

/* Reads the XML into a list in the pool. On failure *line tells where. */
int old_pbsnodes_parse(struct pool *pool, const char *text, struct old_node_status **nodes,
                       unsigned *line, struct errmsg *err);

#endif
