/* launch.h: what qsub tells the starter about the start of a script or a shell. It holds paths, so
 * it is not in the record: a batch job has it in its wrapper, and qsub -I in a variable. Waiting
 * jobs hold these keys: add more, and change none. */
#ifndef NODESPEC_LAUNCH_H
#define NODESPEC_LAUNCH_H

#include "lib/formats/environment.h"
#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#define ENV_LAUNCH ENV_PREFIX "LAUNCH"
/* A wrapper starts so, and the rest of that line is the launch. */
#define LAUNCH_HEADER "#!/bin/sh\n# nodespec-launch "
/* Ends the last line of a wrapper, and the user's script follows. */
#define WRAPPER_END "# qsub's lines end here\n"
/* Tells the node that Slurm opens the job's output for appending, so that a rerun keeps it. */
#define ENV_APPENDS ENV_PREFIX "APPENDS"
/* A wrapper asks for this feature, with a node's name after it, if that node lacks the plugin. */
#define NO_SPANK_FEATURE "nodespec_spank_is_missing_on_"

struct launch {
    struct words shells;     /* of -S, each SHELL or SHELL@HOST */
    struct words arguments;  /* of -F, as split_arguments() gives them */
    struct words exports;    /* NAME=value, for the variables that sbatch would lose */
    const char *folder;      /* of -d; NULL for the home folder */
    const char *umask;       /* in octal; NULL for the site's */
    const char *submit_args; /* qsub's own arguments, for qstat -f */
    const char *script;      /* of -I -x */
};

/* One line without its end, or NULL if memory runs out. */
char *launch_encode(struct pool *pool, const struct launch *launch);
int launch_decode(struct pool *pool, const char *text, struct launch *launch, struct errmsg *err);
/* The user's own text in a job's script, which need not have a wrapper. */
const char *launch_skip_wrapper(const char *script);

#endif
