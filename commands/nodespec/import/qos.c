#include "commands/nodespec/import/qos.h"

#include "commands/nodespec/import/partitions.h"
#include "commands/nodespec/import/script.h"
#include "commands/nodespec/import/values.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

static const char *partition_qos(const struct site_partition *partition)
{
    return command_need((char *)qos_limits_name(&command_pool, partition->queue));
}

/* Slurm has no limits above the QOS, so the server's go on each QOS that a job can have. */
static void take_server_limits(struct site *site)
{
    struct credential *first = site->credentials->first[QOS];
    struct qos_limits limits = site->credentials->defaults[SYSTEM].limits;

    for (const struct store_entry *entry = site->store.server.entries; entry; entry = entry->next) {
        struct old_setting *setting = site_qmgr(site, NULL, entry->name);
        int scope = qos_limits_scope(entry->name);
        uint64_t count;

        if (scope < 0 || !value_count(setting, &count) || count == 0)
            continue;
        lower_limit(&limits.amount[scope][LIMIT_JOBS], count);
        carried(setting, "accounts.sh: in QOS " QOS_USUAL);
        if (first->next)
            approximated(setting, "accounts.sh: it holds for each QOS apart");
        if (scope == LIMIT_PER_ACCOUNT)
            approximated(setting, "it holds for each account, and not each group");
    }
    for (struct credential *qos = first; qos; qos = qos->next)
        for (int scope = 0; scope < LIMIT_SCOPES; scope++)
            for (int unit = 0; unit < LIMIT_UNITS; unit++)
                lower_limit(&qos->limits.amount[scope][unit], limits.amount[scope][unit]);
}

/* In Slurm only a job's QOS can preempt or be preempted. */
static void take_class_qos(struct site *site, struct site_partition *partition)
{
    struct credential *class = partition->class, *qos;

    if (!class->default_qos && (class->preemptor || class->preemptee)) {
        class->default_qos = lower_case(command_printf("class_%s", class->name));
        add_once(&class->qos, class->default_qos);
    }
    if (!class->default_qos)
        return;
    qos = credential_get(site, QOS, class->default_qos);
    qos->preemptor |= class->preemptor;
    qos->preemptee |= class->preemptee;
    site_set_own(site, partition->queue, "qos", qos->name);
}

static void inherit_qos(struct credential *user, const struct credential *from)
{
    if (!from)
        return;
    add_all_once(&user->qos, &from->qos);
    if (!user->default_qos)
        user->default_qos = from->default_qos;
}

/* In Maui's order: the user's, the group's, the account's, and then the system's. */
static void give_qos(const struct site *site, struct credential *user)
{
    const struct credentials *all = site->credentials;

    inherit_qos(user, user->home ? user->home : &all->defaults[GROUP]);
    for (size_t i = 0; i < user->accounts.count; i++)
        inherit_qos(user, credential_find(site, ACCOUNT, user->accounts.item[i]));
    inherit_qos(user, &all->defaults[SYSTEM]);
    for (const struct credential *qos = all->first[QOS]; qos; qos = qos->next)
        if (words_has(&qos->members, user->name))
            add_once(&user->qos, qos->name);
    add_once(&user->qos, QOS_USUAL);
    if (!user->default_qos)
        user->default_qos = QOS_USUAL;
}

/* A QOS that comes with a class is open to every user, and the other partitions refuse it. */
static void share_class_qos(struct site *site)
{
    struct words of_users = {0}, of_classes = {0};
    bool has_user_default = false;

    for (size_t i = 0; i < site->partition_count; i++)
        add_all_once(&of_classes, &site->partitions[i].class->qos);
    for (struct credential *user = site->credentials->first[USER]; user; user = user->next) {
        add_all_once(&of_users, &user->qos);
        add_all_once(&user->qos, &of_classes);
        has_user_default |= strcmp(user->default_qos, QOS_USUAL) != 0;
    }
    for (size_t p = 0; p < site->partition_count; p++) {
        struct site_partition *partition = &site->partitions[p];
        struct old_setting *preset =
            old_settings_find(&site->settings, OLD_MAUI, "CLASSCFG", partition->queue, "QDEF");
        struct words denied = {0};

        for (size_t i = 0; i < of_classes.count; i++) {
            const char *name = of_classes.item[i];

            if (!words_has(&of_users, name) && !words_has(&partition->class->qos, name))
                command_add(&denied, name);
        }
        if (denied.count)
            command_add(&partition->options, command_printf("DenyQos=%s", joined(&denied, ",")));
        if (has_user_default)
            approximated(preset,
                         "nodespec.lua: the queue's qos, which comes before a user's default");
    }
}

/* UNLIMITED if any user has no such limit. */
static uint64_t highest_user_limit(const struct site *site, enum limit_unit unit)
{
    uint64_t highest = 0;

    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next) {
        uint64_t own = user->limits.amount[LIMIT_TOTAL][unit];

        highest = MAX(highest, own ? own : UNLIMITED);
    }
    return highest;
}

/* Slurm checks only the first total that it finds, so that of a QOS hides those of the users and
 * accounts. */
