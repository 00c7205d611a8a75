#include "lib/options/job_fields.h"

#include "lib/options/mail.h"
#include "lib/util/builder.h"

struct job_fields job_fields_of(const struct options *options)
{
    bool interactive = options->given[OPT_INTERACTIVE] != NULL;

    return (struct job_fields){
        .name = options->request.name,
        .account = options->request.account,
        .array = options->array.slurm,
        .dependency = options->depend.slurm,
        .mail_users = options_text(options, OPT_MAIL_USERS),
        .has_mail_events = options->given[OPT_MAIL_POINTS] != NULL,
        .mail_events = options->mail_events,
        .has_nice = options->given[OPT_PRIORITY] != NULL,
        .nice = options->nice,
        .begin = options->begin,
        /* An interactive job never runs again, and salloc has no such option. */
        .requeue = interactive ? CHOICE_UNSET : options->rerun,
        .hold = options->given[OPT_HOLD] != NULL,
        .outlives_nodes = options->given[OPT_FAULT_TOLERANT] != NULL,
    };
}

void job_fields_yield(struct job_fields *fields, const struct sbatch_options *own)
{
    if (own->value[SBATCH_JOB_NAME])
        fields->name = NULL;
    if (own->value[SBATCH_ACCOUNT])
        fields->account = NULL;
    if (own->value[SBATCH_ARRAY])
        fields->array = NULL;
    if (own->value[SBATCH_DEPENDENCY])
        fields->dependency = NULL;
    if (own->value[SBATCH_MAIL_USER])
        fields->mail_users = NULL;
    if (own->value[SBATCH_MAIL_TYPE])
        fields->has_mail_events = false;
    if (own->value[SBATCH_NICE])
        fields->has_nice = false;
    if (own->value[SBATCH_BEGIN])
        fields->begin = 0;
    if (own->value[SBATCH_REQUEUE] || own->value[SBATCH_NO_REQUEUE])
        fields->requeue = CHOICE_UNSET;
}

static const char *mail_types(int events, struct pool *pool)
{
    struct builder types = {0};

    if (events & MAIL_ON_BEGIN)
        builder_join(&types, ",", "BEGIN");
    if (events & MAIL_ON_END)
        builder_join(&types, ",", "END");
    if (events & MAIL_ON_FAILURE)
        builder_join(&types, ",", "FAIL");
    return builder_finish(&types, pool);
}

/* Adding goes on past a failure and remembers it, so that one check at the end is enough. */
struct arguments {
    struct pool *pool;
    struct words *argv;
    bool failed;
};

static void add(struct arguments *arguments, const char *word)
{
    if (words_add(arguments->argv, arguments->pool, word) < 0)
        arguments->failed = true;
}

static void add_value(struct arguments *arguments, enum sbatch_option option, const char *value)
{
    if (value)
        add(arguments, pool_printf(arguments->pool, "--%s=%s", sbatch_option_name(option), value));
    else
        arguments->failed = true;
}

int job_fields_to_arguments(const struct job_fields *fields, struct pool *pool, struct words *argv)
{
    struct arguments arguments = {pool, argv, false};

    if (fields->name)
        add_value(&arguments, SBATCH_JOB_NAME, fields->name);
    if (fields->account)
        add_value(&arguments, SBATCH_ACCOUNT, fields->account);
    if (fields->array)
        add_value(&arguments, SBATCH_ARRAY, fields->array);
    if (fields->begin)
        add_value(&arguments, SBATCH_BEGIN, pool_printf(pool, "uts%lld", (long long)fields->begin));
    if (fields->dependency)
        add_value(&arguments, SBATCH_DEPENDENCY, fields->dependency);
    if (fields->has_mail_events && fields->mail_events)
        add_value(&arguments, SBATCH_MAIL_TYPE, mail_types(fields->mail_events, pool));
    if (fields->mail_users)
        add_value(&arguments, SBATCH_MAIL_USER, fields->mail_users);
    if (fields->has_nice && fields->nice)
        add_value(&arguments, SBATCH_NICE, pool_printf(pool, "%u", fields->nice));
    if (fields->hold)
        add(&arguments, "--hold");
    if (fields->outlives_nodes)
        add(&arguments, "--no-kill");
    if (fields->requeue != CHOICE_UNSET)
        add(&arguments, fields->requeue == CHOICE_YES ? "--requeue" : "--no-requeue");
    return arguments.failed ? -1 : 0;
}
