#include "commands/qsub/scheduling.h"

#include "commands/common/command.h"
#include "commands/qsub/client.h"
#include "lib/request/mail.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Lines of "ID INDEX" for the parents that Slurm knows; INDEX is N/A unless it is an array. It asks
 * squeue, because loading libslurm would slow down every qsub. */
static FILE *list_parents(const struct depend *depend)
{
    static const char *const fixed[] = {"--noheader", "--all", "--states=all", "--format=%F %K"};
    struct words argv = {0}, environment = client_environment();
    struct builder ids = {0};
    int output = client_file("", 0), status;
    FILE *stream = command_need(fdopen(output, "r"));
    char line[256];

    command_add(&argv, SLURM_BINDIR "squeue");
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
        command_add(&argv, fixed[i]);
    for (size_t i = 0; i < depend->count; i++)
        builder_printf(&ids, "%s%u", i ? "," : "--jobs=", depend->parents[i].id.number);
    command_add(&argv, builder_finish(&ids, &command_pool));
    if (depend->needs_elements)
        command_add(&argv, "--array");
    status = client_wait(client_spawn(&argv, &environment, STDIN_FILENO, output, output));
    rewind(stream);
    if (status && fgets(line, sizeof line, stream) && !strstr(line, "Invalid job id"))
        command_die(STATUS_FAILED, "depend: cannot look up the jobs: %.*s; submit again later",
                    (int)strcspn(line, "\n"), line);
    return stream;
}

/* Returns the value for --dependency. Slurm would take afterany on a job that never existed as met.
 */
static const char *checked_dependency(const struct depend *depend)
{
    struct builder text = {0};
    enum {
        UNKNOWN,
        PLAIN,
        ARRAY
    } *kinds = command_need(pool_array(&command_pool, depend->count, sizeof *kinds));
    FILE *stream = list_parents(depend);
    char *line = NULL;
    size_t size = 0;

    builder_printf(&text, "%s", depend->slurm);
    while (getline(&line, &size, stream) > 0) {
        char *index;
        unsigned long number = strtoul(line, &index, 10);

        for (size_t i = 0; i < depend->count; i++) {
            if (depend->parents[i].id.number != number)
                continue;
            kinds[i] = strstr(index, "N/A") ? PLAIN : ARRAY;
            if (depend->parents[i].all_must_fail)
                builder_printf(&text, ",afternotok:%lu_%lu", number, strtoul(index, NULL, 10));
        }
    }
    free(line);
    fclose(stream);
    for (size_t i = 0; i < depend->count; i++) {
        uint32_t number = depend->parents[i].id.number;

        if (kinds[i] == UNKNOWN)
            command_die(STATUS_BAD_DEPENDENCY,
                        "depend: job %u does not exist, or ended too long ago to tell how; remove "
                        "it from the list",
                        number);
        if (kinds[i] == PLAIN && depend->parents[i].must_be_array)
            command_die(STATUS_BAD_DEPENDENCY,
                        "depend: job %u is not an array; write it like afterok:%u", number, number);
    }
    return command_need(builder_finish(&text, &command_pool));
}

static const char *mail_types(int events)
{
    struct builder types = {0};

    if (events & MAIL_ON_BEGIN)
        builder_join(&types, ",", "BEGIN");
    if (events & MAIL_ON_END)
        builder_join(&types, ",", "END");
    if (events & MAIL_ON_FAILURE)
        builder_join(&types, ",", "FAIL");
    return events ? command_need(builder_finish(&types, &command_pool)) : NULL;
}

static const char *begin_time(time_t begin)
{
    struct tm date;
    char text[32];

    if (!begin || !localtime_r(&begin, &date) ||
        !strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &date))
        return NULL;
    return command_printf("%s", text);
}

void scheduling_arguments(const struct options *options, const struct sbatch_options *own,
                          struct words *argv)
{
    const struct request *request = &options->request;
    const char *rerun = options_value(options, 'r');
    const struct {
        enum sbatch_option option;
        const char *value;
    } values[] = {
        {SBATCH_JOB_NAME, request->name},
        {SBATCH_ACCOUNT, request->account ? request->account : options_value(options, 'P')},
        {SBATCH_ARRAY, options->array.slurm},
        {SBATCH_BEGIN, begin_time(options->begin)},
        {SBATCH_DEPENDENCY, options->depend.count && !own->value[SBATCH_DEPENDENCY]
                                ? checked_dependency(&options->depend)
                                : NULL},
        {SBATCH_MAIL_TYPE, mail_types(options->mail_events)},
        {SBATCH_MAIL_USER, options_value(options, 'M')},
        {SBATCH_NICE, options->nice ? command_printf("%u", options->nice) : NULL},
    };

    for (size_t i = 0; i < ARRAY_SIZE(values); i++)
        if (values[i].value && !own->value[values[i].option])
            command_add(argv, command_printf("--%s=%s", sbatch_option_name(values[i].option),
                                             values[i].value));
    if (options_value(options, 'h'))
        command_add(argv, "--hold");
    if (options_value(options, 'f'))
        command_add(argv, "--no-kill");
    if (request->door != DOOR_INTERACTIVE && rerun && !own->value[SBATCH_REQUEUE] &&
        !own->value[SBATCH_NO_REQUEUE])
        command_add(argv, strchr("yY", *rerun) ? "--requeue" : "--no-requeue");
}
