/* job_paths.h: a job's output files, worked out from the patterns that Slurm holds. */
#ifndef NODESPEC_JOB_PATHS_H
#define NODESPEC_JOB_PATHS_H

#include "lib/jobs/job.h"

enum job_stream { JOB_OUTPUT, JOB_ERRORS };

/* Adds HOST:PATH, or nothing for a job whose files are not known. What of a pattern cannot be
 * filled in yet stays as it is. */
void job_path(const struct job *job, enum job_stream stream, struct builder *path);
/* Whether both streams are known to go to one file. */
bool job_joins_streams(const struct job *job);

#endif
