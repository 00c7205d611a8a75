/* gate.h: hands a new job of unlike parts to the background pass. */
#ifndef NODESPEC_GATE_H
#define NODESPEC_GATE_H

#include "lib/formats/record.h"
#include "lib/slurm/compat.h"

/* For the first component, before it gets the planner's exclusions and the record. Does nothing to
 * a job of like parts. Returns -1 if memory runs out. */
int gate_new_job(job_desc_msg_t *job, const struct plan *plan, struct record *record,
                 struct pool *pool);

#endif
