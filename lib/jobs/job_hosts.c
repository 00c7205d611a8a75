#include "lib/jobs/job_hosts.h"

#include "lib/slurm/hostlist.h"
#include "lib/slurm/layout.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Adds a component's nodes in Slurm's order, with all the CPUs that Slurm gave on each. */
static void add_component(const struct job_component *component, const struct words *names,
                          struct job_hosts *hosts)
{
    /* While a job is exiting, Slurm lists only the nodes that are still busy, and its counts no
     * longer match them. */
    bool has_counts = component->host_count == names->count;

    for (size_t i = 0; i < names->count; i++) {
        struct job_host *host = &hosts->item[hosts->count++];

        host->name = names->item[i];
        host->slots = MAX(component->cpus / (uint32_t)names->count, 1);
        if (has_counts) {
            host->slots = component->cpus_on_host[i];
            host->cores = component->cores_on_host[i];
        }
    }
}

/* The controller does not tell where a floating component's tasks are. Its CPUs do, except that
 * they come in whole cores; so fill the nodes in turn, leaving a task for each of the rest. */
static struct allocation allocation_of(struct pool *pool, const struct job_component *component,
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
    return (struct allocation){component->hosts, builder_finish(&cpus, pool),
                               builder_finish(&tasks, pool)};
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct job_host *)a)->name, ((const struct job_host *)b)->name);
}

/* A job that no longer fits its record, as after scontrol changed it, is left as Slurm has it. */
static void follow_record(const struct job *job, const struct record *record,
                          const struct words *names, struct job_hosts *hosts)
{
    struct pool *pool = job->pool;
    size_t count = job->component_count, first = 0;
    struct allocation *given = pool_array(pool, count, sizeof *given);
    struct job_host *ordered = pool_array(pool, hosts->count, sizeof *ordered);
    struct errmsg ignored;
    struct layout layout;

    if (!given || !ordered || count != record->extent_count)
        return;
    for (size_t i = 0; i < count; i++) {
        given[i] = allocation_of(pool, &job->components[i], &record->extents[i],
                                 &hosts->item[first], names[i].count);
        if (!names[i].count || !given[i].cpus || !given[i].tasks)
            return;
        first += names[i].count;
    }
    if (layout_create(pool, record, given, count, job->first_host, &layout, &ignored) < 0 ||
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

int job_hosts(const struct job *job, struct job_hosts *hosts, struct errmsg *err)
{
    struct pool *pool = job->pool;
    const struct record *record;
    struct words *names;
    size_t total = 0;

    *hosts = (struct job_hosts){0};
    if (!job->started)
        return 0;
    names = pool_array(pool, job->component_count, sizeof *names);
    if (!names)
        return errmsg_nomem(err);
    for (size_t i = 0; i < job->component_count; i++) {
        const char *nodes = job->components[i].hosts;

        if (nodes && hostlist_expand(pool, nodes, &names[i], err) < 0)
            return -1;
        total += names[i].count;
    }
    hosts->item = pool_array(pool, total, sizeof *hosts->item);
    if (!hosts->item)
        return errmsg_nomem(err);
    for (size_t i = 0; i < job->component_count; i++)
        add_component(&job->components[i], &names[i], hosts);
    record = job_record(job);
    if (record)
        follow_record(job, record, names, hosts);
    return 0;
}

/* How many numbers a list such as 0-1,4 holds. */
static unsigned long count_numbers(const char *list)
{
    unsigned long count = 0;

    while (*list) {
        char *end;
        unsigned long first = strtoul(list, &end, 10), last = first;

        if (*end == '-')
            last = strtoul(end + 1, &end, 10);
        count += last - first + 1;
        list = *end ? end + 1 : end;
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

const char *job_exec_host(const struct job *job, struct errmsg *err)
{
    struct builder text = {0};
    struct job_hosts hosts;
    const char *result;

    if (job_hosts(job, &hosts, err) < 0)
        return NULL;
    for (size_t i = 0; i < hosts.count; i++) {
        builder_join(&text, "+", hosts.item[i].name);
        builder_add(&text, "/", 1);
        job_host_slots(&hosts.item[i], 0, &text);
    }
    result = builder_finish(&text, job->pool);
    if (!result)
        (void)errmsg_nomem(err);
    return result;
}
