#include "commands/common/parents.h"
#include "commands/jobs/control.h"
#include "lib/jobs/job_alter.h"
#include "lib/util/text.h"

#include <string.h>

static const char usage[] =
    "usage: qalter [-N NAME] [-l NAME=VALUE,...] [-m POINTS] [-M ADDRESSES] [-A ACCOUNT]\n"
    "              [-W depend=LIST] [-a DATE] [-p PRIORITY] [-r y|n] [-t INDEXES | %LIMIT] ID...\n"
    "\n"
    "Changes jobs. The values are written as for qsub. Output files cannot change.\n"
    "  -l           any resource of a waiting job; only the walltime of a running one\n"
    "  -A, -W, -a   only before the job starts; -W depend= removes its dependencies\n"
    "  -t INDEXES   only these elements of an array, such as 1,4-6\n"
    "  -t %LIMIT    how many elements of an array may run at once; 0 for no limit\n";

/* What means something else to qsub. */
struct own_options {
    struct job_action chosen; /* only its indexes count */
    const char *slot_limit;
    bool drops_dependencies;
};

static void read_array_option(struct own_options *own, const char *text)
{
    if (*text != '%' && strchr(text, '%'))
        command_die(STATUS_BAD_ARRAY, "-t: give indexes or a limit such as %%5, not both");
    if (*text != '%') {
        control_read_indexes(&own->chosen, text);
        return;
    }
    if (!text_only(text + 1, TEXT_DIGITS) || strlen(text) > 9)
        command_die(STATUS_BAD_ARRAY, "-t: '%.80s' is not a limit; write it like %%5", text);
    own->slot_limit = text + 1;
}

/* Returns whether the option is left for qsub's reader. */
static bool screen_option(struct own_options *own, const struct written_option *option)
{
    if (option->id == OPT_QUEUE)
        command_die(STATUS_USAGE, "-q is not for qalter; use qmove");
    if (option->id == OPT_HOLD)
        command_die(STATUS_USAGE, "-h is not for qalter here; use qhold or qrls");
    if (!option_is(option->id, OPTION_ALTER | OPTION_ALTER_WAITING))
        command_die(STATUS_USAGE,
                    "%s cannot be changed after submission; delete the job and resubmit it",
                    option_spelling(option->id));
    if (option->id == OPT_DEPEND && !*option->value) {
        own->drops_dependencies = true;
        return false;
    }
    if (option->id == OPT_ARRAY) {
        read_array_option(own, option->value);
        return false;
    }
    return true;
}

/* Returns the operands. */
static struct words read_options(int argc, char **argv, struct own_options *own,
                                 struct options *options)
{
    struct written_options given = {0}, left = {0};
    struct errmsg err;

    if (written_from_command(&command_pool, (const char *const *)argv + 1, (size_t)argc - 1, &given,
                             &err) < 0)
        status_usage(usage, err.text);
    for (const struct written_option *option = given.first; option; option = option->next) {
        if (screen_option(own, option) &&
            written_add(&command_pool, &left, option->id, option->value, option->origin, &err) < 0)
            command_fail(&err);
    }
    if (options_read(&command_pool, &(struct written_options){0}, &left, time(NULL), options,
                     &err) < 0)
        command_fail(&err);
    if (!given.operands.count)
        status_usage(usage, "no job is named");
    return given.operands;
}

static struct alteration alteration_of(const struct options *options, const struct own_options *own)
{
    const struct resource *walltime = &options->request.resources.item[RES_WALLTIME];
    struct alteration alteration = {.fields = job_fields_of(options),
                                    .resources = options->request.resources,
                                    .priority = options_text(options, OPT_PRIORITY),
                                    .mail_points = options_text(options, OPT_MAIL_POINTS),
                                    .depend = options->depend,
                                    .policy = status_policy,
                                    .inventory = status_inventory};

    /* To Slurm, 0 minutes is no limit at all. */
    if (walltime->text && !walltime->amount)
        command_die(STATUS_BAD_VALUE, "walltime: 0 leaves the job no time; to end it, use qdel");
    alteration.fields.array = own->slot_limit;
    if (alteration.fields.dependency)
        alteration.fields.dependency = parents_check(&options->depend);
    else if (own->drops_dependencies)
        alteration.fields.dependency = "";
    return alteration;
}

int main(int argc, char **argv)
{
    struct own_options own = {0};
    struct alteration alteration;
    struct job_action action;
    struct options options;
    struct words ids;

    command_begin(argc, argv, usage);
    ids = read_options(argc, argv, &own, &options);
    alteration = alteration_of(&options, &own);
    action = job_action_alter(&alteration, own.chosen.indexes);
    status_connect();
    return command_end(control_jobs(&action, (char *const *)ids.item, ids.count));
}
