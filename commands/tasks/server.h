/* server.h: one launcher for other processes, which send it MESSAGE_START and MESSAGE_SIGNAL over
 * sockets. A client hears what becomes of its own tasks. */
#ifndef NODESPEC_SERVER_H
#define NODESPEC_SERVER_H

#include "commands/tasks/job.h"
#include "commands/tasks/task_output.h"

struct server_rules {
    const char *name;           /* of the steps */
    int listener;               /* a socket at which clients arrive, or -1 */
    int client;                 /* one that is there already, or -1 */
    struct task_output *output; /* NULL gives each client its tasks' output */
    bool tasks_end_with_client;
};

/* Serves until the last client has left, and returns when the steps have ended. */
int server_run(const struct running_job *job, const struct server_rules *rules, struct errmsg *err);

/* Whether the process at the other end of a socket is our user's. */
bool server_peer_is_ours(int socket);
/* Leaves this process no descriptor of its caller's but the standard streams and keep. */
void server_close_others(int keep);

#endif
