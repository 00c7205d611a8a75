#include "commands/common/child.h"

#include "commands/common/command.h"
#include "lib/formats/environment.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

struct words child_environment(void)
{
    static const char *const kept[] = {"SLURM_CONF=", "SLURM_CONF_SERVER=", "SLURM_JWT="};
    static const char *const dropped[] = {"SLURM_", "SLURMD_", "_SLURM_",  "SBATCH_", "SALLOC_",
                                          "SRUN_",  "SQUEUE_", "SCANCEL_", ENV_PREFIX};
    struct words environment = {0};

    for (char **entry = environ; *entry; entry++) {
        bool keep = true;

        for (size_t i = 0; i < ARRAY_SIZE(dropped); i++)
            keep &= !text_after(*entry, dropped[i]);
        for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
            keep |= text_after(*entry, kept[i]) != NULL;
        if (keep)
            command_add(&environment, *entry);
    }
    return environment;
}

pid_t child_spawn(const struct words *argv, const struct words *environment, int input, int output,
                  int error)
{
    const int sources[] = {input, output, error};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    pid_t pid;

    for (int fd = 0; !failure && fd < (int)ARRAY_SIZE(sources); fd++)
        if (sources[fd] != fd)
            failure = posix_spawn_file_actions_adddup2(&actions, sources[fd], fd);
    if (!failure)
        failure = posix_spawnp(&pid, argv->item[0], &actions, NULL, (char *const *)argv->item,
                               (char *const *)environment->item);
    if (failure)
        command_die(STATUS_FAILED, "cannot run %s: %s; check that Slurm's commands are on PATH",
                    argv->item[0], strerror(failure));
    posix_spawn_file_actions_destroy(&actions);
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
