#include "lib/policy/room.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

bool queue_limits_jobs(const struct queue *queue)
{
    return queue->max_queuable || queue->max_user_queuable;
}

int queue_check_array_fits(const struct queue *queue, const struct queue *server, uint32_t size,
                           struct errmsg *err)
{
    const struct {
        uint32_t limit;
        int status;
        const char *name;
    } limits[] = {
        {queue->max_array_size ? queue->max_array_size : server->max_array_size, STATUS_BAD_ARRAY,
         "max_array_size"},
        {queue->max_queuable, STATUS_QUEUE_FULL, "max_queuable"},
        {queue->max_user_queuable, STATUS_USER_QUEUE_FULL, "max_user_queuable"},
        {server->max_user_queuable, STATUS_USER_QUEUE_FULL, "max_user_queuable"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(limits); i++)
        if (limits[i].limit && size > limits[i].limit)
            return errmsg_set(err, limits[i].status,
                              "queue %s: the array has %" PRIu32 " jobs, but the queue takes at "
                              "most %" PRIu32 " (%s); submit it in parts",
                              queue->name, size, limits[i].limit, limits[i].name);
    return 0;
}

static bool is_past(uint32_t limit, uint64_t present, const struct request *request)
{
    return limit && present + MAX(request->array_size, 1) > limit;
}

int queue_check_room(const struct queue *queue, const struct submitter *who,
                     const struct request *request, struct errmsg *err)
{
    struct occupancy now = {0};

    for (size_t i = 0; i < who->occupancy_count; i++)
        if (text_equal(who->occupancy[i].queue, queue->name))
            now = who->occupancy[i];
    if (is_past(queue->max_user_queuable, now.own, request))
        return errmsg_set(
            err, STATUS_USER_QUEUE_FULL,
            "Maximum number of jobs already in queue for user: queue %s holds %" PRIu64
            " of yours, and its max_user_queuable is %" PRIu32 "; try again once some have ended",
            queue->name, now.own, queue->max_user_queuable);
    if (is_past(queue->max_queuable, now.jobs, request))
        return errmsg_set(err, STATUS_QUEUE_FULL,
                          "Maximum number of jobs already in queue: queue %s holds %" PRIu64
                          ", and its max_queuable is %" PRIu32 "; try again once some have ended",
                          queue->name, now.jobs, queue->max_queuable);
    return 0;
}

int server_check_room(const struct queue *server, const struct submitter *who,
                      const struct request *request, struct errmsg *err)
{
    uint64_t own = 0;

    for (size_t i = 0; i < who->occupancy_count; i++)
        own += who->occupancy[i].own;
    if (!is_past(server->max_user_queuable, own, request))
        return 0;
    return errmsg_set(err, STATUS_USER_QUEUE_FULL,
                      "Maximum number of jobs already in queue for user: you have %" PRIu64
                      ", and the server's max_user_queuable is %" PRIu32
                      "; try again once some have ended",
                      own, server->max_user_queuable);
}

bool error_is_full(const struct errmsg *err)
{
    return err->status == STATUS_QUEUE_FULL || err->status == STATUS_USER_QUEUE_FULL;
}
