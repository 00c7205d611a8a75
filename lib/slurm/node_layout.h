/* node_layout.h: a job's layout as its first node makes it, when the job starts. */
#ifndef NODESPEC_NODE_LAYOUT_H
#define NODESPEC_NODE_LAYOUT_H

#include "lib/slurm/layout.h"

/* As layout_create(). A job with counted features may have been given a node that gained a property
 * while the job waited; then this asks the controller what the nodes have now. */
int node_layout_create(struct pool *pool, const struct record *record,
                       const struct allocation *given, size_t count, const char *first_host,
                       struct layout *layout, struct errmsg *err);

#endif
