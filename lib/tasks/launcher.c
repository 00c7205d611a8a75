#include "lib/tasks/launcher.h"

#include "lib/formats/dsh.h"
#include "lib/tasks/range.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>

struct task {
    uint64_t number;
    struct link *link; /* NULL once it has ended */
};

struct launcher {
    struct pool pool;
    const struct layout *layout;
    const struct record *record;
    const char *name;
    struct listener listener;

    struct link **links; /* those that have not ended; a node is in one at most */
    size_t link_count;
    struct link **link_of_node;

    struct task *tasks; /* by rising number */
    size_t task_count, task_capacity;
    uint64_t running, next_number;
};

struct launcher *launcher_create(const struct layout *layout, const struct record *record,
                                 const char *name, struct listener listener)
{
    struct launcher *launcher = malloc(sizeof *launcher);

    if (!launcher)
        return NULL;
    *launcher = (struct launcher){.layout = layout,
                                  .record = record,
                                  .name = name,
                                  .listener = listener,
                                  .next_number = DSH_FIRST_TASK};
    launcher->links = pool_array(&launcher->pool, layout->count, sizeof(struct link *));
    launcher->link_of_node = pool_array(&launcher->pool, layout->count, sizeof(struct link *));
    if (!launcher->links || !launcher->link_of_node) {
        pool_release(&launcher->pool);
        free(launcher);
        return NULL;
    }
    return launcher;
}

void launcher_destroy(struct launcher *launcher)
{
    if (!launcher)
        return;
    for (size_t i = 0; i < launcher->link_count; i++)
        link_close(launcher->links[i]);
    free(launcher->tasks);
    pool_release(&launcher->pool);
    free(launcher);
}

static int compare_tasks(const void *a, const void *b)
{
    const struct task *first = a, *second = b;

    if (first->number == second->number)
        return 0;
    return first->number < second->number ? -1 : 1;
}

static struct task *find_running(const struct launcher *launcher, uint64_t number)
{
    struct task *task;

    if (!launcher->task_count)
        return NULL;
    task = bsearch(&(struct task){.number = number}, launcher->tasks, launcher->task_count,
                   sizeof *task, compare_tasks);
    return task && task->link ? task : NULL;
}

static void hear(void *context, const struct message *message)
{
    struct launcher *launcher = context;

    if (message->kind == MESSAGE_ENDED || message->kind == MESSAGE_LOST) {
        struct task *task = find_running(launcher, message->task);

        if (!task)
            return;
        task->link = NULL;
        launcher->running--;
    }
    launcher->listener.hear(launcher->listener.context, message);
}

/* Where Slurm chose how many parts share a node, the job has its GPUs for each task. A step's one
 * task on a node would inherit that count, and so see one part's GPUs only. */
static uint32_t gpus_to_name(const struct launcher *launcher, const struct layout_node *node)
{
    if (node->component >= launcher->record->extent_count)
        return 0;
    return launcher->record->extents[node->component].floating ? node->gpus : 0;
}

/* The link that can still take a node, which may be a new one. NULL if memory runs out. */
static struct link *gathering_link(struct launcher *launcher, const struct layout_node *node)
{
    uint32_t gpus = gpus_to_name(launcher, node);
    struct link *link;

    for (size_t i = 0; i < launcher->link_count; i++) {
        link = launcher->links[i];
        if (link->state == LINK_GATHERING && link->request.component == node->component &&
            link->request.gpus == gpus)
            return link;
    }
    link = pool_array(&launcher->pool, 1, sizeof *link);
    if (!link)
        return NULL;
    link->request = (struct step_request){.name = launcher->name,
                                          .layout = launcher->layout,
                                          .component = node->component,
                                          .gpus = gpus};
    link->listener = (struct listener){hear, launcher};
    launcher->links[launcher->link_count++] = link;
    return link;
}

