#include "commands/status/control.h"
#include "commands/status/queues.h"
#include "lib/request/depend.h"
#include "lib/request/list.h"
#include "lib/request/mail.h"
#include "lib/request/units.h"
#include "lib/slurm/answer.h"
#include "lib/slurm/job_control.h"
#include "lib/slurm/job_needs.h"
#include "lib/util/text.h"

#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qalter [-N NAME] [-l walltime=TIME] [-m POINTS] [-M ADDRESSES] [-A ACCOUNT]\n"
    "              [-W depend=LIST] [-a DATE] [-r y|n] [-t INDEXES | -t %LIMIT] ID...\n"
    "\n"
    "Changes jobs. The values are written as for qsub. Nodes, memory and output files cannot\n"
    "change: delete the job and submit it again.\n"
    "  -A, -W, -a   only before the job starts; -W depend= removes its dependencies\n"
    "  -t INDEXES   only these elements of an array, such as 1,4-6\n"
    "  -t %LIMIT    how many elements of an array may run at once; 0 for no limit\n";

#define RESUBMIT "delete the job and submit it again"

static job_desc_msg_t change;
static struct resources resources;
static struct depend depend;

static void read_resources(char *list)
{
    struct errmsg err;

    for (char *item; (item = list_next(&list, ","));) {
        const char *value = list_value(item);
        int id = resource_find(item, &err);

        if (id < 0 || resources_set(&resources, &command_pool, (enum resource_id)id,
                                    value ? value : "", (struct origin){0}, &err) < 0)
            command_fail(&err);
    }
}

static void read_dependencies(char *text)
{
    const char *value = list_value(text);
    struct errmsg err;

    if (!value || strcasecmp(text, "depend") != 0)
        command_die(STATUS_USAGE, "-W %.80s cannot be changed, only depend=; " RESUBMIT, text);
    depend = (struct depend){.slurm = ""};
    if (*value && depend_parse(&command_pool, value, &depend, &err) < 0)
        command_fail(&err);
    change.dependency = (char *)depend.slurm;
}

static void read_mail_points(const char *text)
{
    struct errmsg err;
    int events = mail_points_parse(text, &err);

    if (events < 0)
        command_die(err.status, "-m: %s", err.text);
    change.mail_type = (events & MAIL_ON_BEGIN ? MAIL_JOB_BEGIN : 0) |
                       (events & MAIL_ON_END ? MAIL_JOB_END : 0) |
                       (events & MAIL_ON_FAILURE ? MAIL_JOB_FAIL : 0);
}

static char *read_text(int option, char *text)
{
    char *masked = command_printf("%s", text);

    text_mask_controls(masked);
    if (!*text || strcmp(masked, text) != 0 || strlen(text) > 256)
        command_die(STATUS_USAGE, "-%c: give 1 to 256 characters that can be printed", option);
    return text;
}

static void read_array_option(struct control *control, char *text)
{
    if (*text != '%' && strchr(text, '%'))
        command_die(STATUS_BAD_ARRAY, "-t: give indexes or a limit such as %%5, not both");
    if (*text != '%')
        control_read_indexes(control, text);
    else if (text_only(text + 1, TEXT_DIGITS) && strlen(text) < 9)
        change.array_inx = text + 1;
    else
        command_die(STATUS_BAD_ARRAY, "-t: '%.80s' is not a limit; write it like %%5", text);
}

static void read_option(struct control *control, int option, char *value)
{
    struct errmsg err;

    switch (option) {
    case 'N':
        change.name = read_text(option, value);
        break;
    case 'A':
        change.account = read_text(option, value);
        break;
    case 'M':
        change.mail_user = read_text(option, value);
        break;
    case 'm':
        read_mail_points(value);
        break;
    case 'l':
        read_resources(value);
        break;
    case 'W':
        read_dependencies(value);
        break;
    case 't':
        read_array_option(control, value);
        break;
    case 'a':
        if (date_parse(value, time(NULL), &change.begin_time, &err) < 0)
            command_die(STATUS_USAGE, "-a: %s", err.text);
        break;
    case 'r':
        if (!text_equal(value, "y") && !text_equal(value, "n"))
            command_die(STATUS_USAGE, "-r: '%.80s' is neither y nor n", value);
        change.requeue = *value == 'y';
        break;
    case 'h':
        command_die(STATUS_USAGE, "-h is not for qalter here; use qhold or qrls");
    case 'q':
        command_die(STATUS_USAGE, "-q is not for qalter; use qmove");
    case '?':
        status_usage(usage, NULL);
    default:
        command_die(STATUS_USAGE, "-%c cannot be changed after submission; " RESUBMIT, option);
    }
}

