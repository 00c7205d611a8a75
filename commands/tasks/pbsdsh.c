/* pbsdsh: runs a program on the slots of the running job. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/task_output.h"
#include "lib/tasks/range.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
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
    struct words variables; /* from -e */
};

struct progress {
    struct task_output output;
    bool verbose;
    /* The task that was asked for last: users know it by its index, the launcher by its number. */
    uint64_t index, number;
    int status;
};

static void pass_variables(char *list, struct words *variables)
{
    while (list) {
        char *rest = strsep(&list, ",");
        const char *name = strsep(&rest, "=");
        const char *value = rest ? rest : getenv(name);

        if (!*name || name[text_identifier(name)])
            command_die(STATUS_FAILED,
                        "-e: '%.80s' is not a variable's name; write NAME or NAME=VALUE", name);
        if (value)
            command_add(variables, command_printf("%s=%s", name, value));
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
        pass_variables(command_printf("%s", optarg), &options->variables);
        break;
    case 'u':
        options->unique = true;
        break;
    case 's':
        options->sequential = true;
        break;
    case 'o':
        options->own_output = true;
        break;
    case 'E':
        options->all_variables = true;
        break;
    case 'v':
        options->verbose = true;
        break;
    case ':':
        command_die(STATUS_FAILED, "-%c needs a value; see pbsdsh --help", optopt);
    default:
        command_die(STATUS_FAILED, "unknown option -%c; see pbsdsh --help", optopt);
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

static size_t selected_host(const struct options *options, const struct layout *layout)
{
    long node = job_find_host(layout, options->selection);

    if (node < 0)
        command_die(STATUS_FAILED, "%.80s not found; use a host from $PBS_NODEFILE",
                    options->selection);
    return (size_t)node;
}

static struct task_range select_tasks(const struct options *options, const struct layout *layout)
{
    struct task_range range = {.per_node = options->unique, .count = 1};
    uint64_t possible = range_start_of(&range, layout, layout->count);

    if (options->selector == 'h')
        range.first = range_start_of(&range, layout, selected_host(options, layout));
    else if (options->selector == 'n')
        range.first = selected_number(options, 0, possible - 1, possible);
    else if (options->selector == 'c')
        range.count = selected_number(options, 1, possible, possible);
    else
        range.count = possible;
    return range;
}

static void hear(void *context, const struct message *message)
{
    struct progress *progress = context;
    uint64_t index = progress->index + (message->task - progress->number);

    task_output_take(&progress->output, message);
    if (message->kind == MESSAGE_STARTED && progress->verbose)
        fprintf(stderr, "pbsdsh(): spawned task %" PRIu64 "\n", index);
    if (message->kind == MESSAGE_LOST) {
        fprintf(stderr, "pbsdsh(): task %" PRIu64 " was lost; see the job's error output\n", index);
        progress->status = MAX(progress->status, STATUS_FAILED);
    }
    if (message->kind == MESSAGE_ENDED) {
        if (message->number || progress->verbose)
            fprintf(stderr, "pbsdsh(): task %" PRIu64 " exit status %" PRIu64 "\n", index,
                    message->number);
        progress->status = MAX(progress->status, job_exit_status(message->number));
    }
}

static int start(struct launcher *launcher, const struct task_request *request,
                 struct progress *progress, struct errmsg *err)
{
    progress->index = request->range.first;
    return launcher_start(launcher, request, &progress->number, err);
}

static int run_in_turn(struct launcher *launcher, const struct task_request *all,
                       struct progress *progress, struct errmsg *err)
{
    struct task_request one = *all;

    if (launcher_reach(launcher, &all->range, err) < 0)
        return -1;
    one.range.count = 1;
    for (; one.range.first < all->range.first + all->range.count; one.range.first++) {
        if (start(launcher, &one, progress, err) < 0)
            return -1;
        while (launcher_running(launcher)) {
            if (launcher_poll(launcher, NULL, 0, err) < 0)
                return -1;
        }
    }
    return 0;
}

static int run(const struct running_job *job, const struct options *options,
               const struct task_request *request)
{
    struct progress progress = {.output = {.output = STDOUT_FILENO, .errors = STDERR_FILENO},
                                .verbose = options->verbose};
    struct launcher *launcher = job_launcher(job, "pbsdsh", (struct listener){hear, &progress});
    struct errmsg err;
    int result;

    if (!options->own_output)
        progress.output = task_output_of_job();
    if (options->sequential)
        result = run_in_turn(launcher, request, &progress, &err);
    else
        result = start(launcher, request, &progress, &err);
    if (result < 0 || launcher_finish(launcher, &err) < 0)
        command_fail(&err);
    launcher_destroy(launcher);
    return progress.output.failed ? MAX(progress.status, STATUS_FAILED) : progress.status;
}

int main(int argc, char **argv)
{
    struct task_request request = {0};
    struct options options = {0};
    struct running_job job;
    struct errmsg err;
    int option;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "+:c:n:h:e:usovE")) != -1)
        read_option(option, &options);
    if (optind >= argc)
        command_die(STATUS_FAILED, "must specify a program; see pbsdsh --help");
    if (job_read(&job, &err) < 0)
        command_fail(&err);
    request.range = select_tasks(&options, &job.layout);
    request.variables = options.variables;
    /* Scripts put a "pbsdsh -n" for each slot in the background. */
    if (options.selector == 'n' && !options.unique)
        request.flags = TASK_IN_ONE_SLOT;
    for (int i = optind; i < argc; i++)
        command_add(&request.argv, argv[i]);
    if (!options.all_variables)
        job_keep_first_variables();
    return run(&job, &options, &request);
}
