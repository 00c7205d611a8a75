/* driver.c: calls the job_submit plugin as slurmctld does, but from many threads at once and with
 * no job to follow. The plugin's own threads get their inventory from a real controller.
 *
 *   driver PLUGIN THREADS CALLS RESOURCES     RESOURCES as for qsub -l, or "native"
 *
 * With - for PLUGIN it sends held jobs of one component to the controller instead. It prints how
 * many were accepted and refused, the median microseconds for one, and how many it made in a
 * second. */
#include "commands/common/command.h"
#include "lib/formats/environment.h"
#include "lib/formats/exchange.h"
#include "lib/options/resource_list.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void slurm_free_job_desc_msg(job_desc_msg_t *job);

enum { VARIABLES = 40, SBATCH_VARIABLES = 4, MAX_TRIES = 5000, PAUSE_MICROSECONDS = 2000 };

static int (*job_submit)(job_desc_msg_t *, uint32_t, char **);
static struct request request;
static const char *first_option; /* encoded once: the clients' work is not what is measured */
static bool native;
static size_t calls;
static double *times;
static atomic_size_t accepted, refused;

static void *slurm_array(size_t count, size_t size)
{
    void *memory = NULL;

    return slurm_xrecalloc(&memory, count, size, true, false, __FILE__, __LINE__, __func__);
}

static const char *as_option(struct pool *pool, const struct question *question)
{
    struct errmsg err;

    return pool_printf(pool, ENV_OPTION "nodespec_request=%s",
                       question_encode(question, pool, &err));
}

/* What sbatch -N1 -n1 --ntasks-per-node=1 -t 60 adds, as the plugin does for nodes=1. */
static void make_native(job_desc_msg_t *job)
{
    static const char *const variables[SBATCH_VARIABLES] = {
        "SLURM_JOB_NAME=job", "SLURM_NTASKS=1", "SLURM_NPROCS=1", "SLURM_NTASKS_PER_NODE=1"};

    job->min_nodes = job->max_nodes = job->num_tasks = job->ntasks_per_node = 1;
    job->time_limit = 60;
    for (size_t i = 0; i < SBATCH_VARIABLES; i++)
        job->environment[job->env_size++] = slurm_xstrdup(variables[i]);
}

static job_desc_msg_t *make_job(struct pool *pool, const struct question *question,
                                const struct geometry *shape, uint32_t offset)
{
    job_desc_msg_t *job = slurm_array(1, sizeof *job);

    slurm_init_job_desc_msg(job);
    job->user_id = getuid();
    job->group_id = getgid();
    job->het_job_offset = question->components > 1 ? offset : NO_VAL;
    job->priority = 0;
    job->work_dir = slurm_xstrdup("/");
    job->name = slurm_xstrdup("job");
    job->std_out = slurm_xstrdup("/home/user/job.o%j");
    job->script = offset ? NULL : slurm_xstrdup("#!/bin/sh\n#SBATCH -n1\ntrue\n");
    job->environment = slurm_array(VARIABLES + SBATCH_VARIABLES + 1, sizeof(char *));
    for (; job->env_size < VARIABLES; job->env_size++)
        job->environment[job->env_size] = slurm_xstrdup(
            pool_printf(pool, "%c_%u=value", 'A' + job->env_size % 26, job->env_size));
    if (native) {
        make_native(job);
        return job;
    }
    job->spank_job_env = slurm_array(2, sizeof(char *));
    job->spank_job_env[job->spank_job_env_size++] = slurm_xstrdup(
        question->since || question->components ? as_option(pool, question) : first_option);
    if (shape) {
        job->min_nodes = shape[offset].nodes;
        job->num_tasks = shape[offset].tasks;
        job->ntasks_per_node = (uint16_t)shape[offset].tasks_per_node;
        job->cpus_per_task = (uint16_t)shape[offset].cpus_per_task;
    }
    return job;
}

