/* occupancy.h: fills a timetable from Slurm's jobs and reservations. */
#ifndef NODESPEC_OCCUPANCY_H
#define NODESPEC_OCCUPANCY_H

#include "lib/plan/timetable.h"
#include "plugins/job_submit/background/waiting.h"

/* A waiting job's rank is its position in the list. Returns -1 if memory runs out. */
int occupancy_load(struct round *round, const struct waiting *waiting, size_t count,
                   struct timetable *timetable);

/* Slurm's view of one record: what it holds or wants on each node, and for how long. */
struct memory_rule occupancy_memory(const slurm_job_info_t *info);
time_t occupancy_duration(const slurm_job_info_t *info, const struct partition *partition);

#endif
