/* tm.c: the TM calls. They talk to a task-server, which holds the launcher. */
#include "libtorque/include/tm.h"

#include "lib/formats/task_message.h"
#include "lib/util/text.h"
#include "libtorque/call.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <unistd.h>

#define SERVER NODESPEC_LIBEXECDIR "/task-server"

enum task_state { TASK_ASKED, TASK_RUNS, TASK_ENDED, TASK_LOST };

struct task {
    tm_task_id id; /* TM_NULL_TASK until the server has taken it */
    tm_node_id node;
    enum task_state state;
    int status;
};

enum event_kind { EVENT_SPAWN, EVENT_OBIT, EVENT_COMPLETE };

struct event {
    struct event *next;
    tm_event_t id;
    enum event_kind kind;
    size_t task;  /* a position in the session's */
    void *result; /* the caller's task id or status */
};

static struct session {
    bool is_open, server_gone;
    int socket;
    struct inbox inbox;
    struct pool pool;
    struct words hosts; /* the node file */
    struct task *tasks;
    size_t task_count;
    struct event *events; /* oldest first */
    tm_event_t last_event;
} session;

/* From the end, as the newest tasks are those that are asked about. */
static struct task *find_task(uint64_t id)
{
    for (size_t i = session.task_count; id != TM_NULL_TASK && i > 0; i--) {
        if (session.tasks[i - 1].id == id)
            return &session.tasks[i - 1];
    }
    return NULL;
}

static void take_node_file(const char *text)
{
    char *rest = pool_strdup(&session.pool, text);

    while (rest && *rest) {
        if (words_add(&session.hosts, &session.pool, strsep(&rest, "\n")) < 0)
            session.server_gone = true;
    }
}

static void take_message(const struct message *message)
{
    struct task *task = find_task(message->task);
    /* A request carries its task's position, and so does the answer. */
    struct task *asked =
        message->number < session.task_count ? &session.tasks[message->number] : NULL;

    if (message->kind == MESSAGE_HELLO)
        take_node_file(message->data);
    if (message->kind == MESSAGE_ACCEPTED && asked)
        asked->id = (tm_task_id)message->task;
    if (message->kind == MESSAGE_REFUSED && asked)
        asked->state = TASK_LOST;
    if (message->kind == MESSAGE_STARTED && task)
        task->state = TASK_RUNS;
    if (message->kind == MESSAGE_LOST && task)
        task->state = TASK_LOST;
    if (message->kind == MESSAGE_ENDED && task) {
        task->state = TASK_ENDED;
        task->status = (int)message->number;
    }
}

/* Returns whether there was anything to read. */
static bool listen_to_server(bool wait)
{
    struct message message;

    if (poll(&(struct pollfd){.fd = session.socket, .events = POLLIN}, 1, wait ? -1 : 0) <= 0)
        return false;
    if (!inbox_read(&session.inbox, session.socket))
        session.server_gone = true;
    while (inbox_take(&session.inbox, &message))
        take_message(&message);
    return true;
}

static int add_event(enum event_kind kind, size_t task, void *result, tm_event_t *id)
{
    struct event *event = malloc(sizeof *event), **end = &session.events;

    if (!event)
        return TM_ESYSTEM;
    *event =
        (struct event){.id = ++session.last_event, .kind = kind, .task = task, .result = result};
    while (*end)
        end = &(*end)->next;
    *end = event;
    *id = event->id;
    return TM_SUCCESS;
}

/* If the event is complete, fills in its result and *error. */
static bool complete(const struct event *event, int *error)
{
    const struct task *task;

    *error = TM_SUCCESS;
    if (event->kind == EVENT_COMPLETE)
        return true;
    task = &session.tasks[event->task];
    if (task->state == TASK_LOST) {
        *error = TM_ESYSTEM;
        return true;
    }
    if (event->kind == EVENT_SPAWN && task->state != TASK_ASKED) {
        *(tm_task_id *)event->result = task->id;
        return true;
    }
    if (event->kind == EVENT_OBIT && task->state == TASK_ENDED) {
        *(int *)event->result = task->status;
        return true;
    }
    return false;
}

static tm_event_t take_complete_event(int *error)
{
    for (struct event **link = &session.events; *link; link = &(*link)->next) {
        struct event *event = *link;
        tm_event_t id = event->id;

        if (complete(event, error)) {
            *link = event->next;
            free(event);
            return id;
        }
    }
    return TM_NULL_EVENT;
}

int tm_poll(tm_event_t any, tm_event_t *event, int wait, int *error)
{
    if (!session.is_open)
        return TM_BADINIT;
    if (!event || !error)
        return TM_EBADENVIRONMENT;
    *event = TM_ERROR_EVENT;
    if (any != TM_NULL_EVENT)
        return TM_ENOTIMPLEMENTED;
    if (!session.events)
        return TM_ENOTFOUND;
    for (;;) {
        *event = take_complete_event(error);
        if (*event != TM_NULL_EVENT)
            return TM_SUCCESS;
        if (session.server_gone) {
            *event = TM_ERROR_EVENT;
            return TM_ENOTCONNECTED;
        }
        if (!listen_to_server(wait) && !wait)
            return TM_SUCCESS;
    }
}

