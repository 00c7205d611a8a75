/* nodespec-rsh: rsh and ssh for the nodes of the running job, through Slurm steps. */
#include "commands/common/command.h"
#include "commands/tasks/job.h"
#include "commands/tasks/step.h"
#include "lib/util/text.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RSH_FAILED = 255 }; /* as in ssh, so that it differs from most commands' statuses */

static const char usage[] =
    "usage: nodespec-rsh [-n] [-l USER] [USER@]HOST COMMAND...\n"
    "Runs a shell command on a node of this job, in place of rsh or ssh.\n"
    "  -n       give the command no input\n"
    "  -l USER  the job's own user\n"
    "ssh's -4, -6, -a, -A, -C, -q, -T, -x and -o OPTION are accepted, and have no effect.\n";

struct call {
    const char *host, *user;
    bool no_input;
};

/* Stops at the first word that is no option. Returns whether "--" came before it. */
static bool read_options(int argc, char **argv, struct call *call)
{
    int option, next = optind;

    while ((option = getopt(argc, argv, "+:46aACqTxo:l:n")) != -1) {
        if (option == 'n')
            call->no_input = true;
        else if (option == 'l')
            call->user = optarg;
        else if (option == ':')
            command_die(RSH_FAILED, "-%c needs a value; see nodespec-rsh --help", optopt);
        else if (option == '?')
            command_die(RSH_FAILED, "-%c is not supported; see nodespec-rsh --help", optopt);
        next = optind;
    }
    return optind > next;
}

/* As in ssh, options may stand on both sides of the host. Returns the command. */
static const char *read_arguments(int argc, char **argv, struct call *call)
{
    bool ended = read_options(argc, argv, call);
    struct builder command = {0};
    char *at;

    if (optind < argc)
        call->host = argv[optind++];
    if (!ended)
        read_options(argc, argv, call);
    if (optind >= argc || !call->host)
        command_die(RSH_FAILED, "give a host and a command; see nodespec-rsh --help");
    if ((at = strrchr(call->host, '@'))) {
        call->user = command_printf("%.*s", (int)(at - call->host), call->host);
        call->host = at + 1;
    }
    while (optind < argc)
        builder_join(&command, " ", argv[optind++]);
    return command_need(builder_finish(&command, &command_pool));
}

static const struct layout_node *find_node(const struct layout *layout, const char *host)
{
    const char *here = getenv("SLURMD_NODENAME");
    long node = job_find_host(layout, here && strcmp(host, "localhost") == 0 ? here : host);

    if (node < 0)
        command_die(RSH_FAILED, "%.80s is not a node of this job; use one from $PBS_NODEFILE",
                    host);
    return &layout->nodes[node];
}

/* "mpiexec -launcher slurm" overrides the job's HYDRA_LAUNCHER but not its HYDRA_LAUNCHER_EXEC, so
 * Hydra calls us with srun's arguments. */
static void pass_on_srun_call(int argc, char **argv)
{
    if (argc < 2 || (strcmp(argv[1], "--nodelist") != 0 && strcmp(argv[1], "-N") != 0))
        return;
    argv[0] = STEP_SRUN;
    execvp(argv[0], argv);
    command_die(RSH_FAILED, "cannot run %s: %s", argv[0], strerror(errno));
}

int main(int argc, char **argv)
{
    const struct passwd *account = getpwuid(getuid());
    struct words hosts = {0}, rest = {0};
    const struct layout_node *node;
    struct call call = {0};
    struct layout layout;
    const char *command;
    struct errmsg err;

    command_begin(argc, argv, usage);
    pass_on_srun_call(argc, argv);
    command = read_arguments(argc, argv, &call);
    if (call.user && !(account && text_equal(call.user, account->pw_name)))
        command_die(RSH_FAILED, "%.80s is not the job's user; leave the name out", call.user);
    if (job_layout(&layout, &err) < 0)
        command_die(RSH_FAILED, "%s", err.text);
    node = find_node(&layout, call.host);
    command_add(&hosts, node->host);
    command_add(&rest, "--job-name=rsh");
    command_add(&rest, "--unbuffered"); /* or protocols such as rsync's would wait for a newline */
    if (call.no_input)
        command_add(&rest, "--input=none");
    command_add(&rest, NODESPEC_LIBEXECDIR "/rsh-shell");
    /* Open MPI writes its command in the syntax of the login shell. */
    command_add(&rest, account && *account->pw_shell ? account->pw_shell : "/bin/sh");
    command_add(&rest, command_printf(" %s", command)); /* srun would take a lone ':' for its own */
    step_exec(&layout, node->component, &hosts, &rest, &err);
    command_die(RSH_FAILED, "%s", err.text);
}
