/* For LD_PRELOAD. A requeue makes Slurm send SIGTERM to all of a job's processes. Here it always
 * reaches the one that asked before that one has done anything with the reply. */
#include <dlfcn.h>
#include <signal.h>
#include <slurm/slurm.h>

int slurm_requeue(uint32_t job_id, uint32_t flags)
{
    int (*real)(uint32_t, uint32_t) = dlsym(RTLD_NEXT, "slurm_requeue");
    int result = real(job_id, flags);

    raise(SIGTERM);
    return result;
}
