#include "commands/submit/sbatch_wrapper.h"

#include "commands/common/command.h"
#include "commands/common/input.h"
#include "commands/submit/client.h"
#include "commands/submit/sbatch_job.h"
#include "lib/options/sbatch_request.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The script as we hold it, where sbatch cannot read it again or would refuse it. */
static void replace_script(struct sbatch_job *job, const char *content, int *input)
{
    *input = child_file(content, strlen(content));
    lseek(*input, 0, SEEK_SET);
    for (char **word = job->argv; *word; word++)
        if (*word == job->path)
            *word = command_printf("/proc/self/fd/%d", *input);
}

static _Noreturn void hand_over(struct sbatch_job *job)
{
    int input = STDIN_FILENO;

    if (job->raw && !sbatch_job_script_is_file(job))
        replace_script(job, job->raw, &input);
    dup2(input, STDIN_FILENO);
    job->argv[0] = command_printf(SLURM_BINDIR "sbatch");
    execvp(job->argv[0], job->argv);
    command_die(STATUS_FAILED, "cannot run sbatch: %s; check that Slurm's commands are on PATH",
                strerror(errno));
}

static void prepare(struct sbatch_job *job, struct options *options, struct client *client)
{
    const char *export = job->own.value[SBATCH_EXPORT];

    options->request.submitted_by = BY_WRAPPER;
    /* Under --test-only, Slurm does not tell the plugin which component it is shown. */
    if (job->own.value[SBATCH_TEST_ONLY])
        options->request.one_job = true;
    if (options->variables.count && export && strncasecmp(export, "ALL", strlen("ALL")) != 0)
        command_notice(command_printf("#PBS -v has no effect beside --export=%s", export));
    if (options->given[OPT_UMASK])
        umask(options->umask);
    command_add(&client->options, "--ignore-pbs");
    sbatch_job_translate(job, options, &client->options);
    if (job->raw && (!sbatch_job_script_is_file(job) || strcmp(job->raw, job->script) != 0))
        replace_script(job, job->script, &client->input);
    for (size_t i = 0; i < job->option_count + job->operand_count; i++)
        command_add(i < job->option_count ? &client->options : &client->operands, job->argv[1 + i]);
    client->environment = job->environment;
}

/* What sbatch would have printed, had the controller's reply reached it. */
static void report_found_job(const struct sbatch_options *own, uint32_t number)
{
    printf("%s%u\n", own->value[SBATCH_PARSABLE] ? "" : "Submitted batch job ", number);
    if (own->value[SBATCH_WAIT])
        command_die(STATUS_FAILED,
                    "--wait: job %u is submitted, but the controller was too slow to wait for it; "
                    "follow it with squeue",
                    number);
}

static bool goes_under_policy(const struct sbatch_job *job, enum sbatch_jobs which)
{
    /* With neither, sbatch only prints its help or version. */
    bool submits = job->has_script || job->own.value[SBATCH_WRAP];

    return (which == ALL_JOBS && submits) || sbatch_job_is_ours(job->script, &job->own);
}

int sbatch_wrapper_run(int argc, char **argv, enum sbatch_jobs which)
{
    struct client client = {.program = "sbatch", .input = STDIN_FILENO, .keeps_output = true};
    struct words notices = {0};
    struct sbatch_job job;
    struct options options;
    struct errmsg err;

    sbatch_job_begin(argc, argv, &job);
    if (job.has_script)
        job.script = input_script(job.path, &job.raw);
    if (sbatch_job_read_own(&job, &err) < 0)
        command_fail(&err);
    if (!goes_under_policy(&job, which))
        hand_over(&job);
    if (sbatch_request_read(&command_pool, job.script, &job.own, time(NULL), &options, &notices,
                            &err) < 0)
        command_fail(&err);
    prepare(&job, &options, &client);
    client_negotiate(&client, &(struct question){.request = options.request});
    if (client.found_job)
        report_found_job(&job.own, client.found_job);
    for (size_t i = 0; i < notices.count; i++)
        command_add(&client.answer.notices, notices.item[i]);
    client_pass_on(&client);
    return 0;
}
