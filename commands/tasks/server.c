#include "commands/tasks/server.h"

#include "commands/common/command.h"
#include "lib/util/text.h"

#include <dirent.h>
#include <search.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Lasts as long as the server, as its tasks may outlive its connection. */
struct client {
    int socket; /* -1 once it has left */
    struct inbox inbox;
    struct builder outbox;
    uint64_t last_task, running;
};

struct owned_task {
    uint64_t number;
    struct client *client;
};

struct server {
    const struct server_rules *rules;
    struct launcher *launcher;
    struct client **clients; /* those that have not left */
    size_t count;
    void *tasks;      /* a tree of the running ones */
    bool was_dropped; /* by a client whose task still ran */
};

bool server_peer_is_ours(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

void server_close_others(int keep)
{
    DIR *listing = opendir("/proc/self/fd");
    const struct dirent *entry;

    if (!listing)
        return;
    while ((entry = readdir(listing))) {
        int fd = (int)text_number_or_zero(entry->d_name);

        if (fd > STDERR_FILENO && fd != keep && fd != dirfd(listing))
            close(fd);
    }
    closedir(listing);
}

static int compare_tasks(const void *a, const void *b)
{
    const struct owned_task *first = a, *second = b;

    if (first->number == second->number)
        return 0;
    return first->number < second->number ? -1 : 1;
}

static struct owned_task *find_task(const struct server *server, uint64_t number)
{
    struct owned_task **found =
        tfind(&(struct owned_task){.number = number}, &server->tasks, compare_tasks);

    return found ? *found : NULL;
}

static void tell(struct client *client, const struct message *message)
{
    if (client->socket >= 0)
        message_add(&client->outbox, message);
}

static void hear(void *context, const struct message *message)
{
    struct server *server = context;
    struct owned_task *task = find_task(server, message->task);
    bool is_text = message->length > 0;

    if (server->rules->output) {
        task_output_take(server->rules->output, message);
        if (is_text)
            return;
    }
    /* The clients share one user, who needs to read it once. */
    if (message->kind == MESSAGE_NOTICE && server->count)
        tell(server->clients[0], message);
    if (!task)
        return;
    tell(task->client, message);
    if (message->kind == MESSAGE_ENDED || message->kind == MESSAGE_LOST) {
        task->client->running--;
        tdelete(task, &server->tasks, compare_tasks);
        free(task);
    }
}

/* A task has our variables anyway, but with its own node's values for those that describe a node.
 * A client that passes all of its own must not undo that. */
static void drop_our_variables(struct words *variables)
{
    const struct words ours = job_environment();
    size_t kept = 0;

    for (size_t i = 0; i < variables->count; i++) {
        if (!words_has(&ours, variables->item[i]))
            variables->item[kept++] = variables->item[i];
    }
    variables->count = kept;
}

static int start_task(struct server *server, const struct message *message, uint64_t *number,
                      struct errmsg *err)
{
    struct task_request request;
    struct pool pool = {0};
    int result;

    if (message_parse_request(&pool, message, &request) < 0 || request.range.count != 1) {
        result = errmsg_set(err, STATUS_FAILED, "the request is not for one task");
    } else {
        drop_our_variables(&request.variables);
        result = launcher_start(server->launcher, &request, number, err);
    }
    pool_release(&pool);
    return result;
}

static void answer_start(struct server *server, struct client *client,
                         const struct message *message)
{
    struct message answer = {.kind = MESSAGE_ACCEPTED, .number = message->task};
    struct owned_task *task;
    struct errmsg err;

    if (start_task(server, message, &answer.task, &err) < 0) {
        answer.kind = MESSAGE_REFUSED;
        answer.data = err.text;
        answer.length = strlen(err.text);
    } else {
        task = command_need(malloc(sizeof *task));
        *task = (struct owned_task){answer.task, client};
        command_need(tsearch(task, &server->tasks, compare_tasks));
        client->last_task = answer.task;
        client->running++;
    }
    tell(client, &answer);
}

static void let_go(struct server *server, struct client *client)
{
    if (server->rules->tasks_end_with_client && client->running) {
        launcher_signal(server->launcher, client->last_task, SIGTERM);
        server->was_dropped = true;
    }
    close(client->socket);
    client->socket = -1;
    builder_discard(&client->inbox.bytes);
    builder_discard(&client->outbox);
}

static void read_client(struct server *server, struct client *client)
{
    struct message message;

    if (!inbox_read(&client->inbox, client->socket)) {
        let_go(server, client);
        return;
    }
    while (inbox_take(&client->inbox, &message)) {
        if (message.kind == MESSAGE_START)
            answer_start(server, client, &message);
        if (message.kind == MESSAGE_SIGNAL)
            launcher_signal(server->launcher, message.task, (int)message.number);
    }
}

static void add_client(struct server *server, int socket)
{
    struct client *client = command_need(pool_array(&command_pool, 1, sizeof *client));

    client->socket = socket;
    server->clients =
        command_need(reallocarray(server->clients, server->count + 1, sizeof(struct client *)));
    server->clients[server->count++] = client;
}

static void accept_clients(struct server *server)
{
    int socket;

    while ((socket = accept4(server->rules->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0) {
        if (server_peer_is_ours(socket))
            add_client(server, socket);
        else
            close(socket);
    }
}

static int serve_once(struct server *server, struct errmsg *err)
{
    size_t count = server->count;
    struct pollfd *fds = command_need(calloc(count + 1, sizeof *fds));
    int result;

    for (size_t i = 0; i < count; i++) {
        fds[i] = (struct pollfd){.fd = server->clients[i]->socket, .events = POLLIN};
        if (server->clients[i]->outbox.length)
            fds[i].events |= POLLOUT;
    }
    fds[count] = (struct pollfd){.fd = server->rules->listener, .events = POLLIN};
    result = launcher_poll(server->launcher, fds, count + 1, err);
    server->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct client *client = server->clients[i];

        if (fds[i].revents & ~POLLOUT)
            read_client(server, client);
        if (client->socket < 0)
            continue;
        message_send_some(&client->outbox, client->socket);
        server->clients[server->count++] = client;
    }
    if (fds[count].revents)
        accept_clients(server);
    free(fds);
    return result;
}

int server_run(const struct running_job *job, const struct server_rules *rules, struct errmsg *err)
{
    struct server server = {.rules = rules};
    int result = 0;

    server.launcher = job_launcher(job, rules->name, (struct listener){hear, &server});
    if (rules->client >= 0)
        add_client(&server, rules->client);
    if (rules->listener >= 0)
        accept_clients(&server);
    while (server.count && result == 0)
        result = serve_once(&server, err);
    if (rules->listener >= 0)
        close(rules->listener);
    if (result == 0 && !server.was_dropped)
        result = launcher_finish(server.launcher, err);
    launcher_destroy(server.launcher);
    tdestroy(server.tasks, free);
    free(server.clients);
    return result;
}
