/* room.h: max_queuable and max_user_queuable: whether a queue has room for a job. As in Torque, a
 * job counts once, whatever its parts, from its submission to its end; so does each element of an
 * array. */
#ifndef NODESPEC_ROOM_H
#define NODESPEC_ROOM_H

#include "lib/policy/queue.h"

bool queue_limits_jobs(const struct queue *queue);

/* Whether the limits could ever admit so many jobs at once. */
int queue_check_array_fits(const struct queue *queue, const struct queue *server, uint32_t size,
                           struct errmsg *err);
/* Whether the job fits beside those that who->occupancy lists. */
int queue_check_room(const struct queue *queue, const struct submitter *who,
                     const struct request *request, struct errmsg *err);
/* The same for the server's max_user_queuable, which counts a user's jobs in all queues. */
int server_check_room(const struct queue *server, const struct submitter *who,
                      const struct request *request, struct errmsg *err);

/* Whether a refusal is for want of room. */
bool error_is_full(const struct errmsg *err);

#endif
