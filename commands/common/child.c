#include "commands/common/child.h"

#include "commands/common/command.h"
#include "lib/formats/environment.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool starts_with_any(const char *entry, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_after(entry, starts[i]))
            return true;
    return false;
}

bool child_is_steered_by(const char *entry)
{
    static const char *const starts[] = {"SLURM_", "SLURMD_", "_SLURM_",  "SBATCH_", "SALLOC_",
                                         "SRUN_",  "SQUEUE_", "SCANCEL_", ENV_PREFIX};

    return starts_with_any(entry, starts, ARRAY_SIZE(starts));
}

struct words child_environment(void)
{
    static const char *const kept[] = {"SLURM_CONF=", "SLURM_CONF_SERVER=", "SLURM_JWT="};
    struct words environment = {0};

    for (char **entry = environ; *entry; entry++)
        if (!child_is_steered_by(*entry) || starts_with_any(*entry, kept, ARRAY_SIZE(kept)))
            command_add(&environment, *entry);
    return environment;
}

static pid_t spawn(const struct words *argv, const struct words *environment, const int streams[3],
                   short flags)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int failure = 0;
    pid_t pid;

    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0)
        command_need(NULL);
    posix_spawnattr_setflags(&attributes, flags);
    for (int fd = STDIN_FILENO; !failure && fd <= STDERR_FILENO; fd++)
        if (streams[fd] != fd)
            failure = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
    if (!failure)
        failure = posix_spawnp(&pid, argv->item[0], &actions, &attributes,
                               (char *const *)argv->item, (char *const *)environment->item);
    if (failure)
        command_die(STATUS_FAILED, "cannot run %s: %s; check that Slurm's commands are on PATH",
                    argv->item[0], strerror(failure));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return pid;
}

pid_t child_spawn(const struct words *argv, const struct words *environment, int input, int output,
                  int error)
{
    return spawn(argv, environment, (const int[]){input, output, error}, 0);
}

/* The child inherits the reading end of a pipe that only we can write to. Linux sends SIGKILL to
 * its process group when the writing end closes. PR_SET_PDEATHSIG would not last through sg. */
pid_t child_spawn_tied(const struct words *argv, const struct words *environment, int input,
                       int output, int error)
{
    static int last_tie = -1;
    int ends[2];
    pid_t pid;

    if (last_tie >= 0)
        close(last_tie);
    child_pipe(ends);
    fcntl(ends[0], F_SETFD, 0);
    pid = spawn(argv, environment, (const int[]){input, output, error}, POSIX_SPAWN_SETSID);
    fcntl(ends[0], F_SETOWN, -pid);
    fcntl(ends[0], F_SETSIG, SIGKILL);
    fcntl(ends[0], F_SETFL, O_ASYNC);
    close(ends[0]);
    last_tie = ends[1];
    return pid;
}

int child_wait(pid_t pid)
{
    int status;

    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            command_die(STATUS_FAILED,
                        "cannot learn how Slurm's command ended: %s; look for the job with qstat",
                        strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void child_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) < 0)
        command_die(STATUS_FAILED, "cannot make a pipe: %s", strerror(errno));
}

int child_file(const char *content, size_t length)
{
    int fd = memfd_create("job", 0);

    if (fd < 0 || write(fd, content, length) != (ssize_t)length)
        command_die(STATUS_FAILED, "cannot hold the job in memory: %s", strerror(errno));
    return fd;
}
