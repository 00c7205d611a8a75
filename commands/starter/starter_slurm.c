/* starter_slurm.c: the starter's requests to Slurm, as the job's user. ask.h has the verbs. */
#include "commands/common/command.h"
#include "commands/starter/ask.h"
#include "lib/formats/notes.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat_jobs.h"
#include "lib/tasks/step.h"
#include "lib/util/text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_FOR_DAEMONS = 600,
    MAX_MISSES = 5, /* a node that is missed so often is not just restarting */
    SAID_MAX_TEXT = 1 << 16,
};

/* The step that readies the other nodes of one component. */
struct join {
    struct step_request request;
    struct srun srun;
    bool is_done;
    int misses;
};

/* Returns whether it failed only because Slurm's daemons were restarting. */
static bool await_join(struct join *join)
{
    FILE *errors = command_need(fdopen(join->srun.errors, "r"));
    struct builder text = {0};
    const char *said;
    int status = -1;

    close(join->srun.input);
    close(join->srun.output);
    builder_read(&text, errors, SAID_MAX_TEXT);
    fclose(errors);
    said = command_need(builder_finish(&text, &command_pool));
    waitpid(join->srun.pid, &status, 0);
    join->is_done = status == 0;
    if (join->is_done)
        return false;
    if (step_failure_of(said) != STEP_OTHER_FAILURE)
        return true;
    if (step_missed_a_node(said) && ++join->misses < MAX_MISSES)
        return true;
    fputs(said, stderr);
    return false;
}

static struct join *plan_joins(const struct layout *layout)
{
    struct join *joins = command_need(pool_array(&command_pool, layout->components, sizeof *joins));

    for (uint32_t i = 0; i < layout->components; i++) {
        joins[i].request = (struct step_request){
            .name = "join", .program = STARTER_PROGRAM, .layout = layout, .component = i};
        joins[i].is_done = true;
    }
    for (size_t i = 1; i < layout->count; i++) {
        struct join *join = &joins[layout->nodes[i].component];

        command_add(&join->request.hosts, layout->nodes[i].host);
        join->is_done = false;
    }
    return joins;
}

/* Returns whether to try again. A node that is ready already takes no harm from that. */
static bool try_joins(struct join *joins, size_t count)
{
    bool must_wait = false, has_failed = false;
    struct errmsg err;

    for (size_t i = 0; i < count; i++)
        if (!joins[i].is_done && step_start(&joins[i].request, &joins[i].srun, &err) < 0)
            command_fail(&err);
    for (size_t i = 0; i < count; i++) {
        if (joins[i].is_done)
            continue;
        if (await_join(&joins[i]))
            must_wait = true;
        else if (!joins[i].is_done)
            has_failed = true;
    }
    if (has_failed)
        exit(STATUS_FAILED);
    return must_wait;
}

static bool join_nodes(uint32_t job, const char *argument)
{
    const char *text = getenv(LAYOUT_VARIABLE);
    time_t deadline = time(NULL) + SECONDS_FOR_DAEMONS;
    struct layout layout;
    struct errmsg err;
    struct join *joins;

    (void)job;
    (void)argument;
    if (layout_decode(&command_pool, text ? text : "", &layout, &err) < 0)
        command_fail(&err);
    joins = plan_joins(&layout);
    setenv(ENV_JOIN, "1", 1);
    while (try_joins(joins, layout.components)) {
        if (time(NULL) > deadline)
            return false;
        sleep(1);
    }
    return true;
}

static const slurm_job_info_t *load(uint32_t job)
{
    job_info_msg_t *reply;

    if (slurm_load_job(&reply, job, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        exit(STATUS_FAILED);
    /* The element that has its array's id gets all the others too. */
    for (uint32_t i = 0; i < reply->record_count; i++)
        if (reply->job_array[i].job_id == job)
            return &reply->job_array[i];
    exit(STATUS_FAILED);
}

static bool is_running(uint32_t job, const char *argument)
{
    (void)argument;
    return (load(job)->job_state & JOB_STATE_BASE) == JOB_RUNNING;
}

static bool is_ending(uint32_t job, const char *argument)
{
    uint32_t state = load(job)->job_state & JOB_STATE_BASE;

    (void)argument;
    return state != JOB_RUNNING && state != JOB_SUSPENDED;
}

/* Slurm would also run a job again that has just been deleted. */
static bool requeue(uint32_t job, const char *argument)
{
    return is_running(job, argument) && slurm_requeue(job, 0) == SLURM_SUCCESS;
}

static bool print_end_time(uint32_t job, const char *argument)
{
    (void)argument;
    return printf("%lld", (long long)load(job)->end_time) > 0;
}

static bool send_signal(uint32_t job, const char *argument)
{
    uint16_t number = (uint16_t)text_number_or_zero(argument);

    return number && slurm_kill_job(job, number, KILL_JOB_BATCH) == SLURM_SUCCESS;
}

static job_desc_msg_t update_for(uint32_t job)
{
    job_desc_msg_t update;

    slurm_init_job_desc_msg(&update);
    compat_address_job(&update, job);
    return update;
}

static bool spare_mail(uint32_t job, const char *argument)
{
    job_desc_msg_t update = update_for(job);

    (void)argument;
    update.mail_type = load(job)->mail_type & ~MAIL_JOB_FAIL;
    return slurm_update_job(&update) == SLURM_SUCCESS;
}

static bool note_undelivered(uint32_t job, const char *argument)
{
    const char *comment = load(job)->comment;
    struct job_notes notes = job_notes_read(&command_pool, comment);
    job_desc_msg_t update = update_for(job);

    /* The output and the errors can both fail. */
    if (notes.undelivered && argument)
        argument = command_printf("%s; %s", notes.undelivered, argument);
    notes.undelivered = argument;
    update.comment = command_need(job_notes_write(&command_pool, comment, &notes));
    return slurm_update_job(&update) == SLURM_SUCCESS;
}

static const struct {
    const char *name;
    bool (*run)(uint32_t job, const char *argument);
} verbs[] = {
    {VERB_JOIN, join_nodes},         {VERB_REQUEUE, requeue},
    {VERB_IS_RUNNING, is_running},   {VERB_IS_ENDING, is_ending},
    {VERB_END_TIME, print_end_time}, {VERB_SIGNAL, send_signal},
    {VERB_SPARE_MAIL, spare_mail},   {VERB_UNDELIVERED, note_undelivered},
};

int main(int argc, char **argv)
{
    static char name[] = "nodespec";

    program_invocation_short_name = name;
    for (size_t i = 0; argc >= 3 && i < ARRAY_SIZE(verbs); i++) {
        if (strcmp(argv[2], verbs[i].name) != 0)
            continue;
        /* Slurm signals the whole job when it ends or is requeued, as we may be asking just then.
         * The answer must not die of that. The steps of a join must. */
        if (strcmp(argv[2], VERB_JOIN) != 0)
            signal(SIGTERM, SIG_IGN);
        cluster_connect();
        return verbs[i].run((uint32_t)text_number_or_zero(argv[1]), argv[3]) ? 0 : STATUS_FAILED;
    }
    command_die(STATUS_USAGE, "starter-slurm: this program is for the starter");
}