static void note_hidden_totals(const struct site *site, const struct credential *qos,
                               const char *name)
{
    for (int unit = 0; unit < LIMIT_UNITS; unit++) {
        uint64_t total = qos->limits.amount[LIMIT_TOTAL][unit];
        uint64_t restated = highest_user_limit(site, unit);

        if (total == 0 || total == UNLIMITED)
            continue;
        for (enum credential_kind kind = USER; kind <= ACCOUNT; kind++) {
            for (struct credential *each = site->credentials->first[kind]; each;
                 each = each->next) {
                uint64_t own = each->limits.amount[LIMIT_TOTAL][unit];

                if (own == 0 || own >= total || (kind == USER && own == restated))
                    continue;
                approximated(each->total_from[unit],
                             "in QOS %s, Slurm checks that QOS's own limits in its place", name);
            }
        }
    }
}

/* A limit for each user on a job's QOS is hidden by no total, and counts all of a user's accounts
 * together. It is the same for everyone, so it can be only the highest of theirs. */
static void restate_user_limits(struct site *site)
{
    for (int unit = 0; unit < LIMIT_UNITS; unit++) {
        uint64_t highest = highest_user_limit(site, unit);

        for (struct credential *qos = site->credentials->first[QOS]; qos; qos = qos->next)
            lower_limit(&qos->limits.amount[LIMIT_PER_USER][unit], highest);
    }
}

static bool preempts(const struct credential *qos, const struct credential *other)
{
    if (!qos->preemptor || !other->preemptee || qos == other)
        return false;
    /* Slurm refuses QOS that preempt each other in a ring. */
    if (qos->preemptee && other->preemptor)
        return qos->priority > other->priority;
    return true;
}

static struct words preempted_by(const struct site *site, const struct credential *qos)
{
    struct words names = {0};

    for (const struct credential *each = site->credentials->first[QOS]; each; each = each->next)
        if (preempts(qos, each))
            command_add(&names, each->name);
    return names;
}

static void plan_preemption(struct site *site)
{
    struct old_setting *policy = site_maui(site, "PREEMPTPOLICY");
    const char *mode = "REQUEUE";
    bool is_used = false;

    if (!policy)
        policy = site_maui(site, "PREEMPTIONPOLICY");
    for (const struct credential *qos = site->credentials->first[QOS]; qos; qos = qos->next)
        is_used |= preempted_by(site, qos).count > 0;
    if (!is_used) {
        left(policy, "no QOS preempts another");
        return;
    }
    if (value_is(policy, "CANCEL"))
        mode = "CANCEL";
    else if (value_is(policy, "SUSPEND"))
        mode = "SUSPEND,GANG";
    else if (policy && !value_is(policy, "REQUEUE"))
        approximated(policy, "Slurm cannot do that, and requeues the job");
    if (value_is(policy, "SUSPEND"))
        approximated(policy, "a suspended job keeps its memory, and Slurm suspends no job of "
                             "unlike parts");
    site_conf(site, NULL, "PreemptType=preempt/qos");
    site_conf(site, policy, "PreemptMode=%s", mode);
}

void qos_plan(struct site *site)
{
    for (size_t i = 0; i < site->partition_count; i++)
        take_class_qos(site, &site->partitions[i]);
    take_server_limits(site);
    for (struct credential *user = site->credentials->first[USER]; user; user = user->next)
        give_qos(site, user);
    share_class_qos(site);
    restate_user_limits(site);
    for (size_t i = 0; i < site->partition_count; i++) {
        struct site_partition *partition = &site->partitions[i];

        command_add(&partition->options, command_printf("QOS=%s", partition_qos(partition)));
        note_hidden_totals(site, partition->class, partition_qos(partition));
    }
    for (struct credential *qos = site->credentials->first[QOS]; qos; qos = qos->next)
        note_hidden_totals(site, qos, qos->name);
    plan_preemption(site);
}

void qos_add_script(struct site *site)
{
    struct builder script = {0};

    script_begin(&script, "Makes the QOS that slurm.conf names: slurmctld does not start without "
                          "them.");
    for (const struct credential *qos = site->credentials->first[QOS]; qos; qos = qos->next)
        builder_printf(&script, "add_qos %s\n", qos->name);
    for (size_t i = 0; i < site->partition_count; i++)
        builder_printf(&script, "add_qos %s\n", partition_qos(&site->partitions[i]));
    site_add_text(site, "qos.sh", 0755, &script);
}

static void write_limits(const struct credential *credential, const char *name,
                         struct builder *script)
{
    struct qos_limits limits = script_limits(credential);

    builder_printf(script, "%s%s",
                   (char *)command_need((char *)qos_limits_command(&command_pool, name, &limits)),
                   script_other_limits(credential));
}

void qos_write_settings(const struct site *site, struct builder *script)
{
    builder_printf(script, "\n# The QOS that jobs get.\n");
    for (const struct credential *qos = site->credentials->first[QOS]; qos; qos = qos->next) {
        struct words preempted = preempted_by(site, qos);

        write_limits(qos, qos->name, script);
        if (qos->idle_jobs && qos->idle_jobs != UNLIMITED)
            builder_printf(script, " GrpJobsAccrue=%" PRIu64, qos->idle_jobs);
        if (qos->factor)
            builder_printf(script, " Priority=%u", qos->factor);
        if (preempted.count)
            builder_printf(script, " Preempt=%s", joined(&preempted, ","));
        builder_printf(script, "\n");
    }
    builder_printf(script, "\n# The queues' limits. Each job takes one license/job, whatever its "
                           "parts.\n");
    for (size_t i = 0; i < site->partition_count; i++) {
        write_limits(site->partitions[i].class, partition_qos(&site->partitions[i]), script);
        builder_printf(script, "\n");
    }
}
