#include "lib/options/options.h"

#include "lib/options/resource_list.h"
#include "lib/request/shape.h"

/* Notes the last use of each option. Those that add up are read here, in the order written. */
static int collect(struct pool *pool, const struct written_options *written, time_t now,
                   struct options *options, struct errmsg *err)
{
    for (const struct written_option *option = written->first; option; option = option->next) {
        options->fault_line = option->origin.line;
        if (option_is(option->id, OPTION_COMMAND_LINE_ONLY) &&
            option->origin.kind == ORIGIN_DIRECTIVE)
            return errmsg_set(err, STATUS_USAGE,
                              "%s has no effect in a directive; give it on the command line",
                              option_spelling(option->id));
        options->given[option->id] = option;
        if (option_is(option->id, OPTION_ADDS_UP) &&
            value_read(pool, option, now, options, err) < 0)
            return -1;
    }
    return 0;
}

static int read_last_uses(struct pool *pool, time_t now, struct options *options,
                          struct errmsg *err)
{
    for (int id = 0; id < OPT_COUNT; id++) {
        const struct written_option *option = options->given[id];

        if (!option || option_is(id, OPTION_ADDS_UP))
            continue;
        options->fault_line = option->origin.line;
        if (value_read(pool, option, now, options, err) < 0)
            return -1;
    }
    return 0;
}

static int check_interactive(struct options *options, struct errmsg *err)
{
    const struct written_option *needs_terminal =
        options_with_flag(options, OPTION_INTERACTIVE_ONLY);

    options->fault_line = needs_terminal ? needs_terminal->origin.line : 0;
    if (needs_terminal && !options->given[OPT_INTERACTIVE])
        return errmsg_set(err, STATUS_USAGE, "%s is for interactive jobs; add -I or remove it",
                          option_spelling(needs_terminal->id));
    if (options->given[OPT_INTERACTIVE] && options->array.size)
        return errmsg_set(err, STATUS_USAGE,
                          "an interactive job cannot be an array; remove -I or -t");
    return 0;
}

static int check_shape(struct pool *pool, struct options *options, struct errmsg *err)
{
    const struct resources *resources = &options->request.resources;
    struct shape shape;

    /* With no shape of its own the job may yet get one from its queue. */
    if (!resources_have_shape(resources))
        return 0;
    for (int id = 0; id < RES_COUNT; id++)
        if (resources->item[id].text && resource_is(id, RESOURCE_SHAPE))
            options->fault_line = resources->item[id].origin.line;
    return shape_from_resources(pool, resources, &shape, err);
}

int options_read(struct pool *pool, const struct written_options *directives,
                 const struct written_options *command, time_t now, struct options *options,
                 struct errmsg *err)
{
    struct origin fault;

    *options = (struct options){.umask = DEFAULT_UMASK};
    if (collect(pool, directives, now, options, err) < 0)
        return -1;
    if (collect(pool, command, now, options, err) < 0)
        return -1;
    if (resource_list_check(pool, &options->request.resources, &fault, err) < 0) {
        options->fault_line = fault.line;
        return -1;
    }
    if (read_last_uses(pool, now, options, err) < 0)
        return -1;
    if (check_interactive(options, err) < 0 || check_shape(pool, options, err) < 0)
        return -1;
    options->fault_line = 0;
    return 0;
}

const char *options_text(const struct options *options, enum option_id id)
{
    return options->given[id] ? options->given[id]->value : NULL;
}

const struct written_option *options_with_flag(const struct options *options, unsigned flags)
{
    for (int id = 0; id < OPT_COUNT; id++)
        if (options->given[id] && option_is(id, flags))
            return options->given[id];
    return NULL;
}
