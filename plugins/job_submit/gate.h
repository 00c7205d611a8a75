/* gate.h: hands a new job of unlike parts to the background pass. */
#ifndef NODESPEC_GATE_H
#define NODESPEC_GATE_H

#include "lib/formats/record.h"
#include "lib/slurm/compat.h"

/* For the first component, before the record is attached. Does nothing to a job of like parts. */
void gate_new_job(job_desc_msg_t *job, const struct plan *plan, struct record *record);

#endif
