/* sbatch.c: nodespec-sbatch, which is sbatch with the exchange that gives a job its components. */
#include "commands/common/command.h"
#include "commands/common/input.h"
#include "commands/submit/client.h"
#include "commands/submit/exports.h"
#include "commands/submit/scheduling.h"
#include "lib/options/sbatch_request.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "usage: nodespec-sbatch [SBATCH_OPTION...] [--nodespec=SPEC] [SCRIPT [ARGUMENT...]]\n"
    "Takes sbatch's arguments. A job with --nodespec or #PBS lines gets as many components as it\n"
    "needs; sbatch's own options win over those. Any other job goes to sbatch as it is.\n";

struct job {
    char **argv;
    size_t option_count, operand_count; /* of the arguments, in that order */
    const char *path;                   /* of the script; NULL for the standard input or --wrap */
    const char *raw;                    /* the script as read; NULL if sbatch will read none */

    const char *script; /* clean; empty if sbatch will read none */
    struct sbatch_options own;
    struct words environment;
};

static void read_job(int argc, char **argv, struct job *job)
{
    const char *const *words = (const char *const *)argv + 1;
    struct sbatch_options command = {0};
    size_t count = (size_t)argc - 1, end;
    struct errmsg err;

    *job = (struct job){.argv = argv,
                        .option_count = sbatch_options_from_words(words, count, &command),
                        .script = ""};
    end = job->option_count +
          (job->option_count < count && strcmp(words[job->option_count], "--") == 0);
    job->operand_count = count - job->option_count;
    job->path = end < count ? words[end] : NULL;
    if (!command.value[SBATCH_WRAP] && !command.value[SBATCH_HELP] &&
        !command.value[SBATCH_USAGE] && !command.value[SBATCH_VERSION])
        job->script = input_script(job->path, &job->raw);
    for (char **entry = environ; *entry; entry++)
        command_add(&job->environment, *entry);
    if (sbatch_options_from_script(&command_pool, job->script, &job->own, &err) < 0)
        command_fail(&err);
    sbatch_options_from_environment(job->environment.item, job->environment.count, &job->own);
    sbatch_options_from_words(words, count, &job->own);
}

static bool is_regular(const char *path)
{
    struct stat status;

    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The script as we hold it, where sbatch cannot read it again or would refuse it. */
static void replace_script(struct job *job, const char *content, int *input)
{
    *input = child_file(content, strlen(content));
    lseek(*input, 0, SEEK_SET);
    for (char **word = job->argv; *word; word++)
        if (*word == job->path)
            *word = command_printf("/proc/self/fd/%d", *input);
}

static _Noreturn void hand_over(struct job *job)
{
    int input = STDIN_FILENO;

    if (job->raw && !is_regular(job->path))
        replace_script(job, job->raw, &input);
    dup2(input, STDIN_FILENO);
    job->argv[0] = command_printf(SLURM_BINDIR "sbatch");
    execvp(job->argv[0], job->argv);
    command_die(STATUS_FAILED, "cannot run sbatch: %s; check that Slurm's commands are on PATH",
                strerror(errno));
}

/* Without #PBS -o or -e, the output goes where sbatch puts it. */
static void add_places(struct job *job, const struct options *options, struct words *argv)
{
    const char *const *own = job->own.value;
    bool joined = options->join != JOIN_NONE;
    struct places places;

    places_find(options, &places);
    if (own[SBATCH_CHDIR])
        places.base = places.work = *own[SBATCH_CHDIR] == '/'
                                        ? own[SBATCH_CHDIR]
                                        : command_printf("%s/%s", places.base, own[SBATCH_CHDIR]);
    else if (places.start)
        command_add(argv, command_printf("--chdir=%s", places.start));
    if (!own[SBATCH_OUTPUT] &&
        options->given[options->join == JOIN_TO_ERROR ? OPT_ERROR : OPT_OUTPUT])
        command_add(argv, command_printf("--output=%s",
                                         places_output(options, &places, &job->environment, 'o')));
    if (!own[SBATCH_ERROR] && !joined && options_text(options, OPT_ERROR))
        command_add(argv, command_printf("--error=%s",
                                         places_output(options, &places, &job->environment, 'e')));
}

static void prepare(struct job *job, struct options *options, struct client *client)
{
    const char *export = job->own.value[SBATCH_EXPORT];

    options->request.submitted_by = BY_WRAPPER;
    options->request.one_job |= job->own.value[SBATCH_TEST_ONLY] != NULL;
    options->keep_output = options->keep_error = false;
    if (!options->request.name && job->path)
        options->request.name = basename(job->path);
    if (options->variables.count && export && strncasecmp(export, "ALL", strlen("ALL")) != 0)
        fprintf(stderr, "nodespec-sbatch: #PBS -v has no effect beside --export=%s\n", export);
    if (options->request.attributes.text[ATTR_UMASK])
        umask(options->umask);
    exports_named(options, &job->environment);
    command_add(&client->options, "--ignore-pbs");
    if (options->depend.count)
        command_add(&client->options, "--kill-on-invalid-dep=yes");
    scheduling_arguments(options, &job->own, &client->options);
    add_places(job, options, &client->options);
    if (job->raw && (!is_regular(job->path) || strcmp(job->raw, job->script) != 0))
        replace_script(job, job->script, &client->input);
    for (size_t i = 0; i < job->option_count + job->operand_count; i++)
        command_add(i < job->option_count ? &client->options : &client->operands, job->argv[1 + i]);
    client->environment = job->environment;
}

int main(int argc, char **argv)
{
    struct client client = {.program = "sbatch", .input = STDIN_FILENO, .keeps_output = true};
    struct words notices = {0};
    struct options options;
    struct errmsg err;
    struct job job;

    command_begin(argc, argv, usage);
    read_job(argc, argv, &job);
    if (!sbatch_job_is_ours(job.script, &job.own))
        hand_over(&job);
    if (sbatch_request_read(&command_pool, job.script, &job.own, time(NULL), &options, &notices,
                            &err) < 0)
        command_fail(&err);
    prepare(&job, &options, &client);
    client_negotiate(&client, &(struct question){.request = options.request});
    for (size_t i = 0; i < notices.count; i++)
        command_add(&client.answer.notices, notices.item[i]);
    client_pass_on(&client);
    return command_end(0);
}
