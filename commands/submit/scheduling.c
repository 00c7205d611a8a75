#include "commands/submit/scheduling.h"

#include "commands/common/command.h"
#include "commands/common/parents.h"
#include "lib/options/mail.h"
#include "lib/util/text.h"

#include <string.h>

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
        {SBATCH_ACCOUNT, request->account},
        {SBATCH_ARRAY, options->array.slurm},
        {SBATCH_BEGIN,
         options->begin ? command_printf("uts%lld", (long long)options->begin) : NULL},
        {SBATCH_DEPENDENCY, options->depend.count && !own->value[SBATCH_DEPENDENCY]
                                ? parents_check(&options->depend)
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
    if (request->submitted_by != BY_INTERACTIVE && rerun && !own->value[SBATCH_REQUEUE] &&
        !own->value[SBATCH_NO_REQUEUE])
        command_add(argv, strchr("yY", *rerun) ? "--requeue" : "--no-requeue");
}
