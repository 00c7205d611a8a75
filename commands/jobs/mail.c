/* slurmctld runs this as its MailProg, with the job in the environment. */
#include "commands/common/child.h"
#include "commands/jobs/status.h"
#include "lib/jobs/bounded.h"
#include "lib/jobs/job_details.h"
#include "lib/jobs/job_story.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: nodespec-mail -s SUBJECT ADDRESSES\n"
    "\n"
    "Sends the mail of a PBS job with Torque's subject and body: id, exit status, usage and "
    "cause.\n"
    "Name it as MailProg in slurm.conf. It hands each message to mail, or to $NODESPEC_MAILER.\n";

/* Slurm sends the mail as the job ends, before its nodes are free and its usage has reached the
 * database. slurmctld gives a MailProg two minutes. */
enum { SETTLE_SECONDS = 20, COMPOSE_SECONDS = 60, FIRST_PAUSE_MICROSECONDS = 200000 };

static struct jobid id_from_environment(const char *subject)
{
    uint32_t array = (uint32_t)text_number_or_zero(getenv("SLURM_ARRAY_JOB_ID"));
    uint32_t index = (uint32_t)text_number_or_zero(getenv("SLURM_ARRAY_TASK_ID"));

    if (!array)
        return (struct jobid){.number = (uint32_t)text_number_or_zero(getenv("SLURM_JOB_ID"))};
    if (text_after(subject, "Slurm Array Summary"))
        return (struct jobid){.number = array, .form = JOBID_ARRAY};
    return (struct jobid){array, JOBID_ELEMENT, index};
}

static bool has_settled(const struct job *job)
{
    bool usage_will_come = job->started && database_exists() && steps_are_measured();

    return job->state == 'C' && (job->usage.known || !usage_will_come);
}

static bool load_job(struct finder *finder, struct jobid id, bool at_end, struct job *job)
{
    time_t deadline = time(NULL) + SETTLE_SECONDS;

    for (useconds_t pause = FIRST_PAUSE_MICROSECONDS;; pause *= 2) {
        struct job_details details = {.pool = &command_pool, .ids = &id, .count = 1};
        struct slurm_job source;

        if (!finder_find(finder, id, &source))
            return false;
        *job = status_job(&source);
        if (!at_end || !job->head || job_is_waiting(job))
            return true;
        if (job->state == 'C')
            job_details_add(&details, job);
        if (has_settled(job) || details.database_failure.status || time(NULL) >= deadline)
            return true;
        usleep(pause);
    }
}

/* Answers with the subject on the first line, and then the body. */
static bool compose(const void *subject, FILE *answer)
{
    const char *event = getenv("SLURM_JOB_MAIL_TYPE"), *letter;
    bool at_end = text_equal(event, "Ended") || text_equal(event, "Failed");
    struct finder finder = {.hosts = true};
    struct errmsg err;
    struct job job;

    if (!at_end && !text_equal(event, "Began"))
        return false;
    status_connect();
    if (!load_job(&finder, id_from_environment(subject), at_end, &job) || !job.head)
        return false;
    /* It has been requeued, and the model is already that of its next run. */
    if (at_end && job_is_waiting(&job))
        return false;
    letter = job_letter(&job, !at_end, &err);
    return letter && fprintf(answer, "PBS JOB %s\n%s", job.full_id, letter) > 0;
}

static int send_mail(const char *subject, const char *body, char *addresses)
{
    const char *mailer = getenv("NODESPEC_MAILER");
    struct words argv = {0}, environment = {.item = (const char **)environ};
    int input = child_file(body, strlen(body));

    command_add(&argv, mailer ? mailer : "mail");
    command_add(&argv, "-s");
    command_add(&argv, subject);
    command_add(&argv, addresses);
    lseek(input, 0, SEEK_SET);
    return child_wait(child_spawn(&argv, &environment, input, STDOUT_FILENO, STDERR_FILENO));
}

int main(int argc, char **argv)
{
    struct bounded_answer composed;
    struct errmsg err;
    char *body;

    command_begin(argc, argv, usage);
    if (argc != 4 || !text_equal(argv[1], "-s"))
        status_usage(usage, "slurmctld gives a subject and the addresses");
    /* sbatch takes any text as an address, and a mail program would take this one as an option. */
    if (*argv[3] == '-')
        command_die(STATUS_USAGE, "'%.80s' is not a list of addresses", argv[3]);
    /* Whatever goes wrong in composing, the mail still goes out as Slurm wrote it. */
    if (bounded_ask(&command_pool, compose, argv[2], COMPOSE_SECONDS, &composed, &err) < 0)
        return send_mail(argv[2], "", argv[3]);
    body = composed.bytes;
    strsep(&body, "\n");
    return send_mail(composed.bytes, body ? body : "", argv[3]);
}
