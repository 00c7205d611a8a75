/* compat.h: Slurm's public headers, and all that differs between its releases. */
#ifndef NODESPEC_COMPAT_H
#define NODESPEC_COMPAT_H

/* Since 26.05, calls take a job's number only with this. */
#define SLURM_BACKWARD_COMPAT

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>
#include <stdbool.h>

#define SLURM_SINCE(year, month) (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(year, month, 0))

#if SLURM_SINCE(23, 11)
typedef hostlist_t *slurm_hosts;
#else
typedef hostlist_t slurm_hosts;
#endif

/* Renamed things keep their oldest names here. */
#if SLURM_SINCE(25, 11)
#define CR_MEMORY SELECT_MEMORY
#define CR_ONE_TASK_PER_CORE SELECT_ONE_TASK_PER_CORE
#define CR_SOCKET SELECT_SOCKET
#endif
#if SLURM_SINCE(26, 5)
#define slurm_free_ctl_conf slurm_free_conf
#endif

/* Before 23.02.6, --dependency=singleton makes the components of a job wait for each other. */
#define SLURM_KEEPS_SINGLETON (SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 6))

/* How a job descriptor names a generic resource. */
#if SLURM_SINCE(23, 11)
#define GRES_PREFIX "gres/"
#else
#define GRES_PREFIX "gres:"
#endif

/* Until 23.02, a cloud node that is powered down is listed only under PrivateData=cloud. */
static inline bool slurm_shows_cloud_nodes(const slurm_conf_t *config)
{
#ifdef PRIVATE_CLOUD_NODES
    return config->private_data & PRIVATE_CLOUD_NODES;
#else
    (void)config;
    return true;
#endif
}

/* A bit of accounting_storage_enforce, which only the private headers name. */
#define ENFORCES_LIMITS 2

/* Every release exports these, and declares them only in its private headers. Slurm frees the
 * strings in a job descriptor, so they must come from its allocator, which never returns NULL. */
extern slurm_conf_t slurm_conf;
char *slurm_xstrdup(const char *text);
void slurm_xfree(void **pointer);
void *slurm_xrecalloc(void **pointer, size_t count, size_t size, bool clear, bool may_fail,
                      const char *file, int line, const char *function);

#endif
