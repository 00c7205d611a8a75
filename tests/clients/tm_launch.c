/* tm_launch [-k SIGNAL | -d] PROGRAM [ARGUMENT...]: a launcher on the TM calls, as MPI libraries
 * have them. It runs the program in each of the job's slots, and prints SLOT@HOST=STATUS for each.
 * -k signals each task once a line of input has come. -d leaves the tasks running. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tm.h>
#include <unistd.h>

enum { MAX_SLOTS = 1024 };

static struct {
    tm_task_id task;
    int status;
    char description[256];
} slots[MAX_SLOTS];

static void check(const char *call, int result)
{
    if (result == TM_SUCCESS)
        return;
    printf("%s: %d\n", call, result);
    exit(1);
}

static void await_events(int count)
{
    for (; count > 0; count--) {
        tm_event_t event;
        int error;

        check("tm_poll", tm_poll(TM_NULL_EVENT, &event, TM_POLL_WAIT, &error));
        check("an event", error);
    }
}

static void start(int count, const tm_node_id *nodes, int argc, char **argv)
{
    tm_event_t event;

    for (int i = 0; i < count; i++) {
        check("tm_spawn", tm_spawn(argc, argv, environ, nodes[i], &slots[i].task, &event));
        check("tm_rescinfo",
              tm_rescinfo(nodes[i], slots[i].description, sizeof slots[i].description, &event));
    }
    await_events(2 * count);
}

static void signal_all(int count, int signal)
{
    tm_event_t event;

    getchar();
    for (int i = 0; i < count; i++)
        check("tm_kill", tm_kill(slots[i].task, signal, &event));
    await_events(count);
}

static void report(int count)
{
    tm_event_t event;

    for (int i = 0; i < count; i++)
        check("tm_obit", tm_obit(slots[i].task, &slots[i].status, &event));
    await_events(count);
    for (int i = 0; i < count; i++) {
        const char *host = slots[i].description + strcspn(slots[i].description, " ") + 1;
        tm_node_id node;

        check("tm_atnode", tm_atnode(slots[i].task, &node));
        printf("%d@%.*s=%d\n", node, (int)strcspn(host, " "), host, slots[i].status);
    }
}

int main(int argc, char **argv)
{
    bool detaches = argc > 2 && strcmp(argv[1], "-d") == 0;
    bool signals = argc > 3 && strcmp(argv[1], "-k") == 0;
    struct tm_roots roots;
    tm_node_id *nodes;
    int first = 1, count;

    if (detaches)
        first = 2;
    if (signals)
        first = 3;
    check("tm_init", tm_init(NULL, &roots));
    check("tm_nodeinfo", tm_nodeinfo(&nodes, &count));
    if (count > MAX_SLOTS || count != roots.tm_nnodes)
        check("the number of slots", count);
    start(count, nodes, argc - first, argv + first);
    if (signals)
        signal_all(count, (int)strtol(argv[2], NULL, 10));
    if (!detaches)
        report(count);
    free(nodes);
    check("tm_finalize", tm_finalize());
    return 0;
}
