/* missed_ends.h: jobs that ended, or left this node, while its slurmd was away or restarting.
 * Slurm runs no epilog for those, so their TMPDIR and their files would stay. */
#ifndef NODESPEC_MISSED_ENDS_H
#define NODESPEC_MISSED_ENDS_H

/* As root, when slurmd starts and before it takes a job. folder has the jobs' files. */
void missed_ends_finish(const char *folder);

#endif
