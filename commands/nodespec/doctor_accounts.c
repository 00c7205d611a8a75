/* doctor_accounts.c: whether Slurm's accounts and partitions let in those whom the queues do, and
 * whether it records what their jobs use. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/jobs/filter.h"
#include "lib/util/text.h"

#include <pwd.h>
#include <strings.h>

enum { ACCOUNTS_NAMED = 8 };

static bool is_restricted(const char *allowed)
{
    return allowed && !text_equal(allowed, "ALL");
}

static void check_lists(const struct doctor_queue *check)
{
    const partition_info_t *info = check->info;

    if (!info || (!check->queue->users.enabled && !check->queue->groups.enabled))
        return;
    if (!is_restricted(info->allow_groups) && !is_restricted(info->allow_accounts))
        doctor_report_queue(
            check, SEVERITY_WARNING,
            "no partition backs its lists of users and groups, so anyone can reach its nodes",
            command_printf("set AllowGroups or AllowAccounts on partition %s", info->name));
}

static bool queue_admits(const struct doctor_queue *check, const char *name)
{
    struct queue open = *check->queue;
    struct submitter who = {.user = name};
    const struct passwd *user;
    struct errmsg ignored;

    /* Only the lists are asked about. */
    open.enabled = true;
    open.disallowed = (struct words){0};
    if (open.groups.enabled || check->server->groups.enabled) {
        user = getpwnam(name);
        if (!user || submitter_look_up(&command_pool, user->pw_uid, user->pw_gid, &who) < 0)
            return false;
    }
    return queue_check_access(&open, check->server, &who, &(struct request){0}, true, &ignored) ==
           0;
}

/* Whether this is the association that its user's job gets in the queue, if it names no account. */
static bool is_used_here(const struct doctor_queue *check, const struct association *association)
{
    return association == accounting_association(&check->site->inventory->accounting,
                                                 association->user, check->queue->account,
                                                 check->partition->name);
}

static void check_who_may_use(const struct doctor_queue *check, const struct qos *qos)
{
    const struct accounting *accounting = &check->site->inventory->accounting;
    struct words shut_out = {0};
    bool someone_may = false;
    const char *names;

    for (size_t i = 0; i < accounting->association_count; i++) {
        const struct association *association = accounting->by_user[i];

        if (text_equal(association->user, "root") || !is_used_here(check, association))
            continue;
        if (association_may_use(accounting, association, qos))
            someone_may = true;
        else if (shut_out.count < ACCOUNTS_NAMED && !words_has(&shut_out, association->account) &&
                 queue_admits(check, association->user))
            command_add(&shut_out, association->account);
    }
    if (!shut_out.count)
        return;
    names = command_need(words_join(&shut_out, &command_pool, ","));
    doctor_report_queue(
        check, someone_may ? SEVERITY_WARNING : SEVERITY_ERROR,
        command_printf("users of account %s may not use its QOS %s, so their jobs are refused",
                       names, qos->name),
        command_printf("sacctmgr -i modify user where Account=%s set QOS+=%s", names, qos->name));
}

static bool partition_takes_qos(const partition_info_t *info, const char *qos)
{
    if (is_restricted(info->allow_qos))
        return name_list_has(info->allow_qos, qos);
    return !name_list_has(info->deny_qos, qos);
}

static void check_qos(const struct doctor_queue *check)
{
    const struct accounting *accounting = &check->site->inventory->accounting;
    const char *name = check->queue->qos;
    const struct qos *qos = accounting_qos(accounting, name);

    if (!qos) {
        /* With no accounting, Slurm passes over a job's QOS. */
        doctor_report_queue(check, accounting->qos_count ? SEVERITY_ERROR : SEVERITY_WARNING,
                            command_printf("Slurm has no QOS %s", name),
                            command_printf("with slurmdbd running, sacctmgr add qos %s", name));
        return;
    }
    if (!accounting->enforces_limits)
        doctor_report_queue(check, SEVERITY_WARNING, "Slurm does not enforce the limits of its QOS",
                            "add limits to AccountingStorageEnforce in slurm.conf");
    if (check->info && !partition_takes_qos(check->info, qos->name))
        doctor_report_queue(
            check, SEVERITY_ERROR, command_printf("its partition shuts out its QOS %s", qos->name),
            command_printf("change AllowQos or DenyQos on partition %s", check->partition->name));
    if (accounting->enforces_qos)
        check_who_may_use(check, qos);
}

