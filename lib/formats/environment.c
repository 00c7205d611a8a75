#include "lib/formats/environment.h"

#include "lib/util/text.h"

#include <string.h>

bool environment_is_private(const char *entry)
{
    switch (*entry) {
    case 'N':
        return text_after(entry, ENV_PREFIX);
    case 'S':
        return text_after(entry, "SLURM_SPANK_" ENV_OPTION);
    case '_':
        return text_after(entry, ENV_OPTION);
    default:
        return false;
    }
}

static bool describes_job(const char *entry)
{
    static const char *const names[] = {
        "ARRAYID=", "ARRAY_ID=", "ARRAY_INDEX=", "ENVIRONMENT=", "GPUFILE=",   "JOBID=",
        "JOBNAME=", "NODEFILE=", "NODENUM=",     "NP=",          "NUM_NODES=", "NUM_PPN=",
        "O_",       "QUEUE=",    "TASKNUM=",     "VERSION=",     "VNODENUM=",  "WALLTIME=",
    };
    const char *name = text_after(entry, "PBS_");

    for (size_t i = 0; name && i < ARRAY_SIZE(names); i++)
        if (text_after(name, names[i]))
            return true;
    return environment_is_private(entry);
}

bool environment_describes_step(const char *entry)
{
    return text_after(entry, "SLURM_STEP_") || text_after(entry, "SLURM_STEPID=");
}

bool environment_is_heterogeneous(const char *entry)
{
    size_t length = strcspn(entry, "=");

    return text_after(entry, "SLURM_") && (memmem(entry, length, "_HET_", strlen("_HET_")) ||
                                           memmem(entry, length, "_PACK_", strlen("_PACK_")));
}

void inherited_find(struct inherited *inherited, const char *const *entries, size_t count)
{
    inherited->count = 0;
    inherited->from_our_job = false;
    for (size_t i = 0; i < count; i++) {
        const char *entry = entries[i];

        if (!entry || *entry != *ENV_PREFIX)
            continue;
        inherited->from_our_job |= text_after(entry, ENV_JOB "=") != NULL;
        if (text_after(entry, ENV_DEFAULT) && inherited->count < INHERITED_MAX_DEFAULTS)
            inherited->defaults[inherited->count++] = entry + strlen(ENV_DEFAULT);
    }
}

bool inherited_has(const struct inherited *inherited, const char *entry)
{
    for (size_t i = 0; i < inherited->count; i++)
        if (strcmp(entry, inherited->defaults[i]) == 0)
            return true;
    return inherited->from_our_job ? describes_job(entry) : environment_is_private(entry);
}
