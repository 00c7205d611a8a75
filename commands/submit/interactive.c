#include "commands/submit/interactive.h"

#include "commands/common/command.h"
#include "commands/submit/exports.h"
#include "commands/submit/wrapper.h"
#include "lib/formats/environment.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define READY "nodespec-ready"

/* salloc's command hands us the job's variables, then waits for its exit status. If qsub dies, the
 * pipe closes and the job ends. */
static const char holder[] =
    "echo " READY "; env -0; printf '\\0'; read -r status; exit \"${status:-1}\"";

#define REVOKED "has been revoked"

static unsigned long job_number;
static bool shell_ended_job; /* then salloc may yet say that the job was revoked */

static void announce(const struct client *client, const char *before, const char *after)
{
    printf("qsub: %sjob %lu.%s %s\n", before, job_number, client->answer.server, after);
    fflush(stdout);
}

static enum line_use on_line(struct client *client, const char *line)
{
    static const char *const routine[] = {"job allocation", "queued and waiting",
                                          "has been allocated", "Waiting for resource",
                                          "are ready for job"};
    static bool announced;
    const char *number = strstr(line, "job allocation ");

    if (number && !job_number)
        job_number = strtoul(number + strlen("job allocation "), NULL, 10);
    if (job_number && client->answered && !announced) {
        announce(client, "waiting for ", "to start");
        announced = true;
    }
    for (size_t i = 0; i < ARRAY_SIZE(routine); i++)
        if (strstr(line, routine[i]))
            return LINE_DROP;
    if (shell_ended_job && strstr(line, REVOKED))
        return LINE_DROP;
    return strcmp(line, READY) == 0 ? LINE_LAST : LINE_KEEP;
}

/* An empty saved value has the SPANK plugin remove what srun set for its own one task. */
static void add_allocation(FILE *stream, struct words *variables)
{
    static const char *const of_step[] = {
        "SLURM_NTASKS_PER_NODE", "SLURM_CPUS_PER_TASK", "SLURM_DISTRIBUTION",    "SLURM_CPU_BIND",
        "SLURM_CPU_BIND_LIST",   "SLURM_CPU_BIND_TYPE", "SLURM_CPU_BIND_VERBOSE"};
    char *entry = NULL;
    size_t size = 0;

    for (size_t i = 0; i < ARRAY_SIZE(of_step); i++)
        exports_put(variables, command_printf(ENV_START_SAVED "%s=", of_step[i]));
    while (getdelim(&entry, &size, '\0', stream) > 1) {
        if (text_after(entry, "SLURM_") && !environment_is_private(entry)) {
            exports_put(variables, command_printf("%s", entry));
            exports_put(variables, command_printf(ENV_START_SAVED "%s", entry));
        }
    }
    free(entry);
    exports_put(variables, ENV_START "=1");
}

/* The job takes no limits from this host, whose own are often low. */
static int run_first_task(const struct words *command, const struct words *variables,
                          bool has_terminal)
{
    static const char *const fixed[] = {"--quiet",      "--interactive",   "--mpi=none",
                                        "--export=ALL", "--chdir=/",       "--nodes=1",
                                        "--ntasks=1",   "--propagate=NONE"};
    struct words argv = {0};

    command_add(&argv, SLURM_BINDIR "srun");
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
        command_add(&argv, fixed[i]);
    if (has_terminal)
        command_add(&argv, "--pty");
    for (size_t i = 0; i < command->count; i++)
        command_add(&argv, command->item[i]);
    return child_wait(child_spawn(&argv, variables, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO));
}

/* Returns once the job has started, with the descriptor on which its holder awaits a status. */
static int allocate(const struct input *input, struct client *client)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) < 0)
        command_die(STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
    client->program = "salloc";
    client->input = ends[0];
    client->on_line = on_line;
    if (options_text(&input->options, OPT_X11))
        command_add(&client->options, "--x11");
    command_add(&client->operands, "/bin/sh");
    command_add(&client->operands, "-c");
    command_add(&client->operands, holder);
    client_negotiate(client, &(struct question){.request = input->options.request});
    if (!client->answered)
        command_die(STATUS_FAILED, CLIENT_NO_PLUGIN);
    client_pass_on(client);
    return ends[1];
}

/* salloc is not always told that a job is over, as when a node has failed. Returns false also if
 * the controller does not answer. */
static bool slurm_has_ended_job(void)
{
    struct words argv = {0}, environment = child_environment();
    int output = child_file("", 0), errors = child_file("", 0), status;
    bool is_listed;

    command_add(&argv, SLURM_BINDIR "squeue");
    command_add(&argv, "--noheader");
    command_add(&argv, "--states=running,suspended");
    command_add(&argv, command_printf("--jobs=%lu", job_number));
    status = child_wait(child_spawn(&argv, &environment, STDIN_FILENO, output, errors));
    is_listed = lseek(output, 0, SEEK_END) > 0;
    close(output);
    close(errors);
    return status == 0 && !is_listed;
}

/* Ends the job with its first task's status, and returns qsub's. */
static int release(struct client *client, int to_holder, int status)
{
    struct pollfd from_salloc = {.fd = fileno(client->stream), .events = POLLIN};

    /* srun reports success for a shell that Slurm killed under it. */
    if (status == 0 && slurm_has_ended_job())
        status = STATUS_FAILED;
    /* If Slurm had ended the job, salloc would have said so by now. */
    shell_ended_job = poll(&from_salloc, 1, 0) == 0;
    dprintf(to_holder, "%d\n", status);
    close(to_holder);
    client_finish(client);
    if (status == 0 && client_has_said(client, REVOKED))
        status = STATUS_FAILED;
    client_pass_on(client);
    return status;
}

int interactive_run(const struct input *input, const struct places *places, struct words *variables,
                    struct client *client)
{
    struct words command = wrapper_interactive(input, places, variables);
    bool has_terminal = isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
    int to_holder, status;

    if (!has_terminal && !options_text(&input->options, OPT_RUN_SCRIPT))
        command_die(STATUS_FAILED, "-I: the standard input and output must be a terminal; run it "
                                   "from one, or add -x and a script");
    to_holder = allocate(input, client);
    if (getenv("TERM"))
        exports_put(variables, command_printf("TERM=%s", getenv("TERM")));
    for (size_t i = 0; i < client->answer.variables.count; i++)
        exports_put(variables, client->answer.variables.item[i]);
    add_allocation(client->stream, variables);
    announce(client, "", "ready\n");
    status = release(client, to_holder, run_first_task(&command, variables, has_terminal));
    putchar('\n');
    announce(client, "", "completed");
    return status;
}
