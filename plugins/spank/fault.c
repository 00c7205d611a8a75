#include "plugins/spank/fault.h"

#include "lib/slurm/compat.h"
#include "lib/start/jobfiles.h"
#include "plugins/spank/controller.h"

#include <slurm/spank.h>
#include <stdio.h>
#include <sys/mman.h>

static struct {
    enum fault fault;
    char node[256];
    struct errmsg err;
} * shared;

void fault_expect(void)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        shared = NULL;
}

int fault_note(enum fault fault, const char *node, const struct errmsg *err)
{
    if (shared) {
        shared->fault = fault;
        shared->err = *err;
        snprintf(shared->node, sizeof shared->node, "%s", node ? node : "");
    }
    return -1;
}

static void drain_node(void)
{
    update_node_msg_t update;
    char reason[256];

    snprintf(reason, sizeof reason, "nodespec: %.240s", shared->err.text);
    slurm_init_update_node_msg(&update);
    update.node_names = shared->node;
    update.node_state = NODE_STATE_DRAIN;
    update.reason = reason;
    if (slurm_update_node(&update) != SLURM_SUCCESS)
        slurm_error("nodespec: cannot drain %s: %m", shared->node);
}

/* A job that was deleted in the meantime must stay so. */
static bool is_still_running(uint32_t job)
{
    const slurm_job_info_t *now;

    controller_ask(job);
    now = controller_component(0);
    return now && (now->job_state & JOB_STATE_BASE) == JOB_RUNNING;
}

void fault_act(uint32_t job, bool is_batch, const char *folder)
{
    if (!shared || shared->fault == FAULT_NONE)
        return;
    /* The node must be out of use before the next job is given the place of this one. No user may
     * drain it, though, by filling a file that we gave them. */
    if (shared->fault == FAULT_NODE && !jobfiles_reclaim_room(folder))
        drain_node();
    if (is_batch && is_still_running(job) && slurm_requeue(job, 0) == SLURM_SUCCESS)
        slurm_error("nodespec: job %u goes back to its queue, as it cannot start on %s: %s", job,
                    shared->node, shared->err.text);
    else
        slurm_error("nodespec: job %u cannot start on %s: %s", job, shared->node, shared->err.text);
}
