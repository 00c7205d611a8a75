#include "plugins/spank/memory_kill.h"

#include "lib/formats/ending.h"
#include "lib/slurm/compat_jobs.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TAIL_BYTES = 16384 };

/* The job's errors, for reading. The user opens them, and root only looks for one phrase. */
static int errors = -1;

void memory_kill_watch(void)
{
    struct stat status;

    if (slurm_conf.job_acct_oom_kill && fstat(STDERR_FILENO, &status) == 0 &&
        S_ISREG(status.st_mode))
        errors = open("/proc/self/fd/2", O_RDONLY | O_CLOEXEC);
}

static bool errors_end_with(const char *phrase)
{
    static char tail[TAIL_BYTES];
    off_t size = lseek(errors, 0, SEEK_END);
    ssize_t length = pread(errors, tail, sizeof tail, size > TAIL_BYTES ? size - TAIL_BYTES : 0);

    return length > 0 && memmem(tail, (size_t)length, phrase, strlen(phrase));
}

bool memory_kill_happened(uint32_t job, int wait_status)
{
    char phrase[64];

    if (errors < 0 || !WIFSIGNALED(wait_status) || WTERMSIG(wait_status) != SIGKILL)
        return false;
    snprintf(phrase, sizeof phrase, "StepId=%u.batch exceeded ", job);
    return errors_end_with(phrase);
}

void memory_kill_report(uint32_t job)
{
    compat_complete_job(job, SLURM_OUT_OF_MEMORY);
}
