/* step.h: a Slurm step that runs our helper, task-node, on each of some nodes of the running job.
 */
#ifndef NODESPEC_STEP_H
#define NODESPEC_STEP_H

#include "lib/slurm/layout.h"
#include "lib/util/words.h"

#include <sys/types.h>

#define STEP_SRUN SLURM_BINDIR "srun"
#define STEP_HELPER NODESPEC_LIBEXECDIR "/task-node"

struct step_request {
    const struct layout *layout;
    const char *name;    /* as squeue --steps shows it */
    const char *program; /* in place of task-node; NULL for that */
    struct words hosts;  /* all in one component */
    uint32_t component;
    uint32_t gpus; /* on each node, where the step must name them; otherwise 0 */
};

/* A running srun. The caller closes the descriptors and waits for the process. */
struct srun {
    pid_t pid;
    int input;  /* a socket, from which every helper gets a copy */
    int output; /* the helpers' lines */
    int errors; /* Slurm's own messages */
};

/* Starts srun, with this process's variables. The step is cancelled if this process ends. */
int step_start(const struct step_request *request, struct srun *srun, struct errmsg *err);

enum step_failure {
    STEP_NO_CONTROLLER,
    STEP_NODE_NOT_UP, /* as after a restart, until the node has reported to the controller */
    STEP_OTHER_FAILURE,
};

/* Why a step could not be made, from what srun said. */
enum step_failure step_failure_of(const char *said);
/* Whether a node did not take the step, as one does not while its slurmd restarts. */
bool step_missed_a_node(const char *said);

#endif
