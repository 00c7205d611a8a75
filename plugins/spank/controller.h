/* controller.h: the job as the controller has it now. Only the controller knows all of its GPUs,
 * and what qalter, qmove or scontrol has changed since submission. */
#ifndef NODESPEC_CONTROLLER_H
#define NODESPEC_CONTROLLER_H

#include "lib/slurm/compat.h"

/* Asks for the whole job that a component belongs to, and waits for a controller that is
 * restarting. Call it before the step drops its privileges. */
void controller_ask(uint32_t job);

/* The job's components in turn, and then NULL. There is none if the controller did not answer. */
const slurm_job_info_t *controller_component(size_t index);

/* Why it did not answer. */
const char *controller_failure(void);

#endif
