/* doctor_nodes.c: runs a small job on each node. It goes through qsub as a user's would, since only
 * that shows whether the node has our plugin and programs. */
#include "commands/nodespec/doctor.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "commands/jobs/status.h"
#include "lib/jobs/job_reason.h"
#include "lib/policy/resolve.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define JOB_NAME "nodespec-doctor"
#define AS_ANOTHER_USER "run the doctor as a user who may use that node"

/* Jobs are given up once none has ended for PATIENCE_SECONDS. */
enum { MOST_AT_ONCE = 500, PATIENCE_SECONDS = 60, POLL_MICROSECONDS = 500000, FIRST_FAULT = 101 };

/* The job tells by its exit status, as the doctor may not be able to read what a node writes. */
static const char script[] = "#!/bin/sh\n"
                             "[ -n \"$PBS_JOBID\" ] && [ -s \"$PBS_NODEFILE\" ] || exit 101\n"
                             "[ -w \"${TMPDIR:-/tmp}\" ] || exit 102\n"
                             "'" NODESPEC_BINDIR "/pbsdsh' -c 1 /bin/true || exit 103\n";

static const char *const faults[] = {"it got no PBS_JOBID or PBS_NODEFILE",
                                     "it cannot write its TMPDIR", "pbsdsh does not work"};

struct trial {
    const char *node, *queue, *resources;
    struct jobid id;
    enum { TRIAL_NEW, TRIAL_SUBMITTED, TRIAL_DONE } state;
};

struct trials {
    struct trial *item;
    size_t count, submitted, passed; /* submitted counts those that have not ended */
};

static volatile sig_atomic_t interrupted;

static void interrupt(int signal)
{
    (void)signal;
    interrupted = true;
}

static void report(struct trial *trial, enum severity severity, const char *finding,
                   const char *fix)
{
    trial->state = TRIAL_DONE;
    doctor_report(severity, command_printf("node %s: %s", trial->node, finding), fix);
}

/* The least that a queue takes on this node, as -l has it. */
static const char *least_request(const struct doctor_site *site, const struct queue *queue,
                                 const char *node, struct pool *pool, struct request *request)
{
    const struct queue *server = policy_server_settings(site->policy);
    uint64_t slots = queue_limit(queue, server, RES_PROCCT, false)->amount;
    uint64_t seconds = queue_limit(queue, server, RES_WALLTIME, false)->amount;
    const char *nodes = pool_printf(pool, "%s:ppn=%" PRIu64, node, slots ? slots : 1);
    const char *walltime = pool_printf(pool, "%" PRIu64, seconds > 60 ? seconds : 60);
    struct origin origin = {0};
    struct errmsg err;

    *request = (struct request){.queue = queue->name, .name = JOB_NAME, .script = script};
    if (!nodes || !walltime ||
        resources_set(&request->resources, pool, RES_NODES, nodes, origin, &err) < 0 ||
        resources_set(&request->resources, pool, RES_WALLTIME, walltime, origin, &err) < 0)
        return NULL;
    return pool_printf(pool, "nodes=%s,walltime=%s", nodes, walltime);
}

/* Finds the first queue that would start such a job. If none would, why has the first refusal. */
static bool choose_queue(const struct doctor_site *site, const struct submitter *who,
                         struct trial *trial, struct errmsg *why)
{
    errmsg_format(why, 0, "no queue is started");
    for (size_t i = 0; i < site->queue_count && !trial->queue; i++) {
        struct resolution resolution;
        struct request request;
        struct pool pool = {0};
        struct errmsg err = {0};
        const char *resources = least_request(site, &site->queues[i], trial->node, &pool, &request);

        if (resources &&
            resolve_request(site->policy, &pool, site->inventory, who, &request, &resolution,
                            &err) == 0 &&
            !resolution.decision.stopped) {
            trial->queue = site->queues[i].name;
            trial->resources = command_printf("%s", resources);
        } else if (err.status && !why->status) {
            *why = err;
        }
        pool_release(&pool);
    }
    return trial->queue != NULL;
}

