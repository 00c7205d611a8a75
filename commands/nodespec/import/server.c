#include "commands/nodespec/import/server.h"

#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/partitions.h"
#include "commands/nodespec/import/values.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* Slurm's own bounds and defaults. */
enum {
    LAST_JOB_ID = 0x03ff0000,
    MAX_ARRAY_SIZE = 4000001,
    MAX_16_BITS = 65533,
    MAX_BACKFILL_MINUTES = 30 * 24 * 60,
    USUAL_BACKFILL_MINUTES = 24 * 60,
};
/* Torque bounds an array's count, and Slurm its highest index. */
enum { HIGHEST_INDEX = 100000 };
/* To Slurm a MinJobAge of 0 is for ever. And whoever waits for a job must find it when it ends. */
enum { LEAST_SECONDS_KEPT = 30 };
enum { MEGABYTES_A_SLOT_IF_UNKNOWN = 1024 };

/* The name in job ids, which the dump holds only if somebody set it. */
static void take_server_name(struct site *site)
{
    struct old_setting *settings[] = {
        old_settings_find(&site->settings, OLD_TORQUE_CFG, "", "", "server_name"),
        site_mom(site, "$pbsserver")};

    for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
        struct errmsg err;

        if (!settings[i] || section_find(&site->store.server, "server_name") ||
            strcmp(settings[i]->value, "localhost") == 0 || settings[i]->earlier)
            continue;
        if (site_set(site, NULL, "server_name", settings[i]->value, &err) == 0)
            carried(settings[i], "nodespec.lua: the server's name in job ids");
    }
    if (settings[0] && settings[0]->fate == FATE_OPEN)
        left(settings[0], "the server's name in job ids comes from elsewhere");
}

/* The licences that jobs ask for with -l gres or -l software, and the one that counts jobs. */
static void take_licences(struct site *site)
{
    struct old_setting *setting =
        old_settings_find(&site->settings, OLD_MAUI, "NODECFG", "GLOBAL", "GRES");
    struct words items = value_items(setting, ",+"), licences = {0};

    command_add(&licences, "job:1000000");
    for (size_t i = 0; i < items.count; i++) {
        const char *item = items.item[i], *count = item + strcspn(item, ":");
        const char *name = command_printf("%.*s", (int)(count - item), item);

        if (is_plain_name(name) && (!*count || text_only(count + 1, TEXT_DIGITS)))
            command_add(&licences, item);
        else
            approximated(setting, "\"%.80s\" is not NAME:COUNT, and is left out", item);
    }
    site_conf(site, NULL, "# Each job takes one licence \"job\", by which limits count it once.");
    site_conf(site, setting, "Licenses=%s", joined(&licences, ","));
}

static void plan_accounting(struct site *site)
{
    site_conf(site, NULL, "\n# Add AccountingStorageHost if slurmdbd runs on another host.");
    site_conf(site, NULL, "AccountingStorageType=accounting_storage/slurmdbd");
    site_conf(site, NULL, "AccountingStorageEnforce=associations,limits,qos");
    site_conf(site, NULL, "AccountingStorageTRES=license/job%s",
              hosts_have_gpus(site) ? ",gres/gpu" : "");
    site_conf(site, NULL, "AccountingStoreFlags=job_comment");
    site_conf(site, NULL, "JobAcctGatherType=jobacct_gather/linux");
    take_licences(site);
    site_conf(site, NULL, "EnforcePartLimits=ALL");
    site_set_own(site, NULL, "count_native_jobs", "True");
}

/* Slurm has one value where Torque's server and queues may each have their own. Returns whether any
 * has. *highest starts as the least that will do. */
