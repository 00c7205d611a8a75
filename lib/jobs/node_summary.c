#include "lib/jobs/node_summary.h"

#include "lib/request/units.h"
#include "lib/slurm/cluster.h"

#include <inttypes.h>
#include <sys/param.h>

static void add_state(const node_info_t *node, struct report *report)
{
    char state[NODE_STATE_SIZE];

    /* To PBS Pro, job-exclusive is only for a job that asked for the whole node. */
    if (node_conditions(node) == NODE_FULL)
        report_add(report, "state", NULL, "job-busy");
    else
        report_add(report, "state", NULL, node_state(node, state));
}

int node_report_resources(const struct node_table *table, const node_info_t *node,
                          struct pool *pool, struct report *report, struct errmsg *err)
{
    static const char available[] = "resources_available", assigned[] = "resources_assigned";
    uint32_t gpus = cluster_gpu_count(node->gres);

    report_begin(report, pool, node->name);
    report_add(report, "Mom", NULL, node->node_hostname);
    report_add(report, "ntype", NULL, "PBS");
    add_state(node, report);
    report_printf(report, "pcpus", NULL, "%u", node->cpus);
    report_add(report, "jobs", NULL, node_jobs(table, node).ids);
    report_add(report, available, "arch", "linux");
    report_add(report, available, "host", node->name);
    report_printf(report, available, "mem", "%" PRIu64 "kb", node->real_memory * 1024);
    report_printf(report, available, "ncpus", "%u", node->cpus_efctv);
    if (gpus)
        report_printf(report, available, "ngpus", "%" PRIu32, gpus);
    report_add(report, available, "vnode", node->name);
    report_printf(report, assigned, "mem", "%" PRIu64 "kb", compat_node_busy_memory(node) * 1024);
    report_printf(report, assigned, "ncpus", "%u", compat_node_busy_cpus(node));
    if (gpus)
        report_printf(report, assigned, "ngpus", "%" PRIu32, cluster_gpu_count(node->gres_used));
    report_add(report, "comment", NULL, node_note(node));
    return report_end(report, err);
}

static uint64_t left_of(uint64_t total, uint64_t taken)
{
    return total - MIN(taken, total);
}

static void add_free(struct report *report, const char *name, uint64_t total, uint64_t taken)
{
    report_printf(report, name, NULL, "%" PRIu64 "/%" PRIu64, left_of(total, taken), total);
}

static void add_free_memory(const node_info_t *node, struct report *report)
{
    uint64_t total = node->real_memory, left = left_of(total, compat_node_busy_memory(node));

    if (total >= 1024)
        report_printf(report, "mem f/t", NULL, "%" PRIu64 "gb/%" PRIu64 "gb", left / 1024,
                      total / 1024);
    else
        report_printf(report, "mem f/t", NULL, "%" PRIu64 "mb/%" PRIu64 "mb", left, total);
}

int node_report_summary(const struct node_table *table, const node_info_t *node, struct pool *pool,
                        struct report *report, struct errmsg *err)
{
    struct node_jobs jobs = node_jobs(table, node);

    report_begin(report, pool, node->name);
    add_state(node, report);
    report_printf(report, "Total Jobs", NULL, "%" PRIu32, jobs.running + jobs.suspended);
    report_printf(report, "Running Jobs", NULL, "%" PRIu32, jobs.running);
    report_printf(report, "Suspended Jobs", NULL, "%" PRIu32, jobs.suspended);
    add_free_memory(node, report);
    add_free(report, "ncpus f/t", node->cpus_efctv, compat_node_busy_cpus(node));
    add_free(report, "nmics f/t", 0, 0);
    add_free(report, "ngpus f/t", cluster_gpu_count(node->gres),
             cluster_gpu_count(node->gres_used));
    report_add(report, "jobs", NULL, jobs.ids);
    return report_end(report, err);
}
