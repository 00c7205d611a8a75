#include "lib/options/options.h"

#include "lib/options/mail.h"
#include "lib/options/resource_list.h"
#include "lib/options/split.h"
#include "lib/options/variables.h"
#include "lib/request/list.h"
#include "lib/request/shape.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

enum { W_DEPEND, W_GROUP_LIST, W_UMASK, W_COUNT };

struct reader {
    struct pool *pool;
    struct options *options;
    struct errmsg *err;
    time_t now;
    struct written_option extended[W_COUNT];
};

typedef int option_fn(struct reader *reader, const char *value);

static int bad_value(struct reader *reader, const char *value, const char *fix)
{
    return errmsg_set(reader->err, STATUS_USAGE, "'%.80s' is not a value for it; %s", value, fix);
}

static int record(struct reader *reader, enum attribute_id id, const char *value)
{
    if (strlen(value) > ATTRIBUTE_MAX_TEXT)
        return errmsg_set(reader->err, STATUS_USAGE,
                          "the value is over the limit of %d bytes; shorten it",
                          ATTRIBUTE_MAX_TEXT);
    reader->options->request.attributes.text[id] = value;
    return 0;
}

static int read_begin(struct reader *reader, const char *value)
{
    return date_parse(value, reader->now, &reader->options->begin, reader->err);
}

static int read_account(struct reader *reader, const char *value)
{
    reader->options->request.account = *value ? value : NULL;
    return 0;
}

static int read_patience(struct reader *reader, const char *value)
{
    return text_only(value, TEXT_DIGITS) ? 0 : bad_value(reader, value, "give a number of seconds");
}

static int read_checkpoint(struct reader *reader, const char *value)
{
    if (strcasecmp(value, "none") != 0 && (!text_only(value, "nsu") || value[1]))
        return errmsg_set(
            reader->err, STATUS_USAGE,
            "Slurm takes no checkpoints; give none, and have the program save its own state");
    return record(reader, ATTR_CHECKPOINT, value);
}

static int read_path(struct reader *reader, const char *value)
{
    return *value ? 0 : bad_value(reader, value, "give a path");
}

static int read_fault_tolerant(struct reader *reader, const char *value)
{
    (void)value;
    return record(reader, ATTR_FAULT_TOLERANT, "True");
}

static int read_arguments(struct reader *reader, const char *value)
{
    return split_arguments(reader->pool, value, &reader->options->arguments, reader->err);
}

static int read_interactive(struct reader *reader, const char *value)
{
    (void)value;
    reader->options->request.submitted_by = BY_INTERACTIVE;
    return record(reader, ATTR_INTERACTIVE, "True");
}

static int read_join(struct reader *reader, const char *value)
{
    static const char *const joins[] = {
        [JOIN_NONE] = "n", [JOIN_TO_OUTPUT] = "oe", [JOIN_TO_ERROR] = "eo"};

    for (size_t i = 0; i < ARRAY_SIZE(joins); i++) {
        if (strcasecmp(value, joins[i]) == 0) {
            reader->options->join = (enum join)i;
            return record(reader, ATTR_JOIN_PATH, joins[i]);
        }
    }
    return bad_value(reader, value, "give oe, eo or n");
}

/* PBS Pro's d asks for output to be written straight to its place, as it always is here. */
static int read_keep(struct reader *reader, const char *value)
{
    if (strcasecmp(value, "n") != 0 && (!text_only(value, "oedOED") || strlen(value) > 3))
        return bad_value(reader, value, "give o, e, oe or n");
    reader->options->keep_output = strpbrk(value, "oO") && !strpbrk(value, "dD");
    reader->options->keep_error = strpbrk(value, "eE") && !strpbrk(value, "dD");
    return record(reader, ATTR_KEEP_FILES, value);
}

static int read_mail_points(struct reader *reader, const char *value)
{
    reader->options->mail_events = mail_points_parse(value, reader->err);
    return reader->options->mail_events < 0 ? -1 : record(reader, ATTR_MAIL_POINTS, value);
}

static int read_mail_users(struct reader *reader, const char *value)
{
    return mail_users_check(value, reader->err);
}

static int read_exclusive(struct reader *reader, const char *value)
{
    struct options *options = reader->options;

    (void)value;
    return resources_set(&options->request.resources, reader->pool, RES_NACCESSPOLICY, "singlejob",
                         options->option['n']->origin, reader->err);
}

static int read_name(struct reader *reader, const char *value)
{
    reader->options->request.name = *value ? value : "none";
    return request_check_name(value, reader->err);
}

static int read_priority(struct reader *reader, const char *value)
{
    return request_parse_priority(value, &reader->options->nice, reader->err) < 0
               ? -1
               : record(reader, ATTR_PRIORITY, value);
}

/* A project is the account of a job that names none. */
static int read_project(struct reader *reader, const char *value)
{
    struct request *request = &reader->options->request;

    if (!*value)
        return bad_value(reader, value, "give a project");
    request->account = request->account ? request->account : value;
    return record(reader, ATTR_PROJECT, value);
}

