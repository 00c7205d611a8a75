#include "lib/formats/ending.h"

#include "lib/util/text.h"

#include <signal.h>
#include <sys/wait.h>

/* No program uses these real-time signals. 53 is also what Slurm itself reports for a job whose
 * output file it cannot open. */
static const struct {
    enum ending status;
    int signal;
} stand_ins[] = {
    {ENDING_NOT_LAUNCHED, 53},       {ENDING_ABORTED, 54},
    {ENDING_UNDELIVERED, 55},        {ENDING_OVER_MEMORY, 56},
    {ENDING_OVER_CPU_TIME, SIGXCPU},
};

int ending_status(int wait_status)
{
    if (!WIFSIGNALED(wait_status))
        return WEXITSTATUS(wait_status);
    for (size_t i = 0; i < ARRAY_SIZE(stand_ins); i++)
        if (stand_ins[i].signal == WTERMSIG(wait_status))
            return stand_ins[i].status;
    return ENDING_SIGNALLED + WTERMSIG(wait_status);
}

int ending_signal(int status)
{
    for (size_t i = 0; i < ARRAY_SIZE(stand_ins); i++)
        if (stand_ins[i].status == status)
            return stand_ins[i].signal;
    return status > ENDING_SIGNALLED ? status - ENDING_SIGNALLED : 0;
}
