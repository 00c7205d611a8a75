/* queues.h: the queues and the server, with counts of their jobs. */
#ifndef NODESPEC_QUEUES_H
#define NODESPEC_QUEUES_H

#include "commands/jobs/status.h"
#include "lib/jobs/queue_report.h"

/* Shows each named queue, or with no names all. Goes on past a failure, reporting it. Returns the
 * last failure's status, or 0. */
int queues_show(char *const *names, size_t count,
                void (*show)(const struct queue_summary *summary));
/* The server's settings, under its name, and all jobs. */
struct queue_summary server_summary(void);

/* The queue's maximum, else the server's. A walltime is also held to the partition's MaxTime. */
struct resource queue_maximum(const struct queue *queue, enum resource_id id);

/* For output.h. */
void queue_output(const struct queue_summary *summary);
void server_output(const struct queue_summary *summary);

/* The tables of qstat -q, -Q and -B. The heading comes with the first row. */
void queue_row_limits(const struct queue_summary *summary);
void queue_row_totals(void);
void queue_row_counts(const struct queue_summary *summary);
void server_row(const struct queue_summary *summary);

#endif
