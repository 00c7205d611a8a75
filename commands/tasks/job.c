#include "commands/tasks/job.h"

#include "commands/common/command.h"
#include "lib/util/text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Host lists need no cluster_connect(), which would read slurm.conf once for each rank. */
int job_layout(struct layout *layout, struct errmsg *err)
{
    const char *text = getenv(LAYOUT_VARIABLE);

    if (!text || !getenv(ENV_JOB))
        return errmsg_set(err, STATUS_FAILED,
                          "not executing under PBS; run this in a job that qsub submitted");
    return layout_decode(&command_pool, text, layout, err);
}

int job_workers(struct layout *layout, struct job_workers *workers, struct errmsg *err)
{
    const char *text = getenv(RECORD_VARIABLE), *host = getenv("SLURMD_NODENAME");
    struct record record;
    long node;

    if (job_layout(layout, err) < 0 ||
        record_parse(&command_pool, text ? text : "", &record, err) < 0)
        return -1;
    if (!host || (node = layout_find(layout, host)) < 0)
        return errmsg_set(err, STATUS_FAILED, "SLURMD_NODENAME is not a node of this job");
    *workers = (struct job_workers){.layout = layout,
                                    .node = (size_t)node,
                                    .native = record.native,
                                    .cpus = (uint32_t)job_number("SLURM_CPUS_ON_NODE"),
                                    .host_file = getenv(ENV_WORKER_FILE)};
    return profile_parse(&command_pool, record.workers, &workers->profile, err);
}

long job_find_host(const struct layout *layout, const char *host)
{
    size_t length = strcspn(host, ".");
    long found = layout_find(layout, host);

    if (found >= 0)
        return found;
    for (size_t node = 0; node < layout->count; node++) {
        const char *name = layout->nodes[node].host;

        if (strcspn(name, ".") != length || strncasecmp(name, host, length) != 0)
            continue;
        if (found >= 0)
            return -1;
        found = (long)node;
    }
    return found;
}

uint64_t job_number(const char *name)
{
    return text_number_or_zero(getenv(name));
}

void job_setenv(const char *name, const char *value)
{
    if (setenv(name, value, 1) < 0)
        command_need(NULL);
}

static void give_default(void *context, const char *name, const char *value)
{
    const char *mark = command_printf(ENV_DEFAULT "%s", name), *old = getenv(name);

    (void)context;
    if (old && !text_equal(old, getenv(mark)))
        return;
    job_setenv(name, value);
    job_setenv(mark, value);
}

void job_become(const struct job_workers *workers, const struct worker *worker)
{
    if (job_workers_variables(&command_pool, workers, worker, give_default, NULL) < 0)
        command_need(NULL);
}

static void carry_on(int number)
{
    (void)number;
}

void job_outlast_signals(void)
{
    static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    /* A handler, as children would inherit SIG_IGN. */
    const struct sigaction action = {.sa_handler = carry_on, .sa_flags = SA_RESTART};

    for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
        sigaction(signals[i], &action, NULL);
}