static int send_to_controller(job_desc_msg_t *job, uint32_t user, char **message)
{
    submit_response_msg_t *response = NULL;
    int result = slurm_submit_batch_job(job, &response);

    (void)user;
    *message = result == SLURM_SUCCESS ? NULL : slurm_xstrdup(ANSWER_TAG "{\"verdict\":1}");
    slurm_free_submit_response_response_msg(response);
    return result;
}

static double microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* One message from a client. Returns the time that the plugin took for all its components. */
static double try_once(struct pool *pool, const struct question *question,
                       const struct geometry *shape, struct answer *answer)
{
    double time = 0;
    int result = 0;

    for (uint32_t offset = 0; result == 0 && (offset == 0 || offset < question->components);
         offset++) {
        job_desc_msg_t *job = make_job(pool, question, shape, offset);
        char *message = NULL;
        struct errmsg err;

        time -= microseconds();
        result = job_submit(job, job->user_id, &message);
        time += microseconds();
        if (message && (!text_after(message, ANSWER_TAG) ||
                        answer_parse(pool, message + strlen(ANSWER_TAG), answer, &err) < 0))
            command_die(STATUS_FAILED, "the plugin said: %s", message);
        slurm_xfree((void **)&message);
        slurm_free_job_desc_msg(job);
    }
    return time;
}

static void *submit_many(void *first_time)
{
    for (size_t call = 0; call < calls; call++) {
        struct question question = {.request = request};
        const struct geometry *shape = NULL;
        struct answer answer = {0};
        struct pool pool = {0};

        for (int tries = 0; tries == 0 || (answer.verdict == VERDICT_AGAIN && tries < MAX_TRIES);
             tries++) {
            if (tries > 1)
                usleep(PAUSE_MICROSECONDS);
            ((double *)first_time)[call] = try_once(&pool, &question, shape, &answer);
            question.since = answer.since;
            question.components = (uint32_t)answer.geometry_count;
            shape = answer.geometry_count ? answer.geometries : NULL;
        }
        accepted += answer.verdict == VERDICT_ACCEPTED;
        refused += answer.verdict == VERDICT_REFUSED;
        pool_release(&pool);
    }
    return NULL;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void load(const char *path)
{
    void *plugin = dlopen(path, RTLD_NOW);
    int (*init)(void) = NULL;

    if (plugin) {
        *(void **)&init = dlsym(plugin, "init");
        *(void **)&job_submit = dlsym(plugin, "job_submit");
    }
    if (!init || !job_submit || init() != SLURM_SUCCESS)
        command_die(STATUS_FAILED, "cannot start the plugin: %s", dlerror());
}

int main(int argc, char **argv)
{
    size_t count = argc == 5 ? strtoul(argv[2], NULL, 10) : 0;
    pthread_t *threads = command_need(pool_array(&command_pool, count, sizeof *threads));
    struct errmsg err;
    double start, seconds;

    if (!count || !(calls = strtoul(argv[3], NULL, 10)))
        command_die(STATUS_USAGE, "usage: driver PLUGIN THREADS CALLS RESOURCES");
    native = strcmp(argv[4], "native") == 0;
    if (!native && resource_list_read(&command_pool, argv[4], (struct origin){0},
                                      &request.resources, &err) < 0)
        command_fail(&err);
    first_option = as_option(&command_pool, &(struct question){.request = request});
    times = command_need(pool_array(&command_pool, count * calls, sizeof *times));
    cluster_connect();
    job_submit = send_to_controller;
    if (strcmp(argv[1], "-") != 0)
        load(argv[1]);
    /* A native job never waits for the first inventory, and costs less without it. */
    sleep(native && job_submit != send_to_controller);
    start = microseconds();
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, submit_many, times + i * calls) != 0)
            command_die(STATUS_FAILED, "cannot start a thread");
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    seconds = (microseconds() - start) / 1e6;
    qsort(times, count * calls, sizeof *times, compare_times);
    printf("%zu %zu %.2f %.0f\n", accepted, refused, times[count * calls / 2],
           (double)(count * calls) / seconds);
    return command_end(0);
}