int tm_finalize(void)
{
    if (!session.is_open)
        return TM_BADINIT;
    while (session.events) {
        struct event *next = session.events->next;

        free(session.events);
        session.events = next;
    }
    close(session.socket);
    builder_discard(&session.inbox.bytes);
    pool_release(&session.pool);
    free(session.tasks);
    session = (struct session){0};
    return TM_SUCCESS;
}

/* Returns our end of its socket, or -1. */
static int start_server(void)
{
    int ends[2], error;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return -1;
    ends[0] = call_above_streams(ends[0]);
    ends[1] = call_above_streams(ends[1]);
    error = call_spawn((const char *[]){SERVER, NULL}, (const int[]){ends[1], -1, -1});
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return -1;
    }
    return ends[0];
}

int tm_init(void *unused, struct tm_roots *roots)
{
    (void)unused;
    if (session.is_open)
        return TM_BADINIT;
    if (!roots || !getenv("PBS_JOBID"))
        return TM_EBADENVIRONMENT;
    session.socket = start_server();
    if (session.socket < 0)
        return TM_ESYSTEM;
    session.is_open = true;
    while (!session.hosts.count && !session.server_gone)
        listen_to_server(true);
    if (session.server_gone) {
        tm_finalize();
        return TM_EBADENVIRONMENT;
    }
    *roots = (struct tm_roots){.tm_me = (tm_task_id)text_number_or_zero(getenv("PBS_TASKNUM")),
                               .tm_nnodes = (int)session.hosts.count,
                               .tm_taskpoolid = -1};
    return TM_SUCCESS;
}

static bool is_node(tm_node_id node)
{
    return node >= 0 && (size_t)node < session.hosts.count;
}

int tm_spawn(int argc, char **argv, char **envp, tm_node_id where, tm_task_id *task,
             tm_event_t *event)
{
    struct task_request request = {.range = {.first = (uint64_t)where, .count = 1},
                                   .flags = TASK_IN_ONE_SLOT | TASK_DETACHED,
                                   .argv.item = (const char **)argv,
                                   .variables.item = (const char **)envp};
    struct builder lines = {0};
    struct task *tasks;

    if (!session.is_open)
        return TM_BADINIT;
    if (argc <= 0 || !argv || !argv[0] || !*argv[0] || !is_node(where) || !task || !event)
        return TM_ENOTFOUND;
    while (request.argv.count < (size_t)argc && argv[request.argv.count])
        request.argv.count++;
    while (envp && envp[request.variables.count])
        request.variables.count++;
    tasks = reallocarray(session.tasks, session.task_count + 1, sizeof *tasks);
    if (!tasks)
        return TM_ESYSTEM;
    session.tasks = tasks;
    message_add_request(&lines, session.task_count, &request);
    if (!message_send_all(&lines, session.socket))
        return TM_ENOTCONNECTED;
    tasks[session.task_count++] = (struct task){.node = where};
    *task = TM_NULL_TASK;
    return add_event(EVENT_SPAWN, session.task_count - 1, task, event);
}

int tm_kill(tm_task_id task, int signal, tm_event_t *event)
{
    const struct message message = {
        .kind = MESSAGE_SIGNAL, .task = task, .number = (uint64_t)signal};
    struct builder lines = {0};

    if (!session.is_open)
        return TM_BADINIT;
    if (!find_task(task) || !event || signal < 0 || signal >= NSIG)
        return TM_ENOTFOUND;
    message_add(&lines, &message);
    if (!message_send_all(&lines, session.socket))
        return TM_ENOTCONNECTED;
    return add_event(EVENT_COMPLETE, 0, NULL, event);
}

int tm_obit(tm_task_id task, int *status, tm_event_t *event)
{
    const struct task *found = find_task(task);

    if (!session.is_open)
        return TM_BADINIT;
    if (!found || !status || !event)
        return TM_ENOTFOUND;
    return add_event(EVENT_OBIT, (size_t)(found - session.tasks), status, event);
}

int tm_atnode(tm_task_id task, tm_node_id *node)
{
    const struct task *found = find_task(task);

    if (!session.is_open)
        return TM_BADINIT;
    if (!found || !node)
        return TM_ENOTFOUND;
    *node = found->node;
    return TM_SUCCESS;
}

int tm_nodeinfo(tm_node_id **list, int *count)
{
    if (!session.is_open)
        return TM_BADINIT;
    if (!list || !count)
        return TM_EBADENVIRONMENT;
    *list = calloc(session.hosts.count, sizeof **list);
    if (!*list)
        return TM_ESYSTEM;
    *count = (int)session.hosts.count;
    for (tm_node_id node = 0; node < *count; node++)
        (*list)[node] = node;
    return TM_SUCCESS;
}

/* Launchers read the host's name from it. The other words are this node's. */
int tm_rescinfo(tm_node_id node, char *text, int size, tm_event_t *event)
{
    struct utsname own;

    if (!session.is_open)
        return TM_BADINIT;
    if (!is_node(node) || !text || size <= 0 || !event)
        return TM_ENOTFOUND;
    uname(&own);
    snprintf(text, (size_t)size, "%s %s %s %s %s:", own.sysname, session.hosts.item[node],
             own.release, own.version, own.machine);
    return add_event(EVENT_COMPLETE, 0, NULL, event);
}
