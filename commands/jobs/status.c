#include "commands/jobs/status.h"

#include "lib/jobs/bounded.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/error.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_SECONDS = 5 };

struct job_reader status_reader;

static bool connecting;

/* On a host without slurm.conf, libslurm asks the controller for it, and exits if none answers. */
static void explain_early_exit(void)
{
    struct errmsg err;

    if (!connecting)
        return;
    error_unreachable("Slurm's configuration could not be loaded", &err);
    command_report(&err);
}

static const struct inventory *try_inventory(struct errmsg *err)
{
    static struct inventory *inventory;
    static struct errmsg failure;

    if (!inventory && !failure.status)
        inventory = cluster_inventory_of_nodes(&failure);
    if (!inventory)
        *err = failure;
    return inventory;
}

/* PrivateData may hide the nodes from a user, who must still see the jobs. */
static const struct inventory *inventory_if_visible(void)
{
    struct errmsg ignored;

    return try_inventory(&ignored);
}

void status_connect(void)
{
    connecting = true;
    atexit(explain_early_exit);
    cluster_connect();
    connecting = false;
    status_reader = (struct job_reader){
        .default_server = status_server, .inventory = inventory_if_visible, .now = time(NULL)};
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
    struct errmsg err;
    const struct inventory *inventory = try_inventory(&err);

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

/* NULL if the variable is not set. */
static const struct dialect *dialect_of_environment(void)
{
    const char *name = getenv(DIALECT_VARIABLE);
    const struct dialect *dialect;
    struct errmsg err;

    if (!name || !*name)
        return NULL;
    dialect = dialect_find(name, &err);
    if (!dialect)
        command_die(err.status, DIALECT_VARIABLE ": %s", err.text);
    return dialect;
}

const struct dialect *status_dialect(void)
{
    const struct dialect *chosen = dialect_of_environment();
    const struct policy *policy;
    struct errmsg ignored;

    if (chosen)
        return chosen;
    policy = status_policy(&ignored);
    return policy && policy_server_settings(policy)->speaks_pbspro ? &dialect_pbspro
                                                                   : &dialect_torque;
}

void status_check_options(const bool *given, const char *own, const char *all)
{
    for (; *all; all++) {
        if (given[(unsigned char)*all] && !strchr(own, *all))
            command_die(STATUS_USAGE,
                        "-%c is PBS Pro's; set " DIALECT_VARIABLE
                        "=pbspro, or ask an admin for the "
                        "server setting dialect",
                        *all);
    }
}

static bool name_site_dialect(const void *unused, FILE *answer)
{
    (void)unused;
    cluster_connect();
    return fputs(status_dialect()->name, answer) >= 0;
}

/* --version must also work where libslurm finds no configuration, and so ends the process. */
static const struct dialect *dialect_without_slurm(void)
{
    const struct dialect *dialect = dialect_of_environment();
    struct bounded_answer name;
    struct errmsg ignored;

    if (!dialect &&
        bounded_ask(&command_pool, name_site_dialect, NULL, VERSION_SECONDS, &name, &ignored) == 0)
        dialect = dialect_find(name.bytes, &ignored);
    return dialect ? dialect : &dialect_torque;
}

void status_begin(int argc, char **argv, const char *usage)
{
    const char *version = NULL;

    if (argc > 1 && strcmp(argv[1], "--version") == 0) {
        signal(SIGCHLD, SIG_DFL);
        version = dialect_without_slurm()->version;
    }
    if (version) {
        printf("pbs_version = %s\n", version);
        exit(command_end(0));
    }
    command_begin(argc, argv, usage);
}

void finder_load(struct finder *finder, struct job_scope scope)
{
    struct errmsg err;

    if (job_finder_load(finder, scope, &err) < 0)
        command_fail(&err);
}

bool finder_find(struct finder *finder, struct jobid id, struct slurm_job *job)
{
    struct errmsg err;

    if (job_finder_load_for(finder, id.number, &err) < 0)
        command_fail(&err);
    return job_table_find(&finder->table, id, job);
}

/* Holds one job at a time, so that a long listing takes no more memory than a short one. */
static struct pool job_pool;

struct job status_job(const struct slurm_job *source)
{
    struct errmsg err;
    struct job job;

    pool_release(&job_pool);
    if (job_from_controller(&status_reader, source, &job_pool, &job, &err) < 0)
        command_fail(&err);
    return job;
}

struct job status_past_job(const struct past_job *source)
{
    struct errmsg err;
    struct job job;

    pool_release(&job_pool);
    if (job_from_database(&status_reader, source, &job_pool, &job, &err) < 0)
        command_fail(&err);
    return job;
}

int status_refuse_finished(const struct slurm_job *source, struct errmsg *err)
{
    struct job job = status_job(source);

    if (job.state != 'C')
        return 0;
    return errmsg_set(err, STATUS_FINISHED,
                      "%s Job has finished, use -x or -H to obtain historical job information",
                      job.full_id);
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
