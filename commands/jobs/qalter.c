#include "commands/common/parents.h"
#include "commands/jobs/control.h"
#include "commands/jobs/queues.h"
#include "lib/jobs/job_control.h"
#include "lib/jobs/job_needs.h"
#include "lib/slurm/error.h"
#include "lib/slurm/job_descriptor.h"
#include "lib/util/text.h"

#include <string.h>

static const char usage[] =
    "usage: qalter [-N NAME] [-l walltime=TIME] [-m POINTS] [-M ADDRESSES] [-A ACCOUNT]\n"
    "              [-W depend=LIST] [-a DATE] [-p PRIORITY] [-r y|n] [-t INDEXES | %LIMIT] ID...\n"
    "\n"
    "Changes jobs. The values are written as for qsub. Nodes, memory and output files cannot\n"
    "change: delete the job and submit it again.\n"
    "  -A, -W, -a   only before the job starts; -W depend= removes its dependencies\n"
    "  -t INDEXES   only these elements of an array, such as 1,4-6\n"
    "  -t %LIMIT    how many elements of an array may run at once; 0 for no limit\n";

#define RESUBMIT "delete the job and resubmit it"

static struct options options;
static job_desc_msg_t change;

static void read_slot_limit(const char *text)
{
    if (!text_only(text + 1, TEXT_DIGITS) || strlen(text) > 9)
        command_die(STATUS_BAD_ARRAY, "-t: '%.80s' is not a limit; write it like %%5", text);
    change.array_inx = (char *)text + 1;
}

/* Takes what means something else to qsub. Returns whether the setting is left for qsub's reader.
 */
static bool screen_setting(struct job_action *action, const struct written_option *option)
{
    if (option->id == OPT_QUEUE)
        command_die(STATUS_USAGE, "-q is not for qalter; use qmove");
    if (option->id == OPT_HOLD)
        command_die(STATUS_USAGE, "-h is not for qalter here; use qhold or qrls");
    if (!option_is(option->id, OPTION_ALTER | OPTION_ALTER_WAITING))
        command_die(STATUS_USAGE, "%s cannot be changed after submission; " RESUBMIT,
                    option_spelling(option->id));
    if (option->id == OPT_DEPEND && !*option->value)
        change.dependency = "";
    else if (option->id != OPT_ARRAY)
        return true;
    else if (*option->value == '%')
        read_slot_limit(option->value);
    else if (strchr(option->value, '%'))
        command_die(STATUS_BAD_ARRAY, "-t: give indexes or a limit such as %%5, not both");
    else
        control_read_indexes(action, option->value);
    return false;
}

/* Returns the operands. */
static struct words read_options(int argc, char **argv, struct job_action *action)
{
    struct written_options given = {0}, left = {0};
    struct errmsg err;

    if (written_from_command(&command_pool, (const char *const *)argv + 1, (size_t)argc - 1, &given,
                             &err) < 0)
        status_usage(usage, err.text);
    for (const struct written_option *option = given.first; option; option = option->next) {
        if (screen_setting(action, option) &&
            written_add(&command_pool, &left, option->id, option->value, option->origin, &err) < 0)
            command_fail(&err);
    }
    if (options_read(&command_pool, &(struct written_options){0}, &left, time(NULL), &options,
                     &err) < 0)
        command_fail(&err);
    if (!given.operands.count)
        status_usage(usage, "no job is named");
    return given.operands;
}

static void fill_change(void)
{
    const struct resource *walltime = &options.request.resources.item[RES_WALLTIME];
    struct job_fields fields = job_fields_of(&options);

    /* To Slurm, 0 minutes is no limit at all. */
    if (walltime->text && !walltime->amount)
        command_die(STATUS_BAD_VALUE, "walltime: 0 leaves the job no time; to end it, use qdel");
    if (fields.dependency)
        fields.dependency = parents_check(&options.depend);
    job_fields_to_descriptor(&fields, descriptor_borrow, &change);
}

/* Naming a value that the job already has is no change. */
static int check_fixed_resources(const struct job *job, struct errmsg *err)
{
    struct job_needs needs;

    if (job_needs(job, &needs, err) < 0)
        return -1;
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const char *text = options.request.resources.item[id].text;

        if (id != RES_WALLTIME && text && !text_equal(text, needs.resources.item[id].text))
            return errmsg_set(err, job->started ? STATUS_RUNNING : STATUS_BAD_VALUE,
                              "%s cannot be changed, as the job was planned for it; " RESUBMIT,
                              resource_name(id));
    }
    return 0;
}

