#include "plugins/spank/controller.h"

#include <errno.h>

static job_info_msg_t *reply;
static uint32_t job_id;
static int failure;

void controller_ask(uint32_t job)
{
    job_id = job;
    if (slurm_load_job(&reply, job, SHOW_DETAIL | SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
        reply = NULL;
        failure = errno;
    }
}

const slurm_job_info_t *controller_component(size_t index)
{
    /* The element that has its array's id gets all the others too. */
    for (uint32_t i = 0; reply && i < reply->record_count; i++) {
        const slurm_job_info_t *job = &reply->job_array[i];

        if (index ? job->het_job_id == job_id && job->het_job_offset == index
                  : job->job_id == job_id)
            return job;
    }
    return NULL;
}

const char *controller_failure(void)
{
    return slurm_strerror(failure);
}
