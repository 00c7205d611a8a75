#include "commands/tasks/remote_call.h"

#include "commands/common/command.h"
#include "commands/tasks/task_output.h"
#include "lib/tasks/range.h"
#include "lib/util/text.h"

#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

struct arguments {
    const char *host, *user;
    bool no_input;
};

/* Stops at the first word that is no option. Returns whether "--" came before it. */
static bool read_options(int argc, char **argv, struct arguments *arguments)
{
    int option, next = optind;

    while ((option = getopt(argc, argv, "+:46aACqTxo:l:n")) != -1) {
        if (option == 'n')
            arguments->no_input = true;
        else if (option == 'l')
            arguments->user = optarg;
        else if (option == ':')
            command_die(REMOTE_FAILED, "-%c needs a value; see nodespec-rsh --help", optopt);
        else if (option == '?')
            command_die(REMOTE_FAILED, "-%c is not supported; see nodespec-rsh --help", optopt);
        next = optind;
    }
    return optind > next;
}

/* As in ssh, options may stand on both sides of the host. Leaves optind at the command. */
static void read_arguments(int argc, char **argv, struct arguments *arguments)
{
    bool ended = read_options(argc, argv, arguments);
    const char *at;

    if (optind < argc)
        arguments->host = argv[optind++];
    if (!ended)
        read_options(argc, argv, arguments);
    if (optind >= argc || !arguments->host)
        command_die(REMOTE_FAILED, "give a host and a command; see nodespec-rsh --help");
    at = strrchr(arguments->host, '@');
    if (at) {
        arguments->user = command_printf("%.*s", (int)(at - arguments->host), arguments->host);
        arguments->host = at + 1;
    }
}

static void check_user(const char *user)
{
    const struct passwd *account = user ? getpwuid(getuid()) : NULL;

    if (user && !(account && text_equal(user, account->pw_name)))
        command_die(REMOTE_FAILED, "%.80s is not the job's user; leave the name out", user);
}

/* A node's host name need not be its name in Slurm. */
static bool names_this_host(const char *host)
{
    char own[HOST_NAME_MAX + 1] = "";

    gethostname(own, sizeof own - 1);
    return text_equal(host, own) || text_equal(host, "localhost") || text_equal(host, "127.0.0.1");
}

static size_t find_host(const struct running_job *job, const char *host)
{
    long node = job_find_host(&job->layout, host);

    if (node >= 0)
        return (size_t)node;
    if (!names_this_host(host))
        command_die(REMOTE_FAILED, "%.80s is not a node of this job; use one from $PBS_NODEFILE",
                    host);
    return job->workers.node;
}

static size_t find_slot(const struct layout *layout, uint64_t slot)
{
    uint64_t end = 0;

    for (size_t node = 0; node < layout->count; node++) {
        end += layout->nodes[node].ranks;
        if (slot < end)
            return node;
    }
    command_die(REMOTE_FAILED, "-n: the job has no such slot; count $PBS_NODEFILE's lines from 0");
}

/* "mpiexec -launcher slurm" overrides the job's HYDRA_LAUNCHER but not its HYDRA_LAUNCHER_EXEC, so
 * Hydra calls us with srun's arguments. */
static void pass_on_srun_call(int argc, char **argv)
{
    if (argc < 2 || (strcmp(argv[1], "--nodelist") != 0 && strcmp(argv[1], "-N") != 0))
        return;
    argv[0] = STEP_SRUN;
    execvp(argv[0], argv);
    command_die(REMOTE_FAILED, "cannot run %s: %s", argv[0], strerror(errno));
}

/* Likewise Intel MPI's "-bootstrap pbsdsh" calls us with pbsdsh's: -n SLOT -- PROGRAM... */
static bool is_pbsdsh_call(int argc, char **argv)
{
    return argc > 4 && text_equal(argv[1], "-n") && text_only(argv[2], TEXT_DIGITS) &&
           text_equal(argv[3], "--");
}

void remote_call_read(int argc, char **argv, struct running_job *job, struct remote_call *call)
{
    struct arguments arguments = {0};
    struct errmsg err;

    pass_on_srun_call(argc, argv);
    *call = (struct remote_call){.range.count = 1, .for_shell = !is_pbsdsh_call(argc, argv)};
    if (call->for_shell)
        read_arguments(argc, argv, &arguments);
    check_user(arguments.user);
    if (job_read(job, &err) < 0)
        command_die(REMOTE_FAILED, "%s", err.text);
    if (arguments.host) {
        call->node = find_host(job, arguments.host);
        call->range.first = range_start_of(&call->range, &job->layout, call->node);
        call->no_input = arguments.no_input;
    } else {
        call->range.first = text_number_or_zero(argv[2]);
        call->node = find_slot(&job->layout, call->range.first);
        call->no_input = true;
        optind = 4;
    }
    for (int i = optind; i < argc; i++)
        command_add(&call->words, argv[i]);
}

struct words remote_call_argv(const struct remote_call *call, const char *const *shell)
{
    struct words argv = {0};

    if (!call->for_shell)
        return call->words;
    for (; *shell; shell++)
        command_add(&argv, *shell);
    command_add(&argv, "-c");
    command_add(&argv, words_join(&call->words, &command_pool, " "));
    return argv;
}

void remote_call_hear(void *status, const struct message *message)
{
    switch (message->kind) {
    case MESSAGE_OUTPUT:
        if (!task_output_write(STDOUT_FILENO, message->data, message->length))
            command_die(REMOTE_FAILED, "cannot write the output: %s", strerror(errno));
        break;
    case MESSAGE_ERRORS:
    case MESSAGE_NOTICE:
        task_output_write(STDERR_FILENO, message->data, message->length);
        break;
    case MESSAGE_ENDED:
        *(int *)status = job_exit_status(message->number);
        break;
    case MESSAGE_LOST:
        command_notice("the command was lost, as its Slurm step failed");
        *(int *)status = REMOTE_FAILED;
        break;
    default:
        break;
    }
}
