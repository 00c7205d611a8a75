/* cluster.h: clusters and requests for the planner's tests, with no Slurm running. */
#ifndef NODESPEC_TEST_CLUSTER_H
#define NODESPEC_TEST_CLUSTER_H

#include "lib/plan/plan.h"

/* The nodes, all in one default partition "batch" that has the limits of model. */
struct inventory *cluster_of(const struct node_facts *nodes, size_t count, struct partition model);
/* c1-c4, f1-f2 with two GPUs each, and m1, as in the sandbox. */
struct inventory *usual_cluster(struct partition model);

/* Plans a list of resources as -l takes it, with the rest of the request from model. */
int plan_list(const struct inventory *inventory, const char *list, struct request model,
              struct plan_rules rules, struct plan *plan);

#endif
