#include "lib/jobs/job_hosts.h"

#include "lib/slurm/hostlist.h"
#include "lib/slurm/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CORES_TEXT_SIZE = 2048 };

/* The CPUs on each of a component's nodes, or NULL if Slurm does not tell. While a job is exiting,
 * Slurm lists only the nodes that are still busy, and the counts no longer match them. */
static uint32_t *cpus_on_nodes(struct pool *pool, const slurm_job_info_t *info, size_t count)
{
    const struct job_resources_start *given = (const void *)info->job_resrcs;
    uint32_t *cpus = given ? pool_array(pool, count, sizeof *cpus) : NULL;
    size_t node = 0;

    for (uint32_t run = 0; cpus && run < given->run_count; run++) {
        if (given->run_nodes[run] > count - node)
            return NULL;
        for (uint32_t i = 0; i < given->run_nodes[run]; i++)
            cpus[node++] = given->run_cpus[run];
    }
    return node == count ? cpus : NULL;
}

/* Adds a component's nodes in Slurm's order, with all the CPUs that Slurm gave on each. */
static int add_component(struct pool *pool, const slurm_job_info_t *info, const struct words *names,
                         struct job_hosts *hosts)
{
    const uint32_t *cpus = cpus_on_nodes(pool, info, names->count);
    char cores[CORES_TEXT_SIZE];

    for (size_t i = 0; i < names->count; i++) {
        struct job_host *host = &hosts->item[hosts->count++];

        host->name = names->item[i];
        host->slots = cpus ? cpus[i] : MAX(info->num_cpus / (uint32_t)names->count, 1);
        if (!cpus)
            continue;
        compat_job_cores(info, (int)i, cores, sizeof cores);
        host->cores = pool_strdup(pool, cores);
        if (!host->cores)
            return -1;
    }
    return 0;
}

/* The controller does not tell where a floating component's tasks are. Its CPUs do, except that
 * they come in whole cores; so fill the nodes in turn, leaving a task for each of the rest. */
static struct allocation allocation_of(struct pool *pool, const slurm_job_info_t *info,
                                       const struct extent *extent, const struct job_host *hosts,
                                       size_t count)
{
    struct builder cpus = {0}, tasks = {0};
    uint32_t left = MAX(extent->units, (uint32_t)count);

    for (size_t i = 0; i < count; i++) {
        uint32_t here =
            MIN(hosts[i].slots / MAX(extent->cpus, 1), left - (uint32_t)(count - i - 1));

        left -= here;
        builder_printf(&cpus, "%s%" PRIu32, i ? "," : "", hosts[i].slots);
        builder_printf(&tasks, "%s%" PRIu32, i ? "," : "", here);
    }
    return (struct allocation){info->nodes, builder_finish(&cpus, pool),
                               builder_finish(&tasks, pool)};
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct job_host *)a)->name, ((const struct job_host *)b)->name);
}

/* A job that no longer fits its record, as after scontrol changed it, is left as Slurm has it. */
static void follow_record(const struct job_view *view, const struct record *record,
                          const struct words *names, struct job_hosts *hosts)
{
    struct pool *pool = &view->viewer->scratch;
    size_t count = view->job.record_count, first = 0;
    struct allocation *given = pool_array(pool, count, sizeof *given);
    struct job_host *ordered = pool_array(pool, hosts->count, sizeof *ordered);
    struct errmsg ignored;
    struct layout layout;

    if (!given || !ordered || count != record->extent_count)
        return;
    for (size_t i = 0; i < count; first += names[i++].count) {
        given[i] = allocation_of(pool, view->job.records[i], &record->extents[i],
                                 &hosts->item[first], names[i].count);
        if (!names[i].count || !given[i].cpus || !given[i].tasks)
            return;
    }
    if (layout_create(pool, record, given, count, view->info->batch_host, &layout, &ignored) < 0 ||
        layout.count != hosts->count)
        return;
    qsort(hosts->item, hosts->count, sizeof *ordered, compare_names);
    for (size_t i = 0; i < layout.count; i++) {
        struct job_host key = {.name = layout.nodes[i].host, .slots = layout.nodes[i].cpus};
        const struct job_host *found =
            bsearch(&key, hosts->item, hosts->count, sizeof key, compare_names);

        key.cores = found ? found->cores : NULL;
        ordered[i] = key;
    }
    hosts->item = ordered;
}

int job_hosts(const struct job_view *view, struct job_hosts *hosts, struct errmsg *err)
{
    struct pool *pool = &view->viewer->scratch;
    const struct record *record;
    struct words *names;
    size_t total = 0;

    *hosts = (struct job_hosts){0};
    if (!view->started)
        return 0;
    names = pool_array(pool, view->job.record_count, sizeof *names);
    if (!names)
        return errmsg_nomem(err);
    for (size_t i = 0; i < view->job.record_count; total += names[i++].count) {
        const char *nodes = view->job.records[i]->nodes;

        if (nodes && *nodes && hostlist_expand(pool, nodes, &names[i], err) < 0)
            return -1;
    }
    hosts->item = pool_array(pool, total, sizeof *hosts->item);
    for (size_t i = 0; i < view->job.record_count; i++) {
        if (!hosts->item || add_component(pool, view->job.records[i], &names[i], hosts) < 0)
            return errmsg_nomem(err);
    }
    record = job_record(view);
    if (record)
        follow_record(view, record, names, hosts);
    return 0;
}

/* How many numbers a list such as 0-1,4 holds. */
static unsigned long count_numbers(const char *list)
{
    unsigned long count = 0;

    for (char *end; *list; list = end + (*end != '\0')) {
        unsigned long first = strtoul(list, &end, 10);

        count += *end == '-' ? strtoul(end + 1, &end, 10) - first + 1 : 1;
    }
    return count;
}

void job_host_slots(const struct job_host *host, uint32_t first, struct builder *text)
{
    /* Clients count these numbers, so cores will do only where each is one slot. */
    if (host->cores && count_numbers(host->cores) == host->slots)
        builder_add(text, host->cores, strlen(host->cores));
    else if (host->slots > 1)
        builder_printf(text, "%" PRIu32 "-%" PRIu32, first, first + host->slots - 1);
    else
        builder_printf(text, "%" PRIu32, first);
}

const char *job_exec_host(const struct job_view *view, struct errmsg *err)
{
    struct builder text = {0};
    struct job_hosts hosts;
    const char *result;

    if (job_hosts(view, &hosts, err) < 0)
        return NULL;
    for (size_t i = 0; i < hosts.count; i++) {
        builder_join(&text, "+", hosts.item[i].name);
        builder_add(&text, "/", 1);
        job_host_slots(&hosts.item[i], 0, &text);
    }
    result = builder_finish(&text, &view->viewer->scratch);
    if (!result)
        (void)errmsg_nomem(err);
    return result;
}
