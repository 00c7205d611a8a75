#include "commands/jobs/queues.h"

#include "commands/jobs/output.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

static const struct policy *need_policy(void)
{
    struct errmsg err;
    const struct policy *policy = status_policy(&err);

    if (!policy)
        command_fail(&err);
    return policy;
}

static void tally_add(struct tally *tally, const struct job_view *view)
{
    const char *state = strchr(TALLY_STATES, view->state == 'S' ? 'R' : view->state);
    uint32_t size = job_batch_size(&view->job);

    tally->in_state[strlen(TALLY_STATES) - strlen(state)] += size;
    tally->total += size;
}

/* A summary whose queue has no name counts every job. */
static void count_jobs(struct queue_summary *summaries, size_t count)
{
    struct finder finder = {0};
    struct job job, batch;

    finder_load(&finder, (struct job_scope){0});
    for (size_t position = 0; job_table_next(&finder.table, &position, &job);) {
        for (struct job_walk walk = {0}; job_next_batch(&job, &walk, &batch);) {
            struct job_view view = status_view(&batch);

            for (size_t i = 0; i < count; i++) {
                if (!summaries[i].queue.name ||
                    status_list_has(view.queue, summaries[i].queue.name))
                    tally_add(&summaries[i].tally, &view);
            }
        }
    }
    job_table_release(&finder.table);
}

static void add_all_names(struct words *names)
{
    const struct inventory *inventory = status_inventory();
    const struct policy *policy = need_policy();

    for (size_t i = 0; policy_queue_at(policy, i); i++)
        command_add(names, policy_queue_at(policy, i)->name);
    for (size_t i = 0; i < inventory->partition_count; i++) {
        if (!policy_queue(policy, inventory->partitions[i].name))
            command_add(names, inventory->partitions[i].name);
    }
}

int queues_show(char *const *names, size_t count, void (*show)(const struct queue_summary *summary))
{
    struct queue_summary *summaries;
    struct words wanted = {0};
    struct errmsg err;
    size_t found = 0;
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        const char *name = status_queue_name(names[i]);

        if (name)
            command_add(&wanted, name);
    }
    if (!wanted.count)
        add_all_names(&wanted);
    summaries = command_need(pool_array(&command_pool, wanted.count, sizeof *summaries));
    for (size_t i = 0; i < wanted.count; i++) {
        if (policy_find_queue(need_policy(), status_inventory(), wanted.item[i],
                              &summaries[found].queue, &err) == 0)
            found++;
        else
            status = command_report(&err);
    }
    count_jobs(summaries, found);
    for (size_t i = 0; i < found; i++)
        show(&summaries[i]);
    return status;
}

struct queue_summary server_summary(void)
{
    struct queue_summary summary = {.queue = *policy_server_settings(need_policy())};

    summary.queue.name = NULL;
    count_jobs(&summary, 1);
    summary.queue.name = status_server();
    return summary;
}

/* Lowers a queue's longest walltime to its partition's. */
static void bound_walltime(const struct queue *queue, struct resource *most)
{
    struct errmsg ignored;
    const struct partition *partition =
        queue->routing ? NULL : queue_partition(queue, status_inventory(), &ignored);
    char text[UNITS_TEXT_SIZE];

    if (!partition || !partition->max_seconds ||
        (most->text && most->amount <= partition->max_seconds))
        return;
    most->amount = partition->max_seconds;
    most->text = command_printf("%s", duration_format(most->amount, text));
}

struct resource queue_maximum(const struct queue *queue, enum resource_id id)
{
    struct resource most = *queue_limit(queue, policy_server_settings(need_policy()), id, true);

    if (id == RES_WALLTIME)
        bound_walltime(queue, &most);
    return most;
}

static void add_words(struct report *report, const char *name, const struct words *words)
{
    report_add(report, name, NULL, command_need(words_join(words, &command_pool, ",")));
}

static void add_limit(struct report *report, const char *name, uint32_t limit)
{
    if (limit)
        report_printf(report, name, NULL, "%" PRIu32, limit);
}

static void add_shared(struct report *report, const struct queue *queue, const struct tally *tally)
{
    static const char *const names[] = {"Transit", "Queued",  "Held",    "Waiting",
                                        "Running", "Exiting", "Complete"};
    struct builder counts = {0};

    add_limit(report, "max_queuable", queue->max_queuable);
    add_limit(report, "max_user_queuable", queue->max_user_queuable);
    report_printf(report, "total_jobs", NULL, "%" PRIu64, tally->total);
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        builder_printf(&counts, "%s:%" PRIu64 " ", names[i], tally->in_state[i]);
    report_built(report, "state_count", &counts);
    if (queue->users.enabled)
        report_flag(report, "acl_user_enable", true);
    add_words(report, "acl_users", &queue->users.names);
    if (queue->groups.enabled)
        report_flag(report, "acl_group_enable", true);
    add_words(report, "acl_groups", &queue->groups.names);
    report_resources(report, "resources_max", &queue->max);
    report_resources(report, "resources_min", &queue->min);
    report_resources(report, "resources_default", &queue->defaults);
}

static void finish(const struct report *report)
{
    struct errmsg err;

    if (report_end(report, &err) < 0)
        command_fail(&err);
    output_report(report);
}

void queue_output(const struct queue_summary *summary)
{
    struct queue queue = summary->queue;
    struct report report;

    bound_walltime(&queue, &queue.max.item[RES_WALLTIME]);
    report_begin(&report, &command_pool, queue.name);
    report_add(&report, "queue_type", NULL, queue.routing ? "Route" : "Execution");
    add_shared(&report, &queue, &summary->tally);
    if (queue.route_only)
        report_flag(&report, "from_route_only", true);
    add_words(&report, "disallowed_types", &queue.disallowed);
    add_words(&report, "route_destinations", &queue.route);
    report_flag(&report, "enabled", queue.enabled);
    report_flag(&report, "started", queue.started);
    finish(&report);
}

void server_output(const struct queue_summary *summary)
{
    struct errmsg ignored;
    struct report report;
    struct queue usual;

    report_begin(&report, &command_pool, summary->queue.name);
    report_add(&report, "server_state", NULL, "Active");
    report_flag(&report, "scheduling", true);
    add_shared(&report, &summary->queue, &summary->tally);
    if (policy_find_queue(need_policy(), status_inventory(), NULL, &usual, &ignored) == 0)
        report_add(&report, "default_queue", NULL, usual.name);
    report_add(&report, "pbs_version", NULL, TORQUE_VERSION);
    add_limit(&report, "keep_completed", slurm_conf.min_job_age);
    add_limit(&report, "max_job_array_size", summary->queue.max_array_size);
    finish(&report);
}