/* Slurm takes a job that it does not know for one that has ended well. */
static void check_parents(void)
{
    struct finder finder = {.expected = depend.count};
    char text[JOBID_TEXT_SIZE];
    struct job job;

    for (size_t i = 0; i < depend.count; i++) {
        struct jobid id = depend.parents[i].id;

        if (depend.parents[i].must_be_array && id.form == JOBID_PLAIN)
            id.form = JOBID_ARRAY;
        if (!finder_find(&finder, id, &job))
            command_die(STATUS_BAD_DEPENDENCY, "depend: there is no job %s; see qstat",
                        jobid_format(id, status_server(), text));
    }
    job_table_release(&finder.table);
}

/* Naming a value that the job already has is no change. */
static int check_fixed_resources(const struct job_view *view, struct errmsg *err)
{
    struct job_needs needs;

    if (job_needs(view, &needs, err) < 0)
        return -1;
    for (enum resource_id id = 0; id < RES_COUNT; id++) {
        const char *text = resources.item[id].text;

        if (id != RES_WALLTIME && text && !text_equal(text, needs.resources.item[id].text))
            return errmsg_set(err, view->started ? STATUS_RUNNING : STATUS_BAD_VALUE,
                              "%s cannot be changed, as the job was planned for it; delete the job "
                              "and resubmit it",
                              resource_name(id));
    }
    return 0;
}

static int check_queue_limits(const struct job_view *view, struct errmsg *err)
{
    const struct policy *policy = status_policy(err);
    struct resources only = {.item[RES_WALLTIME] = resources.item[RES_WALLTIME]};
    struct queue queue = queue_open(view->queue);

    if (!policy)
        return -1;
    if (policy_queue(policy, view->queue))
        queue = *policy_queue(policy, view->queue);
    queue.partition = view->info->partition;
    queue.max.item[RES_WALLTIME] = queue_maximum(&queue, RES_WALLTIME);
    return queue_check_limits(&queue, policy_server_settings(policy), &only, err);
}

/* An operator may give a running job more time, even past its queue's limit. */
static int check_walltime(const struct job_view *view, uint32_t minutes, struct errmsg *err)
{
    if (view->started && minutes > view->info->time_limit)
        return job_require_operator(view, "raise the walltime of a running job", err);
    return check_queue_limits(view, err);
}

static bool has_accounting(void)
{
    return slurm_conf.accounting_storage_type &&
           strstr(slurm_conf.accounting_storage_type, "slurmdbd");
}

/* Unless it enforces associations, Slurm turns an account that it does not know into the default.
 */
static int confirm_account(const struct job_view *view, struct errmsg *err)
{
    struct finder finder = {0};
    struct job job;
    int result = 0;

    if (view->job.id.form != JOBID_ARRAY && finder_find(&finder, view->job.id, &job) &&
        (!job.parts[0]->account || strcasecmp(job.parts[0]->account, change.account) != 0))
        result = errmsg_set(
            err, STATUS_BAD_VALUE, "-A: %.80s is not an account of %s, so Slurm charges %.80s",
            change.account, view->user, job.parts[0]->account ? job.parts[0]->account : "none");
    job_table_release(&finder.table);
    return result;
}

static int alter(const struct job_view *view, struct errmsg *err)
{
    const struct resource *walltime = &resources.item[RES_WALLTIME];
    struct job_notes notes = view->notes;
    job_desc_msg_t mine = change;

    if (job_require_unfinished(view, err) < 0 || check_fixed_resources(view, err) < 0)
        return -1;
    if (view->started && (change.account || change.dependency || change.begin_time))
        return errmsg_set(err, STATUS_RUNNING,
                          "-A, -W and -a cannot be changed while the job runs");
    if (change.array_inx && view->job.id.form == JOBID_PLAIN)
        return errmsg_set(err, STATUS_BAD_ARRAY, "-t needs an array; name one, like 12[]");
    if (walltime->text) {
        job_set_walltime(&mine, &notes, walltime->amount);
        if (check_walltime(view, mine.time_limit, err) < 0)
            return -1;
    }
    if (change.account && !has_accounting()) {
        notes.account = change.account;
        mine.account = NULL;
    }
    if (job_update(view, mine, &notes, err) < 0)
        return -1;
    return mine.account ? confirm_account(view, err) : 0;
}

int main(int argc, char **argv)
{
    const struct resource *walltime = &resources.item[RES_WALLTIME];
    struct control control = {.apply = alter};

    command_begin(argc, argv, usage);
    slurm_init_job_desc_msg(&change);
    for (int option;
         (option = getopt(argc, argv, "a:A:c:e:h:j:k:l:m:M:nN:o:p:q:r:S:t:u:v:W:x:")) != -1;)
        read_option(&control, option, optarg);
    if (optind == argc)
        status_usage(usage, "no job is named");
    /* To Slurm, 0 minutes is no limit at all. */
    if (walltime->text && !walltime->amount)
        command_die(STATUS_BAD_VALUE, "walltime: 0 leaves the job no time; to end it, use qdel");
    status_connect();
    check_parents();
    return command_end(control_jobs(&control, argv + optind, (size_t)(argc - optind)));
}
