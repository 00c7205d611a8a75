#include "lib/tasks/step.h"

#include "lib/formats/environment.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The step shares all that the job has on a node with its other steps, so it never waits for them.
 * If a helper dies, only the end of the whole step can tell us that its tasks are lost. The rest
 * overrides whatever slurm.conf would have it do. */
static const char *const fixed_options[] = {
    "--ntasks-per-node=1", "--overlap", "--whole",          "--mem=0",
    "--mpi=none",          "--wait=0",  "--disable-status", "--kill-on-bad-exit=1",
    "--export=ALL",        "--quiet",   "--input=all",
};

/* srun reads some ninety variables as options. The job's describe its first component, and a
 * step's describe that step, so only those that say which job this is may stay. */
static const char *const job_prefixes[] = {
    "SLURM_ARRAY_", "SLURM_CLUSTER_NAME", "SLURM_CONF",   "SLURM_HET_SIZE",
    "SLURM_JOB_",   "SLURM_JWT",          "SLURM_SPANK_", "SLURM_SUBMIT_",
};

/* How a request to the controller fails while it restarts, reconfigures or hands over. */
static const int no_controller_errors[] = {
    SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR,
    SLURMCTLD_COMMUNICATIONS_SEND_ERROR,
    SLURMCTLD_COMMUNICATIONS_RECEIVE_ERROR,
    SLURMCTLD_COMMUNICATIONS_SHUTDOWN_ERROR,
    SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT,
    SLURM_PROTOCOL_SOCKET_ZERO_BYTES_SENT,
    ESLURM_IN_STANDBY_MODE,
    ESLURM_IN_STANDBY_USE_BACKUP,
    ECONNRESET,
    ENOTCONN,
};

/* A command line that is being built. Running out of memory is remembered. */
struct command_line {
    struct pool pool;
    struct words argv, variables;
    bool failed;
};

static void add(struct command_line *line, struct words *words, const char *word)
{
    if (words_add(words, &line->pool, word) < 0)
        line->failed = true;
}

static bool steers_srun(const char *entry)
{
    for (size_t i = 0; i < ARRAY_SIZE(job_prefixes); i++) {
        if (text_after(entry, job_prefixes[i]))
            return false;
    }
    return text_after(entry, "SLURM_") || text_after(entry, "SRUN_");
}

static void add_variables(struct command_line *line)
{
    const char *job = getenv(ENV_JOB);

    for (char **entry = environ; *entry; entry++) {
        if (!steers_srun(*entry) && !text_after(*entry, "SLURM_JOB_ID="))
            add(line, &line->variables, *entry);
    }
    /* In a step this names the step's component. Without it, srun would ask for a new job. */
    add(line, &line->variables, pool_printf(&line->pool, "SLURM_JOB_ID=%s", job ? job : "0"));
}

/* If not, srun complains of any --cpu-bind. */
static bool cluster_binds_tasks(void)
{
    if (!slurm_conf.cluster_name)
        cluster_connect();
    return slurm_conf.task_plugin && strcmp(slurm_conf.task_plugin, "task/none") != 0;
}

/* Slurm 22.05 refuses the step if too many of the job's nodes have fewer GPUs, even though they are
 * not among the step's. */
static void add_gpus(struct command_line *line, const struct step_request *request)
{
    const struct layout *layout = request->layout;
    struct words poorer = {0};

    add(line, &line->argv, pool_printf(&line->pool, "--gres=gpu:%u", request->gpus));
    for (size_t i = 0; i < layout->count; i++) {
        const struct layout_node *node = &layout->nodes[i];

        if (node->component == request->component && node->gpus < request->gpus)
            add(line, &poorer, node->host);
    }
    if (!poorer.count)
        return;
    add(line, &line->argv, "--exclude");
    add(line, &line->argv, hostlist_compress(&line->pool, poorer.item, poorer.count));
}

static void add_arguments(struct command_line *line, const struct step_request *request)
{
    struct pool *pool = &line->pool;
    struct words *argv = &line->argv;
    const char *hosts = hostlist_compress(pool, request->hosts.item, request->hosts.count);
    const struct passwd *account = getpwuid(getuid());

    add(line, argv, STEP_SRUN);
    if (request->layout->components > 1)
        add(line, argv, pool_printf(pool, "--het-group=%u", request->component));
    add(line, argv, "--nodelist");
    add(line, argv, hosts);
    add(line, argv, pool_printf(pool, "--nodes=%zu", request->hosts.count));
    add(line, argv, pool_printf(pool, "--ntasks=%zu", request->hosts.count));
    add(line, argv, pool_printf(pool, "--job-name=%s", request->name));
    add(line, argv, pool_printf(pool, "--chdir=%s", account ? account->pw_dir : "/"));
    if (request->gpus)
        add_gpus(line, request);
    for (size_t i = 0; i < ARRAY_SIZE(fixed_options); i++)
        add(line, argv, fixed_options[i]);
    if (cluster_binds_tasks())
        add(line, argv, "--cpu-bind=none"); /* to all of the job's CPUs on the node */
    add(line, argv, request->program ? request->program : STEP_HELPER);
}

static _Noreturn void become_srun(const struct command_line *line, int input, int output,
                                  int errors)
{
    /* However the launcher ends, srun then cancels its tasks. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(input, STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    execvpe(line->argv.item[0], (char *const *)line->argv.item,
            (char *const *)line->variables.item);
    /* The launcher reads this as it would read srun's own words. */
    dprintf(STDERR_FILENO, "cannot run " STEP_SRUN ": %s; put its folder in PATH\n",
            strerror(errno));
    _exit(STATUS_FAILED);
}

static void close_all(int first, int second, int third)
{
    const int fds[] = {first, second, third};

    for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
        if (fds[i] >= 0)
            close(fds[i]);
    }
}

static int spawn(const struct command_line *line, struct srun *srun, struct errmsg *err)
{
    /* The first of each pair is our end. Unlike a pipe, a socket can be written without SIGPIPE. */
    int input[2] = {-1, -1}, output[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = -1;

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) == 0 &&
        pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0)
        pid = fork();
    if (pid == 0)
        become_srun(line, input[1], output[1], errors[1]);
    if (pid < 0) {
        errmsg_set(err, STATUS_FAILED, "cannot start srun: %s", strerror(errno));
        close_all(input[0], output[0], errors[0]);
    }
    close_all(input[1], output[1], errors[1]);
    if (pid < 0)
        return -1;
    *srun = (struct srun){pid, input[0], output[0], errors[0]};
    return 0;
}

int step_start(const struct step_request *request, struct srun *srun, struct errmsg *err)
{
    struct command_line line = {0};
    int result;

    add_arguments(&line, request);
    add_variables(&line);
    result = line.failed ? errmsg_nomem(err) : spawn(&line, srun, err);
    pool_release(&line.pool);
    return result;
}

enum step_failure step_failure_of(const char *said)
{
    for (size_t i = 0; i < ARRAY_SIZE(no_controller_errors); i++) {
        if (strstr(said, slurm_strerror(no_controller_errors[i])))
            return STEP_NO_CONTROLLER;
    }
    /* Slurm blames memory for any named node that it cannot use. We ask for no amount. */
    if (strstr(said, slurm_strerror(ESLURM_INVALID_TASK_MEMORY)))
        return STEP_NODE_NOT_UP;
    return STEP_OTHER_FAILURE;
}

bool step_missed_a_node(const char *said)
{
    return strstr(said, "Application launch failed") != NULL;
}
