#include "lib/jobs/nodes.h"

#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_hosts.h"
#include "lib/jobs/occupants.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Slurm drains no node without a reason. */
#define NO_NOTE "set offline with pbsnodes"

struct node_use {
    struct builder slots, ids; /* such as "0-1/5.head,2/6.head" and "5.head 6.head" */
    uint32_t taken;
    uint32_t running, suspended;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const node_info_t *const *)a)->name, (*(const node_info_t *const *)b)->name);
}

int node_table_load(struct node_table *table, struct errmsg *err)
{
    uint16_t flags = SHOW_ALL | SHOW_LOCAL;
    size_t size = sizeof(const node_info_t *);

    if (table->with_used_gpus)
        flags |= SHOW_DETAIL;
    if (error_check(slurm_load_node(0, &table->message, flags), err) < 0)
        return -1;
    table->item = pool_array(&table->pool, table->message->record_count, size);
    table->by_name = pool_array(&table->pool, table->message->record_count, size);
    if (!table->item || !table->by_name)
        return errmsg_nomem(err);
    for (uint32_t i = 0; i < table->message->record_count; i++) {
        if (table->message->node_array[i].name)
            table->item[table->count++] = &table->message->node_array[i];
    }
    memcpy(table->by_name, table->item, table->count * size);
    qsort(table->by_name, table->count, size, compare_names);
    return 0;
}

const node_info_t *node_find(const struct node_table *table, const char *name)
{
    const node_info_t wanted = {.name = (char *)name}, *key = &wanted;
    const node_info_t **found =
        bsearch(&key, table->by_name, table->count, sizeof(const node_info_t *), compare_names);

    return found ? *found : NULL;
}

static struct node_use *use_of(const struct node_table *table, const node_info_t *node)
{
    return table->uses && node ? &table->uses[node - table->message->node_array] : NULL;
}

static int add_job(struct node_table *table, struct job_reader *reader,
                   const struct slurm_job *source, struct pool *pool, struct errmsg *err)
{
    uint32_t state = source->records[0]->job_state & JOB_STATE_BASE;
    struct job_hosts hosts;
    struct job job;

    if (state != JOB_RUNNING && state != JOB_SUSPENDED)
        return 0;
    if (job_from_controller(reader, source, pool, &job, err) < 0)
        return -1;
    if (job_hosts(&job, &hosts, err) < 0)
        return -1;
    for (size_t i = 0; i < hosts.count; i++) {
        struct node_use *use = use_of(table, node_find(table, hosts.item[i].name));

        if (!use)
            continue;
        if (state == JOB_SUSPENDED) {
            use->suspended++;
            continue;
        }
        use->running++;
        builder_join(&use->slots, ",", "");
        job_host_slots(&hosts.item[i], use->taken, &use->slots);
        builder_join(&use->slots, "/", job.full_id);
        builder_join(&use->ids, " ", job.full_id);
        use->taken += hosts.item[i].slots;
        if (use->slots.failed || use->ids.failed)
            return errmsg_nomem(err);
    }
    return 0;
}

static bool any_in_use(const node_info_t *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (compat_node_busy_cpus(nodes[i]))
            return true;
    }
    return false;
}

static int add_loaded_jobs(struct node_table *table, struct job_reader *reader, struct errmsg *err)
{
    struct slurm_job job, batch;
    size_t position = 0;
    int result = 0;

    while (result == 0 && job_table_next(&table->jobs, &position, &job)) {
        for (struct job_walk walk = {0}; result == 0 && job_next_batch(&job, &walk, &batch);) {
            struct pool pool = {0};

            result = add_job(table, reader, &batch, &pool, err);
            pool_release(&pool);
        }
    }
    return result;
}

/* Asked for a later component of a job, Slurm gives only that. *number becomes the whole job's. */
static int load_whole_job(struct job_table *jobs, uint32_t *number, struct errmsg *err)
{
    struct job_scope scope = {.kind = SCOPE_JOB, .number = *number, .hosts = true};
    struct slurm_job job;
    size_t position = 0;

    if (job_table_load(jobs, scope, err) < 0)
        return -1;
    if (!job_table_next(jobs, &position, &job) || job.id.number == *number)
        return 0;
    *number = job.id.number;
    scope.number = job.id.number;
    return job_table_load(jobs, scope, err);
}

static bool all_cpus_are_explained(const struct node_table *table, const node_info_t *const *nodes,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (use_of(table, nodes[i])->taken != compat_node_busy_cpus(nodes[i]))
            return false;
    }
    return true;
}

/* Returns whether that has found every job that runs on the nodes. */
static bool add_occupants(struct node_table *table, const node_info_t *const *wanted, size_t count,
                          struct job_reader *reader)
{
    struct occupants occupants;
    struct errmsg ignored;
    uint32_t last_added = 0;

    if (!occupants_find(table->message, wanted, count, &occupants))
        return false;
    for (size_t i = 0; i < occupants.count; i++) {
        uint32_t number = occupants.numbers[i];

        if (load_whole_job(&table->jobs, &number, &ignored) < 0)
            return false;
        if (number == last_added)
            continue;
        if (number < last_added || add_loaded_jobs(table, reader, &ignored) < 0)
            return false;
        last_added = number;
    }
    return all_cpus_are_explained(table, wanted, count);
}

static void forget_uses(struct node_table *table)
{
    for (uint32_t i = 0; i < table->message->record_count; i++) {
        builder_discard(&table->uses[i].slots);
        builder_discard(&table->uses[i].ids);
        table->uses[i] = (struct node_use){0};
    }
}

