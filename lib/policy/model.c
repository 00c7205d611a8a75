#include "lib/policy/model.h"

#include "lib/policy/files.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

size_t model_queue_index(const struct policy *policy, const char *name)
{
    size_t i = 0;

    while (i < policy->queue_count && strcmp(policy->queues[i]->name, name) != 0)
        i++;
    return i;
}

static int make_room(struct policy *policy)
{
    size_t capacity = 2 * policy->queue_count + 8;
    struct queue **queues;

    if (policy->queue_count < policy->queue_capacity)
        return 0;
    queues = reallocarray(policy->queues, capacity, sizeof(struct queue *));
    if (!queues)
        return -1;
    policy->queues = queues;
    policy->queue_capacity = capacity;
    return 0;
}

struct queue *model_queue(struct policy *policy, const char *name, struct errmsg *err)
{
    size_t index = model_queue_index(policy, name);
    struct queue *queue;

    if (index < policy->queue_count)
        return policy->queues[index];
    if (queue_check_new(name, policy->queue_count, err) < 0)
        return NULL;
    queue = pool_array(&policy->pool, 1, sizeof *queue);
    name = pool_strdup(&policy->pool, name);
    if (!queue || !name || make_room(policy) < 0) {
        errmsg_nomem(err);
        return NULL;
    }
    *queue = queue_open(name);
    policy->queues[policy->queue_count++] = queue;
    return queue;
}

const char *model_profile(const struct policy *policy, const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (size_t i = policy->profiles.count; i-- > 0;)
        if (strcmp(policy->profile_names.item[i], name) == 0)
            return policy->profiles.item[i];
    for (size_t i = 0; i < policy->profiles.count; i++)
        nearest_offer(&nearest, policy->profile_names.item[i]);
    errmsg_format(err, STATUS_BAD_VALUE,
                  "workers: there is no profile %.80s%s; name one such as matlab, or one that "
                  "the site's " POLICY_LUA_FILE " defines",
                  name, nearest.hint);
    return NULL;
}
