/* pbsdsh-node: starts pbsdsh's tasks on one node, and reports how each of them ends. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/tasks.h"
#include "lib/util/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] = "usage: pbsdsh-node +PROGRAM [+ARGUMENT...]\n"
                            "pbsdsh runs this on each node.\n";

static struct tasks take_tasks(void)
{
    const char *value = getenv(ENV_TASKS);
    char *text = command_printf("%s", value ? value : ""), *word;
    struct tasks tasks;
    uint64_t *numbers[] = {&tasks.per_node, &tasks.first, &tasks.count, &tasks.number};

    for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
        if (!(word = strsep(&text, " ")) || !text_number(word, numbers[i]))
            command_die(STATUS_USAGE, "only pbsdsh may run this");
    }
    unsetenv(ENV_TASKS);
    return tasks;
}

static void take_given_variables(void)
{
    struct words given = {0};

    for (char **entry = environ; *entry; entry++) {
        if (text_after(*entry, ENV_TASK_SET))
            command_add(&given, command_printf("%s", *entry));
    }
    for (size_t i = 0; i < given.count; i++) {
        char *value = (char *)given.item[i];
        const char *carrier = strsep(&value, "="), *name = text_after(carrier, ENV_TASK_SET);

        job_setenv(name, value ? value : "");
        unsetenv(carrier);
        unsetenv(command_printf(ENV_DEFAULT "%s", name));
    }
}

static void report(uint64_t index, int status)
{
    fprintf(stderr, TASK_REPORT "%" PRIu64 " %d\n", index, status);
}

static _Noreturn void run_task(const struct job_workers *workers, const struct tasks *tasks,
                               const struct worker *worker, uint64_t slot, char **argv)
{
    job_setenv("PBS_VNODENUM", command_printf("%" PRIu64, slot));
    job_setenv("PBS_TASKNUM", command_printf("%" PRIu64, tasks->number + worker->index));
    job_become(workers, worker);
    take_given_variables();
    execvp(argv[0], argv);
    fprintf(stderr, "PBS: %s: %s\n", argv[0], strerror(errno));
    _exit(TASK_NOT_STARTED);
}

static void await_tasks(const pid_t *children, uint64_t count, uint64_t first)
{
    pid_t ended;
    int status;

    while ((ended = wait(&status)) > 0) {
        for (uint64_t i = 0; i < count; i++) {
            if (children[i] == ended)
                report(first + i,
                       WIFEXITED(status) ? WEXITSTATUS(status) : TASK_SIGNALLED + WTERMSIG(status));
        }
    }
}

static void run_tasks(const struct job_workers *workers, const struct tasks *tasks, char **argv)
{
    uint64_t start = tasks_before(tasks, workers->layout, workers->node);
    uint64_t count = tasks_on(tasks, &workers->layout->nodes[workers->node], start);
    uint64_t first = MAX(start, tasks->first);
    uint64_t slot = job_workers_first_slot(workers, workers->node) + first - start;
    pid_t *children = command_need(pool_array(&command_pool, count, sizeof *children));

    for (uint64_t i = 0; i < count; i++) {
        const struct worker worker = {.index = first + i - tasks->first,
                                      .count = tasks->count,
                                      .local_index = i,
                                      .local_count = count,
                                      .threads = job_workers_threads(workers, count, 0)};

        children[i] = fork();
        if (children[i] == 0)
            run_task(workers, tasks, &worker, slot + i, argv);
        if (children[i] < 0) {
            fprintf(stderr, "PBS: cannot start a process: %s\n", strerror(errno));
            report(first + i, TASK_NOT_STARTED);
        }
    }
    await_tasks(children, count, first);
}

int main(int argc, char **argv)
{
    struct layout layout;
    struct errmsg err;
    struct tasks tasks;
    struct job_workers workers;

    command_begin(argc, argv, usage);
    if (argc < 2)
        command_die(STATUS_USAGE, "give a program");
    tasks = take_tasks();
    if (job_workers(&layout, &workers, &err) < 0)
        command_fail(&err);
    for (int i = 1; i < argc; i++)
        argv[i] += strnlen(argv[i], strlen(TASK_WORD));
    job_outlast_signals();
    run_tasks(&workers, &tasks, argv + 1);
    return 0;
}