int node_table_add_jobs(struct node_table *table, const node_info_t *const *wanted, size_t count,
                        struct job_reader *reader, struct errmsg *err)
{
    if (!any_in_use(wanted, count))
        return 0;
    table->uses = pool_array(&table->pool, table->message->record_count, sizeof *table->uses);
    if (!table->uses)
        return errmsg_nomem(err);
    /* A suspended job holds no CPUs, so nothing would show that one is missing. */
    if (!table->with_suspended_jobs && add_occupants(table, wanted, count, reader))
        return 0;
    forget_uses(table);
    if (job_table_load(&table->jobs, (struct job_scope){.hosts = true}, err) < 0)
        return -1;
    return add_loaded_jobs(table, reader, err);
}

struct node_jobs node_jobs(const struct node_table *table, const node_info_t *node)
{
    const struct node_use *use = use_of(table, node);

    if (!use)
        return (struct node_jobs){0};
    return (struct node_jobs){use->ids.text, use->running, use->suspended};
}

unsigned node_conditions(const node_info_t *node)
{
    uint32_t base = node->node_state & NODE_STATE_BASE;
    uint16_t busy = compat_node_busy_cpus(node);
    unsigned conditions = 0;

    if (base == NODE_STATE_DOWN || node->node_state & NODE_STATE_NO_RESPOND)
        conditions |= NODE_DOWN;
    else if (base == NODE_STATE_UNKNOWN)
        conditions |= NODE_UNKNOWN;
    if (node->node_state & (NODE_STATE_DRAIN | NODE_STATE_FAIL | NODE_STATE_MAINT))
        conditions |= NODE_OFFLINE;
    if (busy && busy >= node->cpus_efctv)
        conditions |= NODE_FULL;
    return conditions;
}

char *node_state(const node_info_t *node, char text[NODE_STATE_SIZE])
{
    static const char *const names[] = {"down", "offline", "job-exclusive", "state-unknown"};
    unsigned conditions = node_conditions(node);
    char *end = text;

    memcpy(text, "free", sizeof "free");
    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (!(conditions & 1U << i))
            continue;
        if (end > text)
            *end++ = ',';
        end = stpcpy(end, names[i]);
    }
    return text;
}

const char *node_note(const node_info_t *node)
{
    /* 24.11 keeps a resumed node's reason until the node next answers. */
    bool out = node_conditions(node) & NODE_OFFLINE ||
               (node->node_state & NODE_STATE_BASE) == NODE_STATE_DOWN;

    if (out && node->reason && *node->reason && !text_equal(node->reason, NO_NOTE))
        return node->reason;
    return node->comment && *node->comment ? node->comment : NULL;
}

static void add_status(const node_info_t *node, const struct node_use *use, struct report *report)
{
    uint64_t memory = node->real_memory * 1024;
    char measured[96] = "";

    if (node_conditions(node) & NODE_DOWN)
        return;
    if (node->os && node->free_mem != NO_VAL64 && node->cpu_load != NO_VAL)
        snprintf(measured, sizeof measured, "availmem=%" PRIu64 "kb,loadave=%.2f,",
                 MIN(node->free_mem, node->real_memory) * 1024, node->cpu_load / 100.0);
    report_printf(report, "status", NULL,
                  "opsys=linux,uname=%s,totmem=%" PRIu64 "kb,physmem=%" PRIu64
                  "kb,ncpus=%u,%sstate=free,version=%s,jobs=%s",
                  node->os ? node->os : "", memory, memory, node->cpus, measured, TORQUE_VERSION,
                  use && use->ids.text ? use->ids.text : "");
}

int node_report(const struct node_table *table, const node_info_t *node, struct pool *pool,
                struct report *report, struct errmsg *err)
{
    const struct node_use *use = use_of(table, node);
    uint32_t gpus = cluster_gpu_count(node->gres);
    char state[NODE_STATE_SIZE];

    report_begin(report, pool, node->name);
    report_add(report, "state", NULL, node_state(node, state));
    report_add(report, "power_state", NULL,
               node->node_state & NODE_STATE_POWERED_DOWN ? "Shutdown" : "Running");
    report_printf(report, "np", NULL, "%u", node->cpus_efctv);
    report_add(report, "properties", NULL, node->features);
    report_add(report, "ntype", NULL, "cluster");
    report_add(report, "jobs", NULL, use ? use->slots.text : NULL);
    add_status(node, use, report);
    report_add(report, "note", NULL, node_note(node));
    report_printf(report, "mom_service_port", NULL, "%u", node->port);
    if (gpus)
        report_printf(report, "gpus", NULL, "%" PRIu32, gpus);
    return report_end(report, err);
}

int node_change(const node_info_t *node, enum node_action action, const char *note,
                struct errmsg *err)
{
    bool drained = node->node_state & NODE_STATE_DRAIN;
    bool down = (node->node_state & NODE_STATE_BASE) == NODE_STATE_DOWN;
    const char *reason = note ? note : node_note(node);
    update_node_msg_t change;

    slurm_init_update_node_msg(&change);
    change.node_names = node->name;
    change.comment = (char *)note;
    if (action == NODE_SET_OFFLINE || (action == NODE_KEEP_STATE && drained)) {
        change.node_state = NODE_STATE_DRAIN;
        change.reason = (char *)(reason && *reason ? reason : NO_NOTE);
    } else if (action == NODE_SET_ONLINE && (drained || down)) {
        change.node_state = NODE_RESUME;
    }
    return error_check(slurm_update_node(&change), err);
}
