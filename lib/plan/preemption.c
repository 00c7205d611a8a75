/* preemption.c: a standing is the position of a partition or QOS in the inventory, from 1. */
#include "lib/plan/preemption.h"

static const struct qos *find_qos(const struct inventory *inventory, const char *name)
{
    if (!name || inventory->preemption != PREEMPTION_BY_QOS)
        return NULL;
    return accounting_qos(&inventory->accounting, name);
}

uint32_t preemption_standing(const struct inventory *inventory, const struct partition *partition,
                             const char *qos)
{
    const struct qos *found = find_qos(inventory, qos);

    if (found && found->is_preemptable)
        return (uint32_t)(found - inventory->accounting.qos) + 1;
    if (inventory->preemption == PREEMPTION_BY_PARTITION && partition && partition->is_preemptable)
        return (uint32_t)(partition - inventory->partitions) + 1;
    return PREEMPTION_EXEMPT;
}

const bool *preemption_victims(struct pool *pool, const struct inventory *inventory,
                               const struct partition *partition, const char *qos)
{
    const struct qos *own = find_qos(inventory, qos);
    size_t count = own ? inventory->accounting.qos_count : inventory->partition_count;
    bool *victims, has_any = false;

    if (!own && inventory->preemption != PREEMPTION_BY_PARTITION)
        return NULL;
    victims = pool_array(pool, count + 1, sizeof *victims);
    for (size_t i = 0; victims && i < count; i++) {
        if (own)
            victims[i + 1] = own->preempts && own->preempts[i];
        else
            victims[i + 1] = inventory->partitions[i].tier < partition->tier;
        has_any |= victims[i + 1];
    }
    return has_any ? victims : NULL;
}
