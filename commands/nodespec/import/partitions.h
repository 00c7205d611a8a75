/* partitions.h: a partition for each queue that runs jobs. */
#ifndef NODESPEC_IMPORT_PARTITIONS_H
#define NODESPEC_IMPORT_PARTITIONS_H

#include "commands/nodespec/import/credentials.h"

struct site_partition {
    const char *queue, *name;
    bool *hosts;              /* a set of hosts */
    const char *listed_hosts; /* in its place, where the nodes are not known */
    bool is_default;
    struct credential *class; /* its limits are those of the partition's QOS */
    struct words options;     /* more of its line, such as "PriorityJobFactor=40" */
    struct words accounts;    /* its AllowAccounts, if it needs them */
};

/* Gives the queues the defaults and maxima of Maui's classes. */
void partitions_take_classes(struct site *site);
/* Fills site->partitions. */
void partitions_plan(struct site *site);
/* Adds the limits, state and default time that hold for native Slurm jobs too. */
void partitions_add_limits(struct site *site);
void partitions_write(const struct site *site, struct builder *conf);

/* The partition's name for a queue. */
const char *partition_name(const char *queue);
const struct queue *partition_queue(const struct site *site,
                                    const struct site_partition *partition);
/* Whether AllowGroups alone says who may use the queue. */
bool queue_has_plain_groups(const struct queue *queue);

#endif
