/* doctor_limits.c: whether Slurm refuses a job past its own limits, or leaves it to wait for ever.
 */
#include "commands/common/command.h"
#include "commands/nodespec/doctor.h"
#include "lib/util/text.h"

#include <slurm/slurmdb.h>
#include <strings.h>

static bool restricts(const char *allowed, const char *denied)
{
    return (allowed && !text_equal(allowed, "ALL")) || (denied && *denied);
}

static void check_partitions(const slurm_conf_t *config)
{
    partition_info_msg_t *reply;

    if (config->enforce_part_limits != PARTITION_ENFORCE_NONE ||
        slurm_load_partitions(0, &reply, SHOW_ALL) != SLURM_SUCCESS)
        return;
    for (uint32_t i = 0; i < reply->record_count; i++) {
        const partition_info_t *info = &reply->partition_array[i];

        if (restricts(info->allow_accounts, info->deny_accounts) ||
            restricts(info->allow_qos, info->deny_qos))
            doctor_report(SEVERITY_WARNING,
                          command_printf("partition %s: a job whose account or QOS it shuts out "
                                         "waits for ever, and holds up others",
                                         info->name),
                          "set EnforcePartLimits=ALL in slurm.conf");
    }
    slurm_free_partition_info_msg(reply);
}

/* Fills all with the name of each QOS, and lenient with those that accept a job past a limit. */
static void list_qos(struct words *all, struct words *lenient)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_QOS};
    assoc_mgr_info_msg_t *reply = NULL;
    const slurmdb_qos_rec_t *qos;
    void *position;

    if (slurm_load_assoc_mgr_info(&request, &reply) != SLURM_SUCCESS || !reply)
        return;
    position = reply->qos_list ? slurm_list_iterator_create(reply->qos_list) : NULL;
    while (position && (qos = slurm_list_next(position))) {
        command_add(all, command_printf("%s", qos->name));
        if (!(qos->flags & QOS_FLAG_DENY_LIMIT))
            command_add(lenient, all->item[all->count - 1]);
    }
    slurm_free_assoc_mgr_info_msg(reply);
}

static void check_queue_qos(const struct queue *queue, const struct words *all, bool enforced)
{
    /* Slurm keeps the names in lower case, and takes any. */
    bool exists = false;

    for (size_t i = 0; i < all->count; i++)
        exists |= strcasecmp(all->item[i], queue->qos) == 0;
    if (!exists)
        doctor_report(all->count ? SEVERITY_ERROR : SEVERITY_WARNING,
                      command_printf("queue %s: Slurm has no QOS %s", queue->name, queue->qos),
                      command_printf("with slurmdbd running, sacctmgr add qos %s", queue->qos));
    else if (!enforced)
        doctor_report(
            SEVERITY_WARNING,
            command_printf("queue %s: Slurm does not enforce the limits of its QOS", queue->name),
            "add limits to AccountingStorageEnforce in slurm.conf");
}

void doctor_check_limits(const slurm_conf_t *config, const struct policy *policy)
{
    bool enforced = config->accounting_storage_enforce & ENFORCES_LIMITS;
    struct words all = {0}, lenient = {0};
    const struct queue *queue;
    const char *names;

    check_partitions(config);
    list_qos(&all, &lenient);
    for (size_t i = 0; (queue = policy_queue_at(policy, i)); i++)
        if (queue->qos)
            check_queue_qos(queue, &all, enforced);
    names = command_need(words_join(&lenient, &command_pool, ","));
    if (enforced && lenient.count)
        doctor_report(
            SEVERITY_WARNING,
            command_printf("in QOS %s, a job past a limit of its QOS or account waits for ever",
                           names),
            command_printf("sacctmgr modify qos %s set Flags+=DenyOnLimit", names));
}