static int read_queue(struct reader *reader, const char *value)
{
    struct request *request = &reader->options->request;
    char *server = pool_strdup(reader->pool, value), *queue;

    if (!server)
        return errmsg_nomem(reader->err);
    queue = list_next(&server, "@");
    if (*queue && !text_is_name(queue))
        return errmsg_set(reader->err, STATUS_UNKNOWN_QUEUE,
                          "'%.80s' is not the name of a queue; qstat -Q lists them", queue);
    request->queue = *queue ? queue : NULL;
    request->server = server && *server ? server : NULL;
    return 0;
}

static int read_rerun(struct reader *reader, const char *value)
{
    return text_only(value, "ynYN") && !value[1] ? 0 : bad_value(reader, value, "give y or n");
}

static int read_shells(struct reader *reader, const char *value)
{
    char *rest = pool_strdup(reader->pool, value), *shell;

    while (rest && (shell = list_next(&rest, ","))) {
        if (*shell != '/')
            return bad_value(reader, shell, "give the shell's full path, like /bin/bash");
        if (words_add(&reader->options->shells, reader->pool, shell) < 0)
            return errmsg_nomem(reader->err);
    }
    return reader->options->shells.count ? 0 : errmsg_nomem(reader->err);
}

static int read_array(struct reader *reader, const char *value)
{
    struct options *options = reader->options;

    if (options->option['t'] && options->option['J'])
        return errmsg_set(reader->err, STATUS_USAGE, "-t and -J both make an array; keep one");
    if (!*value)
        return 0;
    if (array_parse(reader->pool, value, options->option['J'], &options->array, reader->err) < 0)
        return -1;
    options->request.array_size = options->array.size;
    options->request.attributes.text[ATTR_PRO_ARRAY] = options_value(options, 'J');
    return record(reader, ATTR_ARRAY_REQUEST, value);
}

static int read_variables(struct reader *reader, const char *value)
{
    return variables_parse(reader->pool, value, &reader->options->variables, reader->err);
}

/* A letter that is not here needs no reading. */
static const struct {
    char letter;
    option_fn *read;
    const char *refusal;
} letters[] = {
    {'a', read_begin, NULL},
    {'A', read_account, NULL},
    {'b', read_patience, NULL},
    {'c', read_checkpoint, NULL},
    {'d', read_path, NULL},
    {'D', NULL,
     "Slurm cannot change a job's root folder; remove it, or start a container in the script"},
    {'e', read_path, NULL},
    {'f', read_fault_tolerant, NULL},
    {'F', read_arguments, NULL},
    {'i', NULL, "Slurm cannot hold a job until its nodes are idle; remove it, or use -n"},
    {'I', read_interactive, NULL},
    {'j', read_join, NULL},
    {'J', read_array, NULL},
    {'k', read_keep, NULL},
    {'K', NULL,
     "the delay before a job is killed is Slurm's KillWait, the same for all; remove it"},
    {'L', NULL, "requests by task are not supported; write it as -l nodes=N:ppn=P"},
    {'m', read_mail_points, NULL},
    {'M', read_mail_users, NULL},
    {'n', read_exclusive, NULL},
    {'N', read_name, NULL},
    {'o', read_path, NULL},
    {'p', read_priority, NULL},
    {'P', read_project, NULL},
    {'q', read_queue, NULL},
    {'r', read_rerun, NULL},
    {'S', read_shells, NULL},
    {'t', read_array, NULL},
    {'T', NULL, "a job cannot pick a prologue; call that program at the start of the script"},
    {'v', read_variables, NULL},
    {'w', read_path, NULL},
};

static int read_depend(struct reader *reader, const char *value)
{
    return depend_parse(reader->pool, value, &reader->options->depend, reader->err);
}

static int read_group(struct reader *reader, const char *value)
{
    if (!text_is_name(value) || *value == '-')
        return errmsg_set(reader->err, STATUS_USAGE,
                          "group_list: '%.80s' is not one group; name one of yours", value);
    return record(reader, ATTR_GROUP_LIST, value);
}

/* Always octal, as the shell reads it. */
static int read_umask(struct reader *reader, const char *value)
{
    unsigned long mask = strtoul(value, NULL, 8);

    if (!text_only(value, "01234567") || mask > 0777 || strlen(value) > 4)
        return errmsg_set(reader->err, STATUS_USAGE,
                          "umask: '%.80s' is not a mask; write it in octal, like 022", value);
    reader->options->umask = (unsigned)mask;
    return record(reader, ATTR_UMASK, value);
}

static const struct {
    const char *key;
    option_fn *read;
} extended_keys[W_COUNT] = {
    [W_DEPEND] = {"depend", read_depend},
    [W_GROUP_LIST] = {"group_list", read_group},
    [W_UMASK] = {"umask", read_umask},
};