static int check_queue_limits(const struct job *job, bool raises, struct job_change *planned,
                              struct errmsg *err)
{
    const struct policy *policy = status_policy(err);
    struct resources only = {.item[RES_WALLTIME] = options.request.resources.item[RES_WALLTIME]};
    struct queue queue = queue_open(job->queue);

    if (!policy)
        return -1;
    if (policy_queue(policy, job->queue))
        queue = *policy_queue(policy, job->queue);
    else if (raises && !text_equal(job->queue, job->partition))
        return job_change_needs_operator(
            planned, job,
            command_printf("raise a walltime in queue %.80s, whose limits this host does not know; "
                           "ask an admin to copy the policy files here",
                           job->queue),
            err);
    queue.partition = job->partition;
    queue.max.item[RES_WALLTIME] = queue_maximum(&queue, RES_WALLTIME);
    return queue_check_limits(&queue, policy_server_settings(policy), &only, err);
}

/* An operator may give a running job more time, even past its queue's limit. */
static int check_walltime(const struct job *job, uint32_t minutes, struct job_change *planned,
                          struct errmsg *err)
{
    bool raises = minutes > job_slurm_info(job)->time_limit;

    if (job->started && raises)
        return job_change_needs_operator(planned, job, "raise the walltime of a running job", err);
    return check_queue_limits(job, raises, planned, err);
}

static bool has_accounting(void)
{
    return slurm_conf.accounting_storage_type &&
           strstr(slurm_conf.accounting_storage_type, "slurmdbd");
}

/* Unless it enforces associations, Slurm turns an account that it does not know into the default.
 */
static int confirm_account(const struct job *job, struct errmsg *err)
{
    struct finder finder = {0};
    struct slurm_job found;
    int result = 0;

    if (job->id.form != JOBID_ARRAY && finder_find(&finder, job->id, &found) &&
        (!found.records[0]->account || strcasecmp(found.records[0]->account, change.account) != 0))
        result =
            errmsg_set(err, STATUS_BAD_VALUE,
                       "-A: %.80s is not an account of %s, so Slurm charges %.80s", change.account,
                       job->user, found.records[0]->account ? found.records[0]->account : "none");
    job_table_release(&finder.table);
    return result;
}

static int alter(const struct job *job, const void *unused, struct job_change *planned,
                 struct errmsg *err)
{
    const struct resource *walltime = &options.request.resources.item[RES_WALLTIME];
    struct job_notes notes = job->notes;
    job_desc_msg_t mine = change;

    (void)unused;
    if (job_require_unfinished(job, err) < 0 || check_fixed_resources(job, err) < 0)
        return -1;
    if (job->started && (change.account || change.dependency || change.begin_time))
        return errmsg_set(err, STATUS_RUNNING,
                          "-A, -W and -a cannot be changed while the job runs");
    if (change.array_inx && job->id.form == JOBID_PLAIN)
        return errmsg_set(err, STATUS_BAD_ARRAY, "-t needs an array; name one, like 12[]");
    if (walltime->text) {
        job_set_walltime(&mine, &notes, walltime->amount);
        if (check_walltime(job, mine.time_limit, planned, err) < 0)
            return -1;
    }
    if (change.account && !has_accounting()) {
        notes.account = change.account;
        mine.account = NULL;
    }
    if (options_text(&options, OPT_PRIORITY))
        notes.priority = options_text(&options, OPT_PRIORITY);
    if (job_change_update(planned, job, mine, &notes, err) < 0)
        return -1;
    if (!mine.account)
        return 0;
    return job_change_send(planned, err) < 0 ? -1 : confirm_account(job, err);
}

int main(int argc, char **argv)
{
    struct job_action action = {.plan = alter};
    struct words ids;

    command_begin(argc, argv, usage);
    slurm_init_job_desc_msg(&change);
    ids = read_options(argc, argv, &action);
    fill_change();
    status_connect();
    return command_end(control_jobs(&action, (char *const *)ids.item, ids.count));
}
