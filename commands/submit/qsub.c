/* qsub.c: submits a Torque job to Slurm. */
#include "commands/common/command.h"
#include "commands/common/site_qsub.h"
#include "commands/submit/block.h"
#include "commands/submit/exports.h"
#include "commands/submit/interactive.h"
#include "commands/submit/scheduling.h"
#include "commands/submit/user.h"
#include "commands/submit/wrapper.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define USAGE                                                                                      \
    "usage: qsub [OPTION...] [SCRIPT | -- PROGRAM ARGUMENT...]\n"                                  \
    "Submits SCRIPT, or the standard input, and prints the job's id. Each option can also stand\n" \
    "on a #PBS line above the script's first command; the command line wins.\n"                    \
    "\n%s\n"                                                                                       \
    "qsub(1) describes them all. nodespec explain shows what a job would get.\n"

static unsigned long job_number;

/* With --parsable, sbatch prints the id, or ID;CLUSTER. */
static enum line_use on_line(struct client *client, const char *line)
{
    size_t digits = strspn(line, TEXT_DIGITS);

    (void)client;
    if (!digits || !strchr(";", line[digits]))
        return LINE_KEEP;
    job_number = strtoul(line, NULL, 10);
    return LINE_DROP;
}

/* Another plugin can replace our made-up feature, and so hide that ours is missing. */
static _Noreturn void withdraw(const struct client *client)
{
    struct words argv = {0};

    command_add(&argv, SLURM_BINDIR "scancel");
    command_add(&argv, command_printf("%lu", job_number));
    child_wait(
        child_spawn(&argv, &client->environment, STDIN_FILENO, STDERR_FILENO, STDERR_FILENO));
    command_die(STATUS_FAILED, CLIENT_NO_PLUGIN);
}

static int submit_batch(const struct input *input, const struct places *places,
                        const struct words *variables, char *const *arguments,
                        struct client *client)
{
    const struct options *options = &input->options;
    const char *script = wrapper_batch(input, places, variables, arguments);
    struct jobid id = {.form = options->array.size ? JOBID_ARRAY : JOBID_PLAIN};
    char text[JOBID_TEXT_SIZE];

    client->program = "sbatch";
    client->input = child_file(script, strlen(script));
    client->on_line = on_line;
    command_add(&client->options, "--parsable");
    command_add(&client->options, "--ignore-pbs");
    command_add(&client->options, "--kill-on-invalid-dep=yes");
    exports_hand_over(variables, client);
    command_add(&client->options, command_printf("--chdir=%s", places->work));
    command_add(&client->options,
                command_printf("--output=%s", places_output(options, places, variables, 'o')));
    command_add(&client->options,
                command_printf("--error=%s", places_output(options, places, variables, 'e')));
    /* sbatch passes its own on, and the output files are made with it. */
    umask(options->umask);
    client_negotiate(client, &(struct question){.request = options->request});
    if (!client->answered)
        withdraw(client);
    client_pass_on(client);
    id.number = client->found_job ? client->found_job : (uint32_t)job_number;
    jobid_format(id, client->answer.server, text);
    if (!options->given[OPT_QUIET])
        puts(text);
    if (!options->blocks)
        return 0;
    fflush(stdout);
    return block_until_ended(text);
}

static unsigned retry_seconds(const struct options *options)
{
    const char *given = options_text(options, OPT_PATIENCE);

    if (!given)
        return site_qsub_settings()->retry_seconds;
    return (unsigned)MIN(text_number_or_zero(given), TORQUE_CFG_MAX_SECONDS);
}

/* To lay out the options would be a third of all that qsub computes. */
static const char *usage_if_asked(const char *first_argument)
{
    if (!text_equal(first_argument, "--help"))
        return "";
    return command_printf(USAGE, (char *)command_need(option_help(&command_pool, 0)));
}

int main(int argc, char **argv)
{
    struct client client = {0};
    struct words variables;
    struct places places;
    struct input input;

    command_begin(argc, argv, usage_if_asked(argv[1]));
    input_read(argc, argv, true, &input);
    if (site_qsub_settings()->sleep_seconds)
        sleep(site_qsub_settings()->sleep_seconds);
    user_check(&input.options);
    places_find(&input.options, &places);
    variables = exports_all(&input.options, &places);
    client.environment = child_environment();
    client.retry_seconds = retry_seconds(&input.options);
    client.group = user_group(&input.options);
    scheduling_arguments(&input.options, &(struct sbatch_options){0}, &client.options);
    if (input.options.request.submitted_by == BY_INTERACTIVE)
        return command_end(interactive_run(&input, &places, &variables, &client));
    return command_end(submit_batch(&input, &places, &variables, argv + 1, &client));
}