static int keep_extended(struct reader *reader, char *item, struct origin origin)
{
    const char *value = list_value(item);
    struct nearest nearest = {.word = item};

    if (value && strcasecmp(item, "x") == 0)
        return resource_list_read_moab(reader->pool, value, origin,
                                       &reader->options->request.resources, reader->err);
    for (size_t i = 0; value && i < W_COUNT; i++) {
        if (strcasecmp(item, extended_keys[i].key) == 0) {
            reader->extended[i] = (struct written_option){.value = value, .origin = origin};
            return 0;
        }
        nearest_offer(&nearest, extended_keys[i].key);
    }
    return errmsg_set(
        reader->err, STATUS_USAGE,
        "-W: '%.80s' cannot be honoured%s; -W takes depend=, group_list=, umask= and x=%s", item,
        nearest.hint, text_after(item, "stage") ? ", so copy files in the script" : "");
}

/* A comma starts the next item of -W only before "key=", as a dependency has commas of its own. */
static int read_extended(struct reader *reader, const struct written_option *option)
{
    char *item = pool_strdup(reader->pool, option->value);

    if (!item)
        return errmsg_nomem(reader->err);
    for (char *comma = item; (comma = strchr(comma, ','));) {
        const char *next = ++comma;

        next += strspn(next, TEXT_BLANKS);
        if (next[text_identifier(next)] != '=')
            continue;
        comma[-1] = '\0';
        if (keep_extended(reader, text_trim(item), option->origin) < 0)
            return -1;
        item = comma;
    }
    return keep_extended(reader, text_trim(item), option->origin);
}

static int collect(struct reader *reader, const struct written_options *written)
{
    struct options *options = reader->options;

    for (const struct written_option *option = written->first; option; option = option->next) {
        options->fault_line = option->origin.line;
        if (option->letter == 'C' && option->origin.kind == ORIGIN_DIRECTIVE)
            return errmsg_set(reader->err, STATUS_USAGE,
                              "-C has no effect in a directive; give it on the command line");
        if (option->letter == 'l') {
            if (resource_list_read(reader->pool, option->value, option->origin,
                                   &options->request.resources, reader->err) < 0)
                return -1;
        } else if (option->letter == 'W') {
            if (read_extended(reader, option) < 0)
                return -1;
        } else {
            options->option[(unsigned char)option->letter] = option;
        }
    }
    return 0;
}

static int read_values(struct reader *reader)
{
    struct options *options = reader->options;

    for (size_t i = 0; i < ARRAY_SIZE(letters); i++) {
        const struct written_option *option = options->option[(unsigned char)letters[i].letter];

        if (!option)
            continue;
        options->fault_line = option->origin.line;
        if (letters[i].refusal)
            return errmsg_set(reader->err, STATUS_USAGE, "-%c: %s", option->letter,
                              letters[i].refusal);
        if (letters[i].read(reader, option->value) < 0)
            return errmsg_prefix(reader->err, "-%c", option->letter);
    }
    for (size_t i = 0; i < W_COUNT; i++) {
        options->fault_line = reader->extended[i].origin.line;
        if (reader->extended[i].value &&
            extended_keys[i].read(reader, reader->extended[i].value) < 0)
            return -1;
    }
    return 0;
}

static int check_together(struct reader *reader)
{
    struct options *options = reader->options;
    const struct resource *item = options->request.resources.item;
    struct shape shape;

    for (const char *letter = "xX"; *letter && !options->option['I']; letter++) {
        if (options->option[(unsigned char)*letter]) {
            options->fault_line = options->option[(unsigned char)*letter]->origin.line;
            return errmsg_set(reader->err, STATUS_USAGE,
                              "-%c is for interactive jobs; add -I or remove it", *letter);
        }
    }
    if (options->option['I'] && options->array.size)
        return errmsg_set(reader->err, STATUS_USAGE,
                          "an interactive job cannot be an array; remove -I or -t");
    for (int id = 0; id < RES_COUNT; id++)
        if (item[id].text && resource_is(id, RESOURCE_SHAPE))
            options->fault_line = item[id].origin.line;
    /* With no shape of its own the job may yet get one from its queue. */
    return resources_have_shape(&options->request.resources)
               ? shape_from_resources(reader->pool, &options->request.resources, &shape,
                                      reader->err)
               : 0;
}

int options_read(struct pool *pool, const struct written_options *directives,
                 const struct written_options *command, time_t now, struct options *options,
                 struct errmsg *err)
{
    struct reader reader = {.pool = pool, .options = options, .err = err, .now = now};
    struct origin fault;

    *options = (struct options){.umask = DEFAULT_UMASK};
    if (collect(&reader, directives) < 0 || collect(&reader, command) < 0)
        return -1;
    if (resource_list_check(pool, &options->request.resources, &fault, err) < 0) {
        options->fault_line = fault.line;
        return -1;
    }
    if (read_values(&reader) < 0 || check_together(&reader) < 0)
        return -1;
    options->fault_line = 0;
    return 0;
}

const char *options_value(const struct options *options, char letter)
{
    const struct written_option *option = options->option[(unsigned char)letter];

    return option ? option->value : NULL;
}
