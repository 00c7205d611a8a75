/* turn.c: Slurm makes the same call in each turn, and none after a plugin that refuses the job. So
 * the first turn leaves a mark on the job for each later one, which takes it off. The mark is a
 * secret, or a user could send a job that seems to have had its first turn. */
#include "plugins/job_submit/turn.h"

#include "lib/slurm/cluster.h"
#include "plugins/job_submit/descriptor.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

static size_t turns;
static char mark[64];

int turn_start(void)
{
    uint64_t secret[2];

    turns = cluster_plugin_listings(slurm_conf.job_submit_plugins);
    if (turns < 2 || *mark)
        return 0;
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return -1;
    snprintf(mark, sizeof mark, "_NODESPEC_TURN=%" PRIx64 "%" PRIx64, secret[0], secret[1]);
    return 0;
}

enum turn turn_begin(job_desc_msg_t *job)
{
    if (turns < 2)
        return TURN_ONLY;
    switch (descriptor_take_mark(job, mark)) {
    case 0:
        return TURN_FIRST;
    case 1:
        return TURN_LAST;
    default:
        return TURN_BETWEEN;
    }
}

void turn_pass_on(job_desc_msg_t *job)
{
    for (size_t i = 1; i < turns; i++)
        descriptor_add_mark(job, mark);
}
