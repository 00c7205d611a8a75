/* sbatch_check.h: how the SPANK plugin inside plain sbatch asks a program of ours about the job. */
#ifndef NODESPEC_SBATCH_CHECK_H
#define NODESPEC_SBATCH_CHECK_H

#define SBATCH_CHECK_PROGRAM NODESPEC_LIBEXECDIR "/sbatch-check"

/* Only if this descriptor is an open file does the program read a script from the standard input.
 * It then copies it there. */
enum { SBATCH_CHECK_COPY = 3 };

/* Its exit statuses. With any other it has refused the job, and said why. */
enum { SBATCH_CHECK_NATIVE = 0, SBATCH_CHECK_OURS = 100 };

#endif