static void check_account(const struct doctor_queue *check)
{
    const struct accounting *accounting = &check->site->inventory->accounting;
    const char *name = check->queue->account;

    for (size_t i = 0; i < accounting->association_count; i++)
        if (strcasecmp(accounting->by_user[i]->account, name) == 0)
            return;
    doctor_report_queue(
        check, SEVERITY_ERROR,
        command_printf("no user is in its account %s, so a job that names none is refused", name),
        command_printf("sacctmgr add account %s, and sacctmgr add user NAME Account=%s", name,
                       name));
}

void doctor_check_queue_accounts(const struct doctor_queue *check)
{
    check_lists(check);
    if (check->queue->qos)
        check_qos(check);
    if (check->queue->account && check->site->inventory->accounting.enforces_associations)
        check_account(check);
}

static bool shuts_out_some(const partition_info_t *info)
{
    return is_restricted(info->allow_accounts) || is_restricted(info->allow_qos) ||
           (info->deny_accounts && *info->deny_accounts) || (info->deny_qos && *info->deny_qos);
}

static void check_partition_limits(const struct doctor_site *site)
{
    if (site->config->enforce_part_limits != PARTITION_ENFORCE_NONE)
        return;
    for (uint32_t i = 0; i < site->partitions->record_count; i++) {
        const partition_info_t *info = &site->partitions->partition_array[i];

        if (shuts_out_some(info))
            doctor_report(SEVERITY_WARNING,
                          command_printf("partition %s: a job whose account or QOS it shuts out "
                                         "waits for ever, and holds up others",
                                         info->name),
                          "set EnforcePartLimits=ALL in slurm.conf");
    }
}

/* Our plugin refuses a Torque-style job that a limit would never admit, whatever this flag says. */
static void check_deny_on_limit(const struct accounting *accounting)
{
    struct words lenient = {0};
    const char *names;

    for (size_t i = 0; i < accounting->qos_count; i++)
        if (!accounting->qos[i].denies_on_limit)
            command_add(&lenient, accounting->qos[i].name);
    if (!accounting->enforces_limits || !lenient.count)
        return;
    names = command_need(words_join(&lenient, &command_pool, ","));
    doctor_report(SEVERITY_WARNING,
                  command_printf("in QOS %s, a job from sbatch that is past a limit of its QOS or "
                                 "account waits for ever",
                                 names),
                  command_printf("sacctmgr modify qos %s set Flags+=DenyOnLimit", names));
}

static void check_usage(const struct doctor_site *site)
{
    const char *gatherer = site->config->job_acct_gather_type;

    if (!gatherer || text_equal(gatherer, "jobacct_gather/none"))
        doctor_report(SEVERITY_WARNING,
                      "Slurm does not measure usage, so qstat -f and tracejob show no CPU time or "
                      "memory",
                      "set JobAcctGatherType=jobacct_gather/cgroup in slurm.conf, and restart "
                      "Slurm while no job runs");
    else if (!site->inventory->accounting.qos_count)
        doctor_report(SEVERITY_OK, "usage is measured, but with no slurmdbd it ends with the job",
                      NULL);
    else
        doctor_report(SEVERITY_OK, "usage is measured, and slurmdbd keeps it", NULL);
}

void doctor_check_accounting(const struct doctor_site *site)
{
    check_partition_limits(site);
    check_deny_on_limit(&site->inventory->accounting);
    check_usage(site);
}
