/* job_descriptor.h: qsub's options in Slurm's description of a new job, or of a change to one. */
#ifndef NODESPEC_JOB_DESCRIPTOR_H
#define NODESPEC_JOB_DESCRIPTOR_H

#include "lib/options/job_fields.h"
#include "lib/slurm/compat.h"

/* How a string gets into the descriptor. In the controller it must be a copy in Slurm's memory. */
typedef void descriptor_text_fn(char **field, const char *text);
/* For a descriptor that is sent while the strings last, and never freed. */
descriptor_text_fn descriptor_borrow;

/* Sets each field that was given, and leaves the rest of job as it is. */
void job_fields_to_descriptor(const struct job_fields *fields, descriptor_text_fn *set_text,
                              job_desc_msg_t *job);

#endif
