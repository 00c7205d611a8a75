#include "commands/tasks/job.h"

#include "commands/common/command.h"
#include "lib/formats/dsh.h"
#include "lib/util/text.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* A task has these whether or not the job started with them. */
static const char *const kept_variables[] = {
    "HOME=", "LANG=", "LOGNAME=", "PATH=", "SHELL=", "TMPDIR=", "USER=", "OMP_NUM_THREADS=",
};

static struct rlimit first_file_limit;

/* Host lists need no cluster_connect(), which would read slurm.conf once for each rank. */
int job_read(struct running_job *job, struct errmsg *err)
{
    const char *layout = getenv(LAYOUT_VARIABLE), *record = getenv(RECORD_VARIABLE);
    const char *host = getenv("SLURMD_NODENAME");
    long node;

    if (!layout || !record || !getenv(ENV_JOB))
        return errmsg_set(err, STATUS_FAILED,
                          "not executing under PBS; run this in a job that qsub submitted");
    if (layout_decode(&command_pool, layout, &job->layout, err) < 0)
        return -1;
    if (record_parse(&command_pool, record, &job->record, err) < 0)
        return -1;
    node = host ? layout_find(&job->layout, host) : -1;
    if (node < 0)
        return errmsg_set(err, STATUS_FAILED, "SLURMD_NODENAME is not a node of this job");
    job->workers = (struct job_workers){.layout = &job->layout,
                                        .node = (size_t)node,
                                        .cpus = (uint32_t)job_number("SLURM_CPUS_ON_NODE"),
                                        .host_file = getenv(ENV_WORKER_FILE),
                                        .own_threads = (uint32_t)job_number(ENV_OWN_THREADS)};
    return job_workers_read_record(&command_pool, &job->workers, &job->record, err);
}

struct launcher *job_launcher(const struct running_job *job, const char *name,
                              struct listener listener)
{
    return command_need(launcher_create(&job->layout, &job->record, name, listener));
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

int job_exit_status(uint64_t task_status)
{
    if (task_status > TASK_SIGNALLED)
        return 128 + (int)(task_status - TASK_SIGNALLED);
    return (int)task_status;
}

struct words job_environment(void)
{
    struct words entries = {.item = (const char **)environ};

    while (environ[entries.count])
        entries.count++;
    return entries;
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

static const char *name_of(const char *entry)
{
    return command_printf("%.*s", (int)strcspn(entry, "="), entry);
}

void job_filter_environment(bool (*keep)(const char *entry, const void *context),
                            const void *context)
{
    struct words unwanted = {0};

    for (char **entry = environ; *entry; entry++) {
        if (!keep(*entry, context))
            command_add(&unwanted, name_of(*entry));
    }
    for (size_t i = 0; i < unwanted.count; i++)
        unsetenv(unwanted.item[i]);
}

static bool job_started_with(const char *entry, const void *names)
{
    for (size_t i = 0; i < ARRAY_SIZE(kept_variables); i++) {
        if (text_after(entry, kept_variables[i]))
            return true;
    }
    return dsh_always_passes(entry) || strstr(names, command_printf("=%s=", name_of(entry)));
}

void job_keep_first_variables(void)
{
    const char *names = getenv(ENV_NAMES);

    if (names)
        job_filter_environment(job_started_with, names);
}

const char *job_users_value(const char *name)
{
    const char *value = getenv(name);

    return text_equal(value, getenv(command_printf(ENV_DEFAULT "%s", name))) ? NULL : value;
}

static void give_default(void *context, const char *name, const char *value)
{
    (void)context;
    if (job_users_value(name))
        return;
    job_setenv(name, value);
    job_setenv(command_printf(ENV_DEFAULT "%s", name), value);
}

void job_become(const struct job_workers *workers, const struct worker *worker)
{
    struct worker self = *worker;

    self.users_threads = text_number_or_zero(job_users_value(THREADS_VARIABLE));
    if (job_workers_variables(&command_pool, workers, &self, give_default, NULL) < 0)
        command_need(NULL);
}

static void carry_on(int signal)
{
    (void)signal;
}

void job_outlast_signal(int signal)
{
    /* A handler, as children would inherit SIG_IGN. */
    sigaction(signal, &(struct sigaction){.sa_handler = carry_on, .sa_flags = SA_RESTART}, NULL);
}

void job_outlast_user_signals(void)
{
    job_outlast_signal(SIGUSR1);
    job_outlast_signal(SIGUSR2);
    job_outlast_signal(SIGALRM);
}

void job_raise_file_limit(void)
{
    getrlimit(RLIMIT_NOFILE, &first_file_limit);
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){first_file_limit.rlim_max, first_file_limit.rlim_max});
}

void job_restore_file_limit(void)
{
    setrlimit(RLIMIT_NOFILE, &first_file_limit);
}
