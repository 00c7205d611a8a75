/* constraint.h: reads back the features of a job as Slurm holds them, such as "a&(b|c)", or with
 * counts "[a*1&(b&c)*2]". */
#ifndef NODESPEC_CONSTRAINT_H
#define NODESPEC_CONSTRAINT_H

#include "lib/plan/inventory.h"

/* Whether the nodes of a class meet a constraint that has no counts. NULL asks for nothing. */
bool constraint_holds(const char *constraint, const struct inventory *inventory,
                      const struct node_class *class);

struct counted_feature {
    const char *constraint;
    uint32_t nodes;
};

bool constraint_has_counts(const char *constraint); /* accepts NULL */
/* Reads the form that the planner writes, into at most room items. Returns how many there are: 0
 * for any other form, or if memory runs out. */
size_t constraint_read_counts(struct pool *pool, const char *constraint,
                              struct counted_feature *counts, size_t room);

#endif
