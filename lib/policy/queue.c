#include "lib/policy/queue.h"

#include "lib/util/text.h"

#include <string.h>

int queue_check_new(const char *name, size_t count, struct errmsg *err)
{
    if (!text_is_name(name))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "\"%.80s\" cannot name a queue; use letters, digits, '_', '-' and '.'",
                          name);
    if (count >= QUEUE_MAX_COUNT)
        return errmsg_set(err, STATUS_FAILED, "queue %s: is over the limit of %d queues", name,
                          QUEUE_MAX_COUNT);
    return 0;
}

const struct partition *queue_partition(const struct queue *queue,
                                        const struct inventory *inventory, struct errmsg *err)
{
    const char *name = queue->partition ? queue->partition : queue->name;
    const struct partition *partition = inventory_partition(inventory, name);

    if (!partition && !queue->partition)
        partition = inventory_partition(inventory, NULL);
    if (!partition)
        errmsg_format(err, STATUS_UNKNOWN_QUEUE,
                      "queue %s: Slurm has no partition %s%s; an administrator must add it, or "
                      "give the queue another",
                      queue->name, name, queue->partition ? "" : " and no default one");
    return partition;
}

struct plan_rules queue_rules(const struct queue *queue, const struct queue *server)
{
    struct plan_rules rules = queue->rules;

    if (!queue->defaults.item[RES_NEEDNODES].text)
        rules.properties = server->rules.properties;
    return rules;
}

/* Slurm vouches for a user on every host, so the host of an entry is not compared. */
static bool entry_matches(const char *entry, const char *const *names, size_t count)
{
    size_t length = strcspn(entry, "@");

    if (length == 0 || (length == 1 && *entry == '*'))
        return true;
    for (size_t i = 0; i < count; i++)
        if (strncmp(entry, names[i], length) == 0 && !names[i][length])
            return true;
    return false;
}

/* An entry that shuts a name out wins over any that lets it in. */
static bool list_admits(const struct access_list *list, const char *const *names, size_t count)
{
    bool admitted = false;

    if (!list->enabled)
        return true;
    for (size_t i = 0; i < list->names.count; i++) {
        const char *entry = list->names.item[i];

        if (*entry == '-') {
            if (entry[1] && entry_matches(entry + 1, names, count))
                return false;
            continue;
        }
        if (*entry == '+')
            entry++;
        if (entry_matches(entry, names, count))
            admitted = true;
    }
    return admitted;
}

static bool lists_admit(const struct queue *queue, const struct submitter *who)
{
    bool user, group;

    if (!queue->users.enabled && !queue->groups.enabled)
        return true;
    user = list_admits(&queue->users, &who->user, who->user ? 1 : 0);
    group = list_admits(&queue->groups, who->groups.item, who->groups.count);
    if (queue->either_list && queue->users.enabled && queue->groups.enabled)
        return user || group;
    return user && group;
}

static int check_kind(const struct queue *queue, const struct request *request, struct errmsg *err)
{
    const char *kind = request->submitted_by == BY_INTERACTIVE ? "interactive" : "batch";
    int status = STATUS_DENIED;

    if (request->array_size && words_has(&queue->disallowed, "job_array")) {
        kind = "array";
        status = STATUS_ARRAY_DENIED;
    } else if (!words_has(&queue->disallowed, kind)) {
        return 0;
    }
    return errmsg_set(err, status, "queue %s: takes no %s jobs; choose another queue with -q",
                      queue->name, kind);
}

int queue_check_access(const struct queue *queue, const struct queue *server,
                       const struct submitter *who, const struct request *request, bool routed,
                       struct errmsg *err)
{
    if (!queue->enabled)
        return errmsg_set(err, STATUS_QUEUE_DISABLED,
                          "queue %s: is not enabled, so it takes no jobs; choose another with -q",
                          queue->name);
    if (queue->route_only && !routed)
        return errmsg_set(err, STATUS_ROUTE_ONLY,
                          "queue %s: takes only jobs that are routed to it; submit to a routing "
                          "queue (qstat -Q lists them)",
                          queue->name);
    if (!lists_admit(server, who) || !lists_admit(queue, who))
        return errmsg_set(err, STATUS_DENIED,
                          "queue %s: its lists of users and groups do not admit %.80s; choose "
                          "another with -q, or ask an administrator",
                          queue->name, who->user ? who->user : "you");
    return check_kind(queue, request, err);
}