static struct trials plan_trials(const struct doctor_site *site)
{
    const struct inventory *inventory = site->inventory;
    struct trials trials = {.count = inventory->node_count};
    struct submitter who;
    struct errmsg why;

    if (submitter_look_up(&command_pool, getuid(), getgid(), &who) < 0)
        command_die(STATUS_FAILED,
                    "--nodes: you are not known on this host; run it as another user");
    trials.item = command_need(pool_array(&command_pool, trials.count, sizeof *trials.item));
    for (size_t i = 0; i < trials.count; i++) {
        const struct node_facts *facts = &inventory->classes[inventory->nodes[i].class_index].facts;
        struct trial *trial = &trials.item[i];

        trial->node = inventory->nodes[i].name;
        if (facts->down)
            report(trial, SEVERITY_WARNING, "is down or offline, so it was not tried",
                   "pbsnodes -ln says why");
        else if (!choose_queue(site, &who, trial, &why))
            report(trial, SEVERITY_WARNING,
                   command_printf("was not tried, as no queue takes your job there: %s", why.text),
                   AS_ANOTHER_USER);
    }
    return trials;
}

/* Runs one of our commands. *said is the last line that it printed. */
static int run(const char *const *words, const char *input, const char **said)
{
    struct words argv = {0}, environment = child_environment();
    int from = child_file(input, strlen(input)), to = child_file("", 0), status;
    char text[2048], *line;
    ssize_t length;

    for (; *words; words++)
        command_add(&argv, *words);
    lseek(from, 0, SEEK_SET);
    status = child_wait(child_spawn(&argv, &environment, from, to, to));
    length = pread(to, text, sizeof text - 1, 0);
    while (length > 0 && text[length - 1] == '\n')
        length--;
    text[length > 0 ? length : 0] = '\0';
    line = strrchr(text, '\n');
    *said = command_printf("%s", line ? line + 1 : text);
    close(from);
    close(to);
    return status;
}

static const char *by_hand(const struct trial *trial)
{
    return command_printf("try qsub -I -q %s -l %s, and read slurmd's log on that node",
                          trial->queue, trial->resources);
}

/* Returns false if the queue is full, and the trial must wait for others to end. */
static bool submit(struct trials *trials, struct trial *trial)
{
    static const char qsub[] = NODESPEC_BINDIR "/qsub";
    const char *words[] = {qsub, "-N", JOB_NAME, "-q", trial->queue, "-l", trial->resources, "-r",
                           "n",  "-m", "n",      "-j", "oe",         "-o", "/dev/null",      NULL};
    struct errmsg ignored;
    const char *said;
    int status = run(words, script, &said);

    if (status == 0 && jobid_parse(said, &trial->id, &ignored) == 0) {
        trial->state = TRIAL_SUBMITTED;
        trials->submitted++;
        return true;
    }
    /* Slurm's own limits on submitted jobs have no status of their own. */
    if (trials->submitted)
        return false;
    /* An account, a partition or a reservation that is closed to this user is no fault. */
    if (status == STATUS_DENIED)
        report(trial, SEVERITY_WARNING,
               command_printf("was not tried, as Slurm does not let you use it: %s", said),
               AS_ANOTHER_USER);
    else
        report(trial, SEVERITY_ERROR, command_printf("its job was refused: %s", said),
               by_hand(trial));
    return true;
}

static const char *reason_of(const struct job *job)
{
    struct builder text = {0};

    job_reason(job, &text);
    return command_need(builder_finish(&text, &command_pool));
}

static void judge(struct trials *trials, struct trial *trial, const struct job *job)
{
    const char *cause = job_cause_of_end(job);
    int status = -1;

    job_exit_status(job, &status);
    if (status == 0 && !cause) {
        trial->state = TRIAL_DONE;
        trials->passed++;
        return;
    }
    if (status >= FIRST_FAULT && status < FIRST_FAULT + (int)ARRAY_SIZE(faults))
        cause = faults[status - FIRST_FAULT];
    if (!cause)
        cause = command_printf("it ended with status %d", status);
    report(trial, SEVERITY_ERROR, command_printf("job %s failed: %s", job->full_id, cause),
           by_hand(trial));
}

