#include "commands/jobs/listing.h"

#include "commands/jobs/status.h"

#include <ctype.h>
#include <string.h>

/* Returns whether the job is in the queue; every job is in a NULL one. */
static bool show_one(const struct listing *listing, const struct slurm_job *source,
                     const char *queue)
{
    struct job job = status_job(source);
    struct errmsg err;
    bool taken;

    if (queue && !name_list_has(job.queue, queue))
        return false;
    if (filter_test(&listing->filter, &job, &taken, &err) < 0)
        command_fail(&err);
    if (taken)
        listing->show(&job);
    return true;
}

static bool show_job(const struct listing *listing, const struct slurm_job *job, const char *queue)
{
    bool any = false, in_queue = false;
    struct job_walk walk = {0};
    struct slurm_job element;

    for (; listing->elements && job_next_element(job, &walk, &element); any = true)
        in_queue |= show_one(listing, &element, queue);
    return any ? in_queue : show_one(listing, job, queue);
}

/* With a policy that does not load, nobody can tell that a queue is unknown. */
static int check_queue(const char *name, struct errmsg *err)
{
    const struct policy *policy = status_policy(err);
    struct queue queue;

    if (!policy || policy_queue(policy, name))
        return 0;
    return policy_find_queue(policy, status_inventory(), name, &queue, err);
}

static int show_queue(const struct listing *listing, struct finder *finder, const char *destination,
                      struct errmsg *err)
{
    const char *queue = status_queue_name(destination);
    bool exists = !queue;
    struct slurm_job job;
    uid_t uid;

    if (filter_only_user(&listing->filter, &uid))
        finder_load(finder, (struct job_scope){.kind = SCOPE_USER, .number = uid});
    else
        finder_load(finder, (struct job_scope){.kind = SCOPE_ALL});
    for (size_t position = 0; job_table_next(&finder->table, &position, &job);)
        exists |= show_job(listing, &job, queue);
    return exists ? 0 : check_queue(queue, err);
}

static int show_operand(const struct listing *listing, struct finder *finder, const char *operand,
                        struct errmsg *err)
{
    char text[JOBID_TEXT_SIZE];
    struct errmsg as_queue;
    struct jobid id;
    struct slurm_job job;

    if (!isdigit((unsigned char)operand[strspn(operand, " \t\r\n")]))
        return show_queue(listing, finder, operand, err);
    /* A partition may have a name such as 24h. */
    if (jobid_parse(operand, &id, err) < 0)
        return show_queue(listing, finder, operand, &as_queue);
    if (!finder_find(finder, id, &job))
        return errmsg_set(err, STATUS_UNKNOWN_JOB, "Unknown Job Id Error %s",
                          jobid_format(id, status_server(), text));
    show_job(listing, &job, NULL);
    return 0;
}

int listing_run(const struct listing *listing, char *const *operands, size_t count)
{
    struct finder finder = {.expected = count, .hosts = listing->hosts};
    struct errmsg err;
    int status = 0;

    if (!count)
        return listing_of_queue(listing, "");
    for (size_t i = 0; i < count; i++) {
        if (show_operand(listing, &finder, operands[i], &err) < 0)
            status = command_report(&err);
    }
    job_table_release(&finder.table);
    return status;
}

int listing_of_queue(const struct listing *listing, const char *destination)
{
    struct finder finder = {.hosts = listing->hosts};
    struct errmsg err;
    int result = show_queue(listing, &finder, destination, &err);

    job_table_release(&finder.table);
    return result < 0 ? command_report(&err) : 0;
}