static bool take_highest(struct site *site, const char *key, const char *slurm, uint64_t *highest)
{
    struct old_setting **settings = new_array(QUEUE_MAX_COUNT + 1, sizeof *settings);
    size_t count = 0;
    bool found = false;
    uint64_t number;

    settings[count++] = site_qmgr(site, NULL, key);
    for (const struct section *queue = site->store.queues; queue; queue = queue->next)
        settings[count++] = site_qmgr(site, queue->name, key);
    for (size_t i = 0; i < count; i++) {
        if (value_count(settings[i], &number)) {
            *highest = MAX(*highest, number);
            found = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (value_count(settings[i], &number) && number != *highest)
            approximated(settings[i], "slurm.conf: %s is %" PRIu64 ", for all queues", slurm,
                         *highest);
        carried(settings[i], "slurm.conf: %s", slurm);
    }
    return found;
}

static void plan_job_ids(struct site *site)
{
    struct old_setting *next = site_qmgr(site, NULL, "next_job_number");
    uint64_t number;

    if (!value_count(next, &number))
        return;
    if (number > LAST_JOB_ID - 2 * MAX_ARRAY_SIZE)
        left(next, "Slurm's job ids end at %d, so they start again at 1", LAST_JOB_ID);
    else
        site_conf(site, next, "FirstJobId=%" PRIu64, MAX(number, 1));
}

static void plan_arrays(struct site *site)
{
    uint64_t size = MIN(policy_server_settings(site->policy)->max_array_size, MAX_ARRAY_SIZE - 1);

    site_conf(site, NULL, "MaxArraySize=%" PRIu64, MAX(size, HIGHEST_INDEX) + 1);
    site_conf(site, NULL, "MaxJobCount=%" PRIu64, 2 * MAX(size, HIGHEST_INDEX));
    if (size == 0)
        return;
    command_add(&site->scheduler, command_printf("max_array_tasks=%" PRIu64, size));
    carried(site_qmgr(site, NULL, "max_job_array_size"),
            "nodespec.lua, and max_array_tasks and MaxArraySize in slurm.conf");
}

static void plan_jobs(struct site *site)
{
    struct old_setting *visible = site_qmgr(site, NULL, "query_other_jobs");
    struct old_setting *domain = site_qmgr(site, NULL, "mail_domain");
    struct old_setting *overrun = site_maui(site, "JOBMAXOVERRUN");
    uint64_t kept = LEAST_SECONDS_KEPT, delay = 0, number;
    bool is_public = false;

    site_conf(site, NULL, "%s", "");
    plan_job_ids(site);
    plan_arrays(site);
    if (take_highest(site, "keep_completed", "MinJobAge", &kept))
        site_conf(site, NULL, "MinJobAge=%" PRIu64, kept);
    if (take_highest(site, "kill_delay", "KillWait", &delay))
        site_conf(site, NULL, "KillWait=%" PRIu64, MIN(delay, MAX_16_BITS));
    /* Torque too shows a user only their own jobs, unless it is told otherwise. */
    value_flag(visible, &is_public);
    if (is_public)
        carried(visible, "everyone sees all jobs, as by default");
    else
        site_conf(site, visible, "PrivateData=jobs");
    if (value_is(domain, "never"))
        site_conf(site, domain, "MailProg=/bin/true");
    else
        site_conf(site, NULL, "MailProg=" NODESPEC_BINDIR "/nodespec-mail");
    if (domain && !value_is(domain, "never") && is_plain_name(domain->value))
        site_conf(site, domain, "MailDomain=%s", domain->value);
    if (value_seconds(overrun, &number))
        site_conf(site, overrun, "OverTimeLimit=%" PRIu64, MIN(howmany(number, 60), MAX_16_BITS));
}

/* Slurm gives a job that names no memory all of its node's, and Torque gave it none. */
static uint64_t megabytes_a_slot(const struct site *site)
{
    uint64_t asked = policy_server_settings(site->policy)->defaults.item[RES_PMEM].amount;
    uint64_t least = howmany(asked, MEGABYTE);

    for (size_t i = 0; i < site->host_count; i++) {
        const struct host *host = &site->hosts[i];

        if (host->megabytes)
            lower_limit(&least, MAX(host->megabytes / host->slots, 1));
        else
            lower_limit(&least, MEGABYTES_A_SLOT_IF_UNKNOWN);
    }
    return least ? least : MEGABYTES_A_SLOT_IF_UNKNOWN;
}

static void plan_allocation(struct site *site)
{
    struct old_setting *policy = site_maui(site, "NODEALLOCATIONPOLICY");
    bool spreads = value_is(policy, "CPULOAD") || value_is(policy, "MAXBALANCE");

    site_conf(site, NULL, "\nSelectType=select/cons_tres");
    site_conf(site, NULL, "SelectTypeParameters=CR_Core_Memory%s", spreads ? ",CR_LLN" : "");
    site_conf(site, NULL, "DefMemPerCPU=%" PRIu64, megabytes_a_slot(site));
    if (spreads)
        approximated(policy, "slurm.conf: CR_LLN, which picks the node with the most free slots");
    if (value_is(site_maui(site, "NODEAVAILABILITYPOLICY"), "DEDICATED"))
        carried(site_maui(site, "NODEAVAILABILITYPOLICY"), "Slurm too counts what jobs ask for");
    if (value_is(policy, "FIRSTAVAILABLE"))
        approximated(policy, "Slurm takes nodes in the order of their names");
    if (!value_is(policy, "MINRESOURCE"))
        return;
    /* Slurm takes the nodes of least weight first. A GPU outweighs any slots. */
    for (size_t i = 0; i < site->host_count; i++) {
        struct host *host = &site->hosts[i];

        host->weight = host->slots + (uint32_t)MIN(host->megabytes / 1024, MAX_16_BITS) +
                       10000 * MIN(host->gpus, 100U);
    }
    approximated(policy, "slurm.conf: each node's Weight, by its slots, memory and GPUs");
}

/* Backfill must look as far ahead as the longest job, or a wide job may never get its turn. */
static uint64_t backfill_minutes(const struct site *site)
{
    const struct queue *server = policy_server_settings(site->policy);
    uint64_t longest = USUAL_BACKFILL_MINUTES;

    for (size_t i = 0; i < site->partition_count; i++) {
        const struct queue *queue = partition_queue(site, &site->partitions[i]);
        uint64_t seconds = queue_limit(queue, server, RES_WALLTIME, true)->amount;

        if (seconds == 0)
            seconds = queue->defaults.item[RES_WALLTIME].amount;
        longest = MAX(longest, howmany(seconds, 60));
    }
    return MIN(longest, MAX_BACKFILL_MINUTES);
}

static void plan_backfill(struct site *site)
{
    struct old_setting *policy = site_maui(site, "BACKFILLPOLICY");
    struct old_setting *matching = site_maui(site, "JOBNODEMATCHPOLICY");
    uint64_t minutes = backfill_minutes(site);

    /* Only backfill starts jobs of unlike parts. It must run often, and plan a job as one. */
    command_add(&site->scheduler, "bf_interval=2,bf_continue,bf_max_time=30,bf_hetjob_prio=min");
    command_add(&site->scheduler, command_printf("bf_window=%" PRIu64 ",bf_resolution=%" PRIu64,
                                                 minutes, MAX(minutes / 60, 60)));
    if (value_is(policy, "NONE") || value_is(policy, "OFF"))
        left(policy, "backfill stays on, since nothing else starts jobs of unlike parts");
    else if (value_is(policy, "FIRSTFIT") || value_is(policy, "ON"))
        carried(policy, "slurm.conf: SchedulerType=sched/backfill");
    else
        approximated(policy, "Slurm backfills in the order of priority, as FIRSTFIT does");
    approximated(site_maui(site, "RESERVATIONDEPTH"),
                 "Slurm keeps nodes for every waiting job within bf_window");
    if (value_is(site_maui(site, "RESERVATIONPOLICY"), "CURRENTHIGHEST"))
        carried(site_maui(site, "RESERVATIONPOLICY"), "Slurm too plans afresh in each cycle");
    if (value_is(matching, "EXACTNODE"))
        carried(matching, "nodes=N is N nodes, as by default");
}

void server_plan(struct site *site)
{
    bool allowed;

    take_server_name(site);
    if (value_flag(site_maui(site, "ENABLEMULTIREQJOBS"), &allowed) && allowed)
        carried(site_maui(site, "ENABLEMULTIREQJOBS"), "jobs of unlike parts always run");
    if (value_flag(site_maui(site, "ENABLEMULTINODEJOBS"), &allowed) && allowed)
        carried(site_maui(site, "ENABLEMULTINODEJOBS"), "jobs may always have several nodes");
    plan_accounting(site);
    plan_jobs(site);
    plan_allocation(site);
    plan_backfill(site);
}

void server_add_slurm_conf(struct site *site)
{
    struct builder conf = {0};

    builder_printf(&conf,
                   "# Lines for slurm.conf, from nodespec import. They are not a whole slurm.conf: "
                   "see report.txt.\n\n"
                   "# With other job_submit plugins, write nodespec,OTHERS,nodespec.\n"
                   "JobSubmitPlugins=nodespec\n"
                   "SchedulerType=sched/backfill\n"
                   "SchedulerParameters=%s\n%s\n",
                   joined(&site->scheduler, ","), finish(&site->conf));
    hosts_write(site, &conf);
    builder_printf(&conf, "\n");
    partitions_write(site, &conf);
    site_add_text(site, "slurm.conf", 0644, &conf);
}
