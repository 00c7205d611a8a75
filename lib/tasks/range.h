/* range.h: which of a range's tasks run on which node. */
#ifndef NODESPEC_RANGE_H
#define NODESPEC_RANGE_H

#include "lib/formats/task_message.h"
#include "lib/slurm/layout.h"

/* How many possible tasks a node has. */
uint64_t range_possible_on(const struct task_range *range, const struct layout_node *node);
/* The index of the first possible task on a node, or their total for the node past the last. */
uint64_t range_start_of(const struct task_range *range, const struct layout *layout, size_t node);
/* The range's tasks on a node whose possible tasks begin at index start. There may be none. */
struct task_range range_on(const struct task_range *range, const struct layout_node *node,
                           uint64_t start);

#endif
