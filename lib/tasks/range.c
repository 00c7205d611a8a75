#include "lib/tasks/range.h"

#include <sys/param.h>

uint64_t range_possible_on(const struct task_range *range, const struct layout_node *node)
{
    return range->per_node ? 1 : node->ranks;
}

uint64_t range_start_of(const struct task_range *range, const struct layout *layout, size_t node)
{
    uint64_t index = 0;

    for (size_t i = 0; i < node; i++)
        index += range_possible_on(range, &layout->nodes[i]);
    return index;
}

struct task_range range_on(const struct task_range *range, const struct layout_node *node,
                           uint64_t start)
{
    uint64_t from = MAX(start, range->first);
    uint64_t to = MIN(start + range_possible_on(range, node), range->first + range->count);

    return (struct task_range){range->per_node, from, to > from ? to - from : 0};
}