int launcher_reach(struct launcher *launcher, const struct task_range *range, struct errmsg *err)
{
    const struct layout *layout = launcher->layout;
    uint64_t possible = range_start_of(range, layout, layout->count), start = 0;

    if (!range->count || range->first >= possible || range->count > possible - range->first)
        return errmsg_set(err, STATUS_FAILED, "the job has only the slots from 0 to %" PRIu64,
                          possible - 1);
    for (size_t i = 0; i < layout->count; i++) {
        const struct layout_node *node = &layout->nodes[i];

        if (range_on(range, node, start).count && !launcher->link_of_node[i]) {
            struct link *link = gathering_link(launcher, node);

            if (!link || words_add(&link->request.hosts, &launcher->pool, node->host) < 0)
                return errmsg_nomem(err);
            launcher->link_of_node[i] = link;
        }
        start += range_possible_on(range, node);
    }
    return 0;
}

/* PBS_TASKNUM counts up through the whole job. Only the first node has the counter. */
static uint64_t take_numbers(struct launcher *launcher, uint64_t count)
{
    const char *path = getenv(ENV_TASK_FILE);
    FILE *counter = path ? fopen(path, "r+e") : NULL;
    uint64_t first = launcher->next_number;
    char text[32];

    if (counter) {
        flock(fileno(counter), LOCK_EX);
        if (fgets(text, sizeof text, counter))
            first = MAX(first, MIN(strtoull(text, NULL, 10), UINT32_MAX));
        rewind(counter);
        fprintf(counter, "%" PRIu64 "\n", first + count);
        fclose(counter);
    }
    launcher->next_number = first + count;
    return first;
}

static int make_room_for_tasks(struct launcher *launcher, uint64_t count)
{
    size_t capacity = 2 * launcher->task_count + count;
    struct task *tasks;

    if (launcher->task_count + count <= launcher->task_capacity)
        return 0;
    tasks = reallocarray(launcher->tasks, capacity, sizeof *tasks);
    if (!tasks)
        return -1;
    launcher->tasks = tasks;
    launcher->task_capacity = capacity;
    return 0;
}

/* Notes each task's link. Returns the position of the first. */
static size_t add_tasks(struct launcher *launcher, const struct task_range *range, uint64_t number)
{
    size_t first = launcher->task_count;
    uint64_t start = 0;

    for (size_t i = 0; i < launcher->layout->count; i++) {
        const struct layout_node *node = &launcher->layout->nodes[i];

        for (uint64_t left = range_on(range, node, start).count; left; left--)
            launcher->tasks[launcher->task_count++] =
                (struct task){number++, launcher->link_of_node[i]};
        start += range_possible_on(range, node);
    }
    launcher->running += range->count;
    return first;
}

static bool has_task_from(const struct launcher *launcher, const struct link *link, size_t first)
{
    for (size_t i = first; i < launcher->task_count; i++) {
        if (launcher->tasks[i].link == link)
            return true;
    }
    return false;
}

int launcher_start(struct launcher *launcher, const struct task_request *request, uint64_t *first,
                   struct errmsg *err)
{
    size_t position;

    if (launcher_reach(launcher, &request->range, err) < 0)
        return -1;
    if (make_room_for_tasks(launcher, request->range.count) < 0)
        return errmsg_nomem(err);
    *first = take_numbers(launcher, request->range.count);
    position = add_tasks(launcher, &request->range, *first);
    /* All helpers of a step read the one request, and each works out its own share. */
    for (size_t i = 0; i < launcher->link_count; i++) {
        if (has_task_from(launcher, launcher->links[i], position))
            message_add_request(&launcher->links[i]->outbox, *first, request);
    }
    return 0;
}

static void send_to_task(struct launcher *launcher, const struct message *message)
{
    const struct task *task = find_running(launcher, message->task);

    if (task)
        message_add(&task->link->outbox, message);
}

void launcher_signal(struct launcher *launcher, uint64_t task, int signal)
{
    const struct message message = {
        .kind = MESSAGE_SIGNAL, .task = task, .number = (uint64_t)signal};

    send_to_task(launcher, &message);
}

