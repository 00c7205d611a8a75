#include "lib/options/values.h"

#include "lib/options/mail.h"
#include "lib/options/resource_list.h"
#include "lib/options/split.h"
#include "lib/options/variables.h"
#include "lib/request/list.h"
#include "lib/request/staging.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

struct reader {
    struct pool *pool;
    struct options *options;
    struct errmsg *err;
    struct origin origin;
    time_t now;
};

typedef int reader_fn(struct reader *reader, const char *value);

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

static bool is_one_of(const char *value, const char *letters)
{
    return strlen(value) == 1 && strchr(letters, *value);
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
    if (!text_only(value, TEXT_DIGITS))
        return bad_value(reader, value, "give a number of seconds");
    return 0;
}

static int read_checkpoint(struct reader *reader, const char *value)
{
    /* Torque's older letters: never, at a shutdown of the server, and unspecified. */
    bool takes_none = strcasecmp(value, "none") == 0 || is_one_of(value, "nsu");

    if (!takes_none)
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
    if (reader->options->mail_events < 0)
        return -1;
    return record(reader, ATTR_MAIL_POINTS, value);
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
                         reader->origin, reader->err);
}

static int read_name(struct reader *reader, const char *value)
{
    reader->options->request.name = *value ? value : "none";
    return request_check_name(value, reader->err);
}

static int read_priority(struct reader *reader, const char *value)
{
    if (request_parse_priority(value, &reader->options->nice, reader->err) < 0)
        return -1;
    return record(reader, ATTR_PRIORITY, value);
}

/* A project is the account of a job that names none. */
static int read_project(struct reader *reader, const char *value)
{
    struct request *request = &reader->options->request;

    if (!*value)
        return bad_value(reader, value, "give a project");
    if (!request->account)
        request->account = value;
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
    if (!is_one_of(value, "ynYN"))
        return bad_value(reader, value, "give y or n");
    reader->options->rerun = is_one_of(value, "yY") ? CHOICE_YES : CHOICE_NO;
    return 0;
}

static int read_shells(struct reader *reader, const char *value)
{
    char *rest = pool_strdup(reader->pool, value), *shell;

    if (!rest)
        return errmsg_nomem(reader->err);
    while ((shell = list_next(&rest, ","))) {
        if (*shell != '/')
            return bad_value(reader, shell, "give the shell's full path, like /bin/bash");
        if (words_add(&reader->options->shells, reader->pool, shell) < 0)
            return errmsg_nomem(reader->err);
    }
    return 0;
}

static int read_array(struct reader *reader, const char *value)
{
    struct options *options = reader->options;
    bool pro = options->given[OPT_PRO_ARRAY] != NULL;

    if (pro && options->given[OPT_ARRAY])
        return errmsg_set(reader->err, STATUS_USAGE, "-t and -J both make an array; keep one");
    if (!*value)
        return 0;
    if (array_parse(reader->pool, value, pro, &options->array, reader->err) < 0)
        return -1;
    options->request.array_size = options->array.size;
    if (pro)
        options->request.attributes.text[ATTR_PRO_ARRAY] = value;
    return record(reader, ATTR_ARRAY_REQUEST, value);
}

static int read_variables(struct reader *reader, const char *value)
{
    return variables_parse(reader->pool, value, &reader->options->variables, reader->err);
}

static int read_resources(struct reader *reader, const char *value)
{
    return resource_list_read(reader->pool, value, reader->origin,
                              &reader->options->request.resources, reader->err);
}

static int read_extensions(struct reader *reader, const char *value)
{
    return resource_list_read_moab(reader->pool, value, reader->origin,
                                   &reader->options->request.resources, reader->err);
}

static int read_block(struct reader *reader, const char *value)
{
    reader->options->blocks = strcasecmp(value, "true") == 0;
    if (!reader->options->blocks && strcasecmp(value, "false") != 0)
        return errmsg_set(reader->err, STATUS_USAGE, "block: '%.80s' is not true or false", value);
    return 0;
}

static int read_depend(struct reader *reader, const char *value)
{
    struct depend *depend = &reader->options->depend;

    if (depend_parse(reader->pool, value, depend, reader->err) < 0)
        return -1;
    return depend->watched ? record(reader, ATTR_DEPEND, depend->watched) : 0;
}

static int read_group(struct reader *reader, const char *value)
{
    if (!text_is_name(value) || *value == '-')
        return errmsg_set(reader->err, STATUS_USAGE,
                          "group_list: '%.80s' is not one group; name one of yours", value);
    return record(reader, ATTR_GROUP_LIST, value);
}

static int read_staged_files(struct reader *reader, enum attribute_id id, const char *value)
{
    const char *earlier = reader->options->request.attributes.text[id];
    struct staged_files files;

    if (staging_parse(reader->pool, value, &files, reader->err) < 0)
        return errmsg_prefix(reader->err, "%s", attribute_name(id));
    if (earlier)
        value = pool_printf(reader->pool, "%s,%s", earlier, value);
    if (!value)
        return errmsg_nomem(reader->err);
    return record(reader, id, value);
}

static int read_stagein(struct reader *reader, const char *value)
{
    return read_staged_files(reader, ATTR_STAGEIN, value);
}

static int read_stageout(struct reader *reader, const char *value)
{
    return read_staged_files(reader, ATTR_STAGEOUT, value);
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

static reader_fn *const readers[OPT_COUNT] = {
#define OPTION(id, spelling, value, flags, reader, help) [id] = (reader),
#define REFUSED(id, spelling, why)
#include "lib/options/table.def"
};

static int check_and_read(struct reader *reader, enum option_id id, const char *value)
{
    if (option_refusal(id))
        return errmsg_set(reader->err, STATUS_USAGE, "%s", option_refusal(id));
    if (option_is(id, OPTION_SHORT_FIELD) && strlen(value) > SLURM_FIELD_MAX_TEXT)
        return errmsg_set(reader->err, STATUS_USAGE,
                          "the value is over the limit of %d bytes; shorten it",
                          SLURM_FIELD_MAX_TEXT);
    return readers[id] ? readers[id](reader, value) : 0;
}

int value_read(struct pool *pool, const struct written_option *option, time_t now,
               struct options *options, struct errmsg *err)
{
    struct reader reader = {pool, options, err, option->origin, now};

    if (check_and_read(&reader, option->id, option->value) == 0)
        return 0;
    /* The message of a resource or an attribute starts with its own name. */
    if (option->id == OPT_RESOURCES || option_is_attribute(option->id))
        return -1;
    return errmsg_prefix(err, "%s", option_spelling(option->id));
}
