/* pbsdsh: runs a program on the slots of the running job. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/launch.h"
#include "commands/tasks/step.h"
#include "lib/formats/dsh.h"
#include "lib/util/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char usage[] =
    "usage: pbsdsh [-c COPIES | -n INDEX | -h HOST] [-usovE] [-e LIST] [--] PROGRAM [ARGUMENT...]\n"
    "Runs a program once for each line of $PBS_NODEFILE, in the home folder.\n"
    "  -c COPIES  only on the first COPIES lines\n"
    "  -n INDEX   only on this line, counting from 0\n"
    "  -h HOST    once, on this host\n"
    "  -u         count each host once\n"
    "  -s         one task after another\n"
    "  -o         send output to pbsdsh's own streams, not to the job's files\n"
    "  -e LIST    pass variables on: NAME or NAME=VALUE, separated by commas\n"
    "  -E         pass all variables on\n"
    "  -v         report each task's start and exit status\n";

struct options {
    int selector; /* 'c', 'n', 'h' or 0 */
    const char *selection;
    bool unique, sequential, own_output, all_variables, verbose;
};

/* A task has these whether or not the job started with them. */
static const char *const kept_names[] = {"HOME", "LANG", "LOGNAME", "PATH", "SHELL", "USER"};

static void pass_variables(char *list)
{
    char *value;

    while ((value = strsep(&list, ","))) {
        const char *name = strsep(&value, "=");

        if (!*name || name[text_identifier(name)])
            command_die(STATUS_FAILED,
                        "-e: '%.80s' is not a variable's name; write NAME or "
                        "NAME=VALUE",
                        name);
        if (value || (value = getenv(name)))
            job_setenv(command_printf(ENV_TASK_SET "%s", name), value);
        else
            fprintf(stderr, "pbsdsh: -e: %s is not exported, so tasks will not have it\n", name);
    }
}

static void read_option(int option, struct options *options)
{
    switch (option) {
    case 'c':
    case 'n':
    case 'h':
        if (options->selector && options->selector != option)
            command_die(STATUS_FAILED, "-%c and -%c exclude each other; give one",
                        options->selector, option);
        options->selector = option;
        options->selection = optarg;
        break;
    case 'e':
        pass_variables(command_printf("%s", optarg));
        break;
    case ':':
        command_die(STATUS_FAILED, "-%c needs a value; see pbsdsh --help", optopt);
    case '?':
        command_die(STATUS_FAILED, "unknown option -%c; see pbsdsh --help", optopt);
    default:
        options->unique |= option == 'u';
        options->sequential |= option == 's';
        options->own_output |= option == 'o';
        options->all_variables |= option == 'E';
        options->verbose |= option == 'v';
    }
}

static uint64_t selected_number(const struct options *options, uint64_t least, uint64_t most,
                                uint64_t possible)
{
    uint64_t number;

    if (!text_number(options->selection, &number) || number < least)
        command_die(STATUS_FAILED, "-%c %.80s: give a number from %" PRIu64 " to %" PRIu64,
                    options->selector, options->selection, least, most);
    if (number > most)
        command_die(STATUS_FAILED, "only %" PRIu64 " nodes available; give -%c at most %" PRIu64,
                    possible, options->selector, most);
    return number;
}

static struct tasks select_tasks(const struct options *options, const struct layout *layout)
{
    struct tasks tasks = {.per_node = options->unique, .count = 1};
    uint64_t possible = tasks_before(&tasks, layout, layout->count);
    long node;

    if (options->selector == 'h') {
        if ((node = job_find_host(layout, options->selection)) < 0)
            command_die(STATUS_FAILED, "%.80s not found; use a host from $PBS_NODEFILE",
                        options->selection);
        tasks.first = tasks_before(&tasks, layout, (size_t)node);
    } else if (options->selector == 'n') {
        tasks.first = selected_number(options, 0, possible - 1, possible);
    } else {
        tasks.count =
            options->selector ? selected_number(options, 1, possible, possible) : possible;
    }
    return tasks;
}

/* PBS_TASKNUM counts up through the whole job. Only the first node has the counter. */
static uint64_t take_task_numbers(uint64_t count)
{
    const char *path = getenv(ENV_TASK_FILE);
    FILE *file = path ? fopen(path, "r+e") : NULL;
    uint64_t number = DSH_FIRST_TASK;
    char text[32];

    if (!file)
        return number;
    flock(fileno(file), LOCK_EX);
    if (fgets(text, sizeof text, file))
        number = strtoull(text, NULL, 10);
    rewind(file);
    fprintf(file, "%" PRIu64 "\n", number + count);
    fclose(file);
    return number;
}

static bool job_started_with(const char *name, const void *names)
{
    for (size_t i = 0; i < ARRAY_SIZE(kept_names); i++) {
        if (strcmp(name, kept_names[i]) == 0)
            return true;
    }
    return dsh_always_passes(name) || strstr(names, command_printf("=%s=", name));
}

/* One of the job's output files, or pbsdsh's own stream if there is no such file here. */
static int open_job_stream(const char *variable, int own)
{
    const char *path = getenv(variable);
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

    return fd < 0 ? own : fd;
}

static int run(const struct launch *launch, struct tasks tasks, bool sequential)
{
    uint64_t end = tasks.first + tasks.count;
    int worst = 0;

    if (sequential)
        tasks.count = 1;
    for (; tasks.first < end; tasks.first += tasks.count, tasks.number += tasks.count) {
        int status = launch_tasks(launch, &tasks);

        worst = MAX(worst, status);
    }
    return worst;
}

int main(int argc, char **argv)
{
    struct launch launch = {.output = STDOUT_FILENO, .errors = stderr};
    const char *names = getenv(ENV_NAMES);
    struct options options = {0};
    struct layout layout;
    struct errmsg err;
    struct tasks tasks;
    int option;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "+:c:n:h:e:usovE")) != -1)
        read_option(option, &options);
    if (optind >= argc)
        command_die(STATUS_FAILED, "must specify a program; see pbsdsh --help");
    if (job_layout(&layout, &err) < 0)
        command_fail(&err);
    tasks = select_tasks(&options, &layout);
    tasks.number = take_task_numbers(tasks.count);
    launch.layout = &layout;
    launch.argv = argv + optind;
    launch.verbose = options.verbose;
    if (!options.own_output) {
        launch.output = open_job_stream(ENV_STDOUT, STDOUT_FILENO);
        launch.errors = command_need(fdopen(open_job_stream(ENV_STDERR, STDERR_FILENO), "a"));
    }
    if (names && !options.all_variables)
        step_filter_environment(job_started_with, names);
    return run(&launch, tasks, options.sequential);
}
