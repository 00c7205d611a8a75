/* node_summary.h: a node in PBS Pro's terms, which count what it has and what of that is taken. */
#ifndef NODESPEC_NODE_SUMMARY_H
#define NODESPEC_NODE_SUMMARY_H

#include "lib/jobs/nodes.h"

/* For pbsnodes -a. The table has its jobs. */
int node_report_resources(const struct node_table *table, const node_info_t *node,
                          struct pool *pool, struct report *report, struct errmsg *err);
/* For pbsnodes -aSj. Its fields are the table's columns, under the names that JSON gives them. */
int node_report_summary(const struct node_table *table, const node_info_t *node, struct pool *pool,
                        struct report *report, struct errmsg *err);

#endif
