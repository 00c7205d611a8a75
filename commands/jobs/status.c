#include "commands/jobs/status.h"

#include "lib/slurm/cluster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* About where one call for all jobs gets cheaper than a call for each, on a busy cluster. */
enum { MANY_JOBS = 50 };

struct job_reader status_reader;

void status_connect(void)
{
    cluster_connect();
    status_reader = (struct job_reader){.default_server = status_server, .now = time(NULL)};
}

void status_usage(const char *usage, const char *complaint)
{
    if (complaint)
        command_notice(complaint);
    fprintf(stderr, "%.*s\n", (int)(strstr(usage, "\n\n") - usage), usage);
    exit(STATUS_USAGE);
}

struct policy *status_policy(struct errmsg *err)
{
    static struct policy *policy;
    static struct errmsg failure;

    if (!policy && !failure.status)
        policy = policy_load(command_need(cluster_config_folder(&command_pool)), NULL, &failure);
    if (!policy)
        *err = failure;
    return policy;
}

const struct inventory *status_inventory(void)
{
    static struct inventory *inventory;
    struct errmsg err;

    if (!inventory)
        inventory = cluster_inventory(&err);
    if (!inventory)
        command_fail(&err);
    return inventory;
}

const char *status_server(void)
{
    static const char *server;
    struct errmsg ignored;

    if (!server)
        server = policy_server(status_policy(&ignored), cluster_name());
    return server;
}

void finder_load(struct finder *finder, struct job_scope scope)
{
    struct errmsg err;

    if (finder->has_all)
        return;
    scope.hosts = finder->hosts;
    if (job_table_load(&finder->table, scope, &err) < 0)
        command_fail(&err);
    finder->has_all = scope.kind == SCOPE_ALL;
}

bool finder_find(struct finder *finder, struct jobid id, struct slurm_job *job)
{
    finder_load(finder,
                (struct job_scope){.kind = finder->expected < MANY_JOBS ? SCOPE_JOB : SCOPE_ALL,
                                   .number = id.number});
    return job_table_find(&finder->table, id, job);
}

struct job status_job(const struct slurm_job *source)
{
    static struct pool pool;
    struct errmsg err;
    struct job job;

    pool_release(&pool);
    if (job_from_controller(&status_reader, source, &pool, &job, &err) < 0)
        command_fail(&err);
    return job;
}

void status_filter(struct filter *filter, const char *name, const char *resource,
                   enum relation relation, const char *value)
{
    struct errmsg err;

    if (filter_add(filter, &command_pool, name, resource, relation, value, &err) < 0)
        command_fail(&err);
}

const char *status_queue_name(const char *destination)
{
    int length = (int)strcspn(destination, "@");

    return length ? command_printf("%.*s", length, destination) : NULL;
}