void launcher_write(struct launcher *launcher, uint64_t task, const char *data, size_t length)
{
    const struct message message = {
        .kind = MESSAGE_INPUT, .task = task, .data = data, .length = length};

    send_to_task(launcher, &message);
}

bool launcher_has_sent_all(const struct launcher *launcher)
{
    for (size_t i = 0; i < launcher->link_count; i++) {
        if (launcher->links[i]->outbox.length)
            return false;
    }
    return true;
}

uint64_t launcher_running(const struct launcher *launcher)
{
    return launcher->running;
}

/* While a step starts, the next ones gather their nodes. */
static int start_gathered_links(struct launcher *launcher, struct errmsg *err)
{
    for (size_t i = 0; i < launcher->link_count; i++) {
        enum link_state state = launcher->links[i]->state;

        if (state == LINK_STARTING || state == LINK_PAUSED)
            return 0;
    }
    for (size_t i = 0; i < launcher->link_count; i++) {
        if (launcher->links[i]->state == LINK_GATHERING && link_start(launcher->links[i], err) < 0)
            return -1;
    }
    return 0;
}

/* A later task on one of its nodes gets a new step. */
static void forget_link(struct launcher *launcher, const struct link *link)
{
    for (size_t i = 0; i < launcher->task_count; i++) {
        if (launcher->tasks[i].link == link)
            hear(launcher,
                 &(struct message){.kind = MESSAGE_LOST, .task = launcher->tasks[i].number});
    }
    for (size_t i = 0; i < launcher->layout->count; i++) {
        if (launcher->link_of_node[i] == link)
            launcher->link_of_node[i] = NULL;
    }
}

static void forget_ended_links(struct launcher *launcher)
{
    size_t kept = 0;

    for (size_t i = 0; i < launcher->link_count; i++) {
        if (launcher->links[i]->state == LINK_ENDED)
            forget_link(launcher, launcher->links[i]);
        else
            launcher->links[kept++] = launcher->links[i];
    }
    launcher->link_count = kept;
}

/* fds starts with the caller's count descriptors, and has room for those of the links. */
static int poll_links(struct launcher *launcher, struct pollfd *fds, size_t count,
                      struct errmsg *err)
{
    struct pollfd *own = fds + count;
    int timeout = -1;

    for (size_t i = 0; i < launcher->link_count; i++) {
        int wait = link_watch(launcher->links[i], own + i * LINK_DESCRIPTORS);

        if (wait >= 0 && (timeout < 0 || wait < timeout))
            timeout = wait;
    }
    if (poll(fds, count + launcher->link_count * LINK_DESCRIPTORS, timeout) < 0 && errno != EINTR)
        return errmsg_set(err, STATUS_FAILED, "cannot wait for the tasks: %s", strerror(errno));
    for (size_t i = 0; i < launcher->link_count; i++) {
        if (link_work(launcher->links[i], own + i * LINK_DESCRIPTORS, err) < 0)
            return -1;
    }
    forget_ended_links(launcher);
    return 0;
}

int launcher_poll(struct launcher *launcher, struct pollfd *others, size_t count,
                  struct errmsg *err)
{
    struct pollfd *fds;
    int result;

    if (start_gathered_links(launcher, err) < 0)
        return -1;
    fds = calloc(count + launcher->link_count * LINK_DESCRIPTORS + 1, sizeof *fds);
    if (!fds)
        return errmsg_nomem(err);
    for (size_t i = 0; i < count; i++)
        fds[i] = (struct pollfd){.fd = others[i].fd, .events = others[i].events};
    result = poll_links(launcher, fds, count, err);
    for (size_t i = 0; i < count; i++)
        others[i].revents = fds[i].revents;
    free(fds);
    return result;
}

int launcher_finish(struct launcher *launcher, struct errmsg *err)
{
    for (size_t i = 0; i < launcher->link_count; i++)
        message_add(&launcher->links[i]->outbox, &(struct message){.kind = MESSAGE_FINISH});
    while (launcher->link_count) {
        if (launcher_poll(launcher, NULL, 0, err) < 0)
            return -1;
    }
    return 0;
}
