#include "commands/jobs/queues.h"

#include "commands/jobs/output.h"
#include "lib/util/text.h"

static const struct policy *need_policy(void)
{
    struct errmsg err;
    const struct policy *policy = status_policy(&err);

    if (!policy)
        command_fail(&err);
    return policy;
}

/* A summary whose queue has no name counts every job. */
static void count_jobs(struct queue_summary *summaries, size_t count)
{
    struct finder finder = {0};
    struct slurm_job source, batch;

    finder_load(&finder, (struct job_scope){0});
    for (size_t position = 0; job_table_next(&finder.table, &position, &source);) {
        for (struct job_walk walk = {0}; job_next_batch(&source, &walk, &batch);) {
            struct job job = status_job(&batch);

            for (size_t i = 0; i < count; i++) {
                if (!summaries[i].queue.name || name_list_has(job.queue, summaries[i].queue.name))
                    tally_add(&summaries[i].tally, job.state, job_batch_size(&batch));
            }
        }
    }
    job_table_release(&finder.table);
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
    if (!wanted.count &&
        policy_queue_names(need_policy(), status_inventory(), &command_pool, &wanted) < 0)
        command_need(NULL);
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

struct resource queue_maximum(const struct queue *queue, enum resource_id id)
{
    struct resource most = *queue_limit(queue, policy_server_settings(need_policy()), id, true);

    if (id == RES_WALLTIME &&
        queue_bound_walltime(queue, status_inventory(), &command_pool, &most) < 0)
        command_need(NULL);
    return most;
}

void queue_output(const struct queue_summary *summary)
{
    struct report report;
    struct errmsg err;

    if (queue_report(need_policy(), status_inventory(), summary, &command_pool, &report, &err) < 0)
        command_fail(&err);
    output_report(&report);
}

void server_output(const struct queue_summary *summary)
{
    struct report report;
    struct errmsg err;

    if (server_report(need_policy(), status_inventory(), summary, &command_pool, &report, &err) < 0)
        command_fail(&err);
    output_report(&report);
}
