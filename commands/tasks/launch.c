#include "commands/tasks/launch.h"

#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/step.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct outcome {
    bool *reported; /* for each task */
    int status;
};

/* For each component, the hosts that have a task. */
static struct words *hosts_by_component(const struct layout *layout, const struct tasks *tasks)
{
    struct words *hosts =
        command_need(pool_array(&command_pool, layout->components, sizeof *hosts));
    uint64_t start = 0;

    for (const struct layout_node *node = layout->nodes; node < layout->nodes + layout->count;
         node++) {
        if (tasks_on(tasks, node, start))
            command_add(&hosts[node->component], node->host);
        start += tasks_possible_on(tasks, node);
    }
    return hosts;
}

static void start_step(const struct launch *launch, uint32_t component, const struct words *hosts,
                       int errors)
{
    struct words rest = {0};
    struct errmsg err;
    pid_t child = fork();

    if (child < 0)
        command_die(STATUS_FAILED, "cannot start a process: %s", strerror(errno));
    if (child > 0)
        return;
    /* However pbsdsh ends, srun then cancels its tasks. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(launch->output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    command_add(&rest, "--job-name=pbsdsh");
    command_add(&rest, "--input=none");
    command_add(&rest, NODESPEC_LIBEXECDIR "/pbsdsh-node");
    for (char **word = launch->argv; *word; word++)
        command_add(&rest, command_printf(TASK_WORD "%s", *word));
    step_exec(launch->layout, component, hosts, &rest, &err);
    _exit(command_report(&err));
}

/* Takes "INDEX STATUS". */
static void take_report(const struct launch *launch, const struct tasks *tasks, const char *text,
                        struct outcome *outcome)
{
    char *rest;
    uint64_t index = strtoull(text, &rest, 10);
    int status = (int)strtol(rest, &rest, 10);

    if (*rest != '\n' || index - tasks->first >= tasks->count)
        return;
    outcome->reported[index - tasks->first] = true;
    if (status || launch->verbose)
        fprintf(stderr, "pbsdsh(): task %" PRIu64 " exit status %d\n", index, status);
    /* An exit status has one byte, so a signal is told as a shell tells it. */
    status = status > TASK_SIGNALLED ? 128 + status - TASK_SIGNALLED : status;
    outcome->status = MAX(outcome->status, status);
}

static void read_errors(const struct launch *launch, const struct tasks *tasks, int from,
                        struct outcome *outcome)
{
    FILE *stream = command_need(fdopen(from, "r"));
    size_t capacity = 0, mark = strlen(TASK_REPORT);
    char *line = NULL;
    ssize_t length;

    while ((length = getline(&line, &capacity, stream)) > 0) {
        /* A task's last words may lack a newline, so a report can start in mid-line. */
        const char *report = memmem(line, (size_t)length, TASK_REPORT, mark);

        fwrite(line, 1, (size_t)(report ? report - line : length), launch->errors);
        fflush(launch->errors);
        if (report)
            take_report(launch, tasks, report + mark, outcome);
    }
    free(line);
    fclose(stream);
}

static void note_lost_tasks(const struct tasks *tasks, struct outcome *outcome)
{
    for (uint64_t i = 0; i < tasks->count; i++) {
        if (outcome->reported[i])
            continue;
        fprintf(stderr, "pbsdsh(): task %" PRIu64 " was lost; see the job's error output\n",
                tasks->first + i);
        outcome->status = MAX(outcome->status, STATUS_FAILED);
    }
}

int launch_tasks(const struct launch *launch, const struct tasks *tasks)
{
    const struct words *hosts = hosts_by_component(launch->layout, tasks);
    struct outcome outcome = {
        .reported = command_need(pool_array(&command_pool, tasks->count, sizeof(bool)))};
    int errors[2];

    job_setenv(ENV_TASKS,
               command_printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, tasks->per_node,
                              tasks->first, tasks->count, tasks->number));
    if (pipe2(errors, O_CLOEXEC) < 0)
        command_die(STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
    for (uint32_t component = 0; component < launch->layout->components; component++) {
        if (hosts[component].count)
            start_step(launch, component, &hosts[component], errors[1]);
    }
    close(errors[1]);
    for (uint64_t i = 0; launch->verbose && i < tasks->count; i++)
        fprintf(stderr, "pbsdsh(): spawned task %" PRIu64 "\n", tasks->first + i);
    read_errors(launch, tasks, errors[0], &outcome);
    while (wait(NULL) > 0)
        continue;
    note_lost_tasks(tasks, &outcome);
    return outcome.status;
}
