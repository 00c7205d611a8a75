/* doctor_limits.c: whether Slurm refuses a job past its own limits, or leaves it to wait for ever.
 */
#include "commands/common/command.h"
#include "commands/nodespec/doctor.h"
#include "lib/slurm/qos.h"
#include "lib/util/text.h"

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
    struct errmsg err;

    check_partitions(config);
    if (qos_list(&command_pool, &all, &lenient, &err) < 0) {
        doctor_report(SEVERITY_ERROR, err.text, "run the doctor again");
        return;
    }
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
