/* node_choice.h: the nodes that pbsnodes' operands name. */
#ifndef NODESPEC_NODE_CHOICE_H
#define NODESPEC_NODE_CHOICE_H

#include "lib/jobs/nodes.h"

/* Starts as {0}. */
struct node_choice {
    struct node_table table;
    const node_info_t **item;
    size_t count;
    int status; /* of the last operand that named none, or 0 */
};

/* An operand is a node or :property, and no operand means all. Reports those that name none. */
void node_choice_load(struct node_choice *choice, char *const *operands, size_t count);
/* Finds the nodes' jobs, and shows a report of each node. */
typedef int node_reporter(const struct node_table *table, const node_info_t *node,
                          struct pool *pool, struct report *report, struct errmsg *err);
void node_choice_show(struct node_choice *choice, node_reporter *describe,
                      void (*show)(const struct report *report));
/* That with node_report() and output_report(). */
void node_choice_output(struct node_choice *choice);

#endif