static void delete (const struct job *job)
{
    static const char qdel[] = NODESPEC_BINDIR "/qdel";
    const char *said;

    if (run((const char *[]){qdel, job->full_id, NULL}, "", &said) != 0)
        command_notice(said);
}

/* Returns whether the trial is over. */
static bool look_at(struct trials *trials, struct trial *trial, const struct job *job,
                    bool gives_up)
{
    if (job->state == 'C') {
        judge(trials, trial, job);
        return true;
    }
    /* A node that cannot start a job sends it back to the queue. */
    if (job->restarts || job->state == 'H')
        report(trial, SEVERITY_ERROR,
               command_printf("could not start job %s: %s", job->full_id, reason_of(job)),
               by_hand(trial));
    else if (gives_up && job->started)
        report(trial, interrupted ? SEVERITY_WARNING : SEVERITY_ERROR,
               command_printf("job %s started, and did not end", job->full_id), by_hand(trial));
    else if (gives_up)
        report(trial, SEVERITY_WARNING,
               command_printf("was not tried, as its job did not start: %s", reason_of(job)),
               "run the doctor again when the node is free");
    else
        return false;
    delete (job);
    return true;
}

static void collect(struct trials *trials, bool gives_up)
{
    struct finder finder = {0};

    finder_load(&finder, (struct job_scope){.kind = SCOPE_ALL});
    for (size_t i = 0; i < trials->count; i++) {
        struct trial *trial = &trials->item[i];
        struct slurm_job source;
        struct job job;

        if (trial->state != TRIAL_SUBMITTED)
            continue;
        if (finder_find(&finder, trial->id, &source)) {
            job = status_job(&source);
            if (!look_at(trials, trial, &job, gives_up))
                continue;
        } else {
            report(trial, SEVERITY_WARNING, "Slurm forgot its job before the doctor saw the end",
                   "raise MinJobAge in slurm.conf");
        }
        trials->submitted--;
    }
    job_table_release(&finder.table);
}

/* Returns the position of the first trial that is still to be submitted. */
static size_t submit_more(struct trials *trials, size_t next)
{
    for (; next < trials->count && trials->submitted < MOST_AT_ONCE && !interrupted; next++)
        if (trials->item[next].state == TRIAL_NEW && !submit(trials, &trials->item[next]))
            break;
    return next;
}

static void show_progress(const struct trials *trials, bool shown)
{
    if (!isatty(STDERR_FILENO))
        return;
    fflush(stdout);
    fputs("\r\033[K", stderr);
    if (shown)
        fprintf(stderr, "%zu of %zu nodes have passed; waiting for %zu", trials->passed,
                trials->count, trials->submitted);
}

void doctor_check_nodes(const struct doctor_site *site)
{
    struct trials trials = plan_trials(site);
    time_t last_end;
    size_t next;

    /* So that no job is left behind. */
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    next = submit_more(&trials, 0);
    last_end = time(NULL);
    while (trials.submitted) {
        size_t before = trials.submitted;

        show_progress(&trials, true);
        usleep(POLL_MICROSECONDS);
        show_progress(&trials, false);
        collect(&trials, interrupted || time(NULL) - last_end >= PATIENCE_SECONDS);
        if (trials.submitted == before)
            continue;
        next = submit_more(&trials, next);
        last_end = time(NULL);
    }
    if (interrupted)
        doctor_report(SEVERITY_ERROR, "the trial of the nodes was interrupted", NULL);
    doctor_report(trials.passed ? SEVERITY_OK : SEVERITY_ERROR,
                  command_printf("a job ran on %zu of %zu nodes", trials.passed, trials.count),
                  NULL);
}
