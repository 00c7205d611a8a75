/* Another site's SPANK plugin, which gives jobs variables from inside sbatch. */
#include <slurm/spank.h>
#include <stdlib.h>

SPANK_PLUGIN(other, 1)

int slurm_spank_init_post_opt(spank_t spank, int count, char **arguments)
{
    const char *ticket = getenv("TICKET");

    (void)spank;
    (void)count;
    (void)arguments;
    if (spank_context() != S_CTX_ALLOCATOR)
        return ESPANK_SUCCESS;
    setenv("FROM_PLUGIN", ticket ? ticket : "no ticket", 1);
    setenv("CHANGED", "by the plugin", 1);
    return ESPANK_SUCCESS;
}
