#include "commands/jobs/control.h"
#include "lib/jobs/job_alter.h"
#include "lib/jobs/job_reason.h"
#include "lib/jobs/job_run.h"
#include "lib/util/text.h"

#include <unistd.h>

static const char usage[] =
    "usage: qrun [-a] [-H NODES] ID...\n"
    "\n"
    "Starts jobs ahead of all others, even if they are held or their queue is stopped. For\n"
    "operators. A job whose nodes are busy stays first in line.\n"
    "  -a         does not wait for the jobs to start\n"
    "  -H NODES   runs them on these, written as for -l nodes=, such as c1:ppn=4+c2:ppn=4\n";

/* Only backfill starts a job of several components, and by default it runs every 30 seconds. */
enum { PLAIN_WAIT_SECONDS = 10, BACKFILL_WAIT_SECONDS = 45, LOOK_MICROSECONDS = 200000 };

static int await_start(const char *text, time_t asked_at)
{
    struct finder finder = {0};
    struct builder reason = {0};
    struct slurm_job found;
    struct errmsg err;
    struct jobid id;
    struct job job;

    if (jobid_parse(text, &id, &err) < 0)
        return command_report(&err);
    for (;; usleep(LOOK_MICROSECONDS)) {
        if (!finder_find(&finder, id, &found))
            return 0;
        status_reader.now = time(NULL);
        job = status_job(&found);
        if (!job_is_waiting(&job))
            return 0;
        if (status_reader.now - asked_at >
            (job.component_count > 1 ? BACKFILL_WAIT_SECONDS : PLAIN_WAIT_SECONDS))
            break;
    }
    job_reason(&job, &reason);
    errmsg_format(&err, STATUS_FAILED, "%.200s: has not started, and stays first in line: %s", text,
                  (char *)command_need(builder_finish(&reason, &command_pool)));
    return command_report(&err);
}

/* One bare name keeps the job's slots, as host= does. */
static void read_nodes(const char *text, struct resources *resources)
{
    enum resource_id id = text_is_name(text) ? RES_HOST : RES_NODES;
    struct errmsg err;

    if (resources_set(resources, &command_pool, id, text, (struct origin){0}, &err) < 0)
        command_fail(&err);
}

int main(int argc, char **argv)
{
    struct alteration alteration = {0};
    struct job_action run, alter, check;
    const struct policy *policy;
    bool waits = true, names_nodes = false;
    struct errmsg err;
    int option, status = 0;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "aH:")) != -1) {
        if (option == 'a') {
            waits = false;
        } else if (option == 'H') {
            read_nodes(optarg, &alteration.resources);
            names_nodes = true;
        } else {
            status_usage(usage, NULL);
        }
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    policy = status_policy(&err);
    if (!policy)
        command_fail(&err);
    check = job_action_may_run(policy);
    run = job_action_run(policy);
    alter = job_action_alter(&alteration, (struct array){0});
    for (int i = optind; i < argc; i++) {
        int outcome = control_jobs(&check, &argv[i], 1);

        if (!outcome && names_nodes)
            outcome = control_jobs(&alter, &argv[i], 1);
        if (!outcome)
            outcome = control_jobs(&run, &argv[i], 1);
        if (!outcome && waits)
            outcome = await_start(argv[i], time(NULL));
        if (outcome)
            status = outcome;
    }
    return command_end(status);
}
