#include "plugins/spank/controller.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

/* As long as Slurm's own daemon tries to report a job's end. */
enum { SECONDS_TO_WAIT = 3600 };

static job_info_msg_t *reply;
static uint32_t job_id;
static int failure;

static void load(uint32_t job)
{
    time_t deadline = time(NULL) + SECONDS_TO_WAIT;

    job_id = job;
    slurm_free_job_info_msg(reply);
    while (slurm_load_job(&reply, job, SHOW_DETAIL | SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
        reply = NULL;
        failure = errno;
        /* Anything else is a controller that is down, busy, or not yet in charge. */
        if (failure == ESLURM_INVALID_JOB_ID || time(NULL) > deadline)
            return;
        sleep(1);
    }
}

void controller_ask(uint32_t job)
{
    const slurm_job_info_t *own;

    load(job);
    own = controller_component(0);
    if (own && own->het_job_id && own->het_job_id != job)
        load(own->het_job_id);
}

const slurm_job_info_t *controller_component(size_t index)
{
    /* The element that has its array's id gets all the others too. */
    for (uint32_t i = 0; reply && i < reply->record_count; i++) {
        const slurm_job_info_t *job = &reply->job_array[i];

        if (index == 0 && job->job_id == job_id)
            return job;
        if (index > 0 && job->het_job_id == job_id && job->het_job_offset == index)
            return job;
    }
    return NULL;
}

const char *controller_failure(void)
{
    return slurm_strerror(failure);
}
