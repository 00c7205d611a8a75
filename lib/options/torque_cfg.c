#include "lib/options/torque_cfg.h"

#include "lib/options/script.h"
#include "lib/request/list.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <errno.h>
#include <string.h>

/* As in Torque, '=' may stand between a key and its value. */
#define SEPARATORS TEXT_BLANKS "="

/* Stores a value. Returns NULL, or what the value should have been. */
typedef const char *key_fn(struct torque_cfg *cfg, const char *value);

static const char *read_seconds(const char *value, unsigned *seconds)
{
    uint64_t number;

    if (!text_number(value, &number) || number > TORQUE_CFG_MAX_SECONDS)
        return "a number of seconds, up to a day";
    *seconds = (unsigned)number;
    return NULL;
}

static const char *read_false(const char *value, bool *is_false)
{
    *is_false = strcasecmp(value, "false") == 0;
    return *is_false || strcasecmp(value, "true") == 0 ? NULL : "true or false";
}

static const char *read_host_name(const char *value, const char **name)
{
    if (!text_is_name(value))
        return "letters, digits, '_', '-' and '.'";
    *name = value;
    return NULL;
}

static const char *read_filter(struct torque_cfg *cfg, const char *value)
{
    if (*value != '/' || strpbrk(value, TEXT_BLANKS))
        return "a program's full path, with no arguments or quotes";
    cfg->filter = value;
    return NULL;
}

static const char *read_host(struct torque_cfg *cfg, const char *value)
{
    return read_host_name(value, &cfg->host);
}

static const char *read_suffix(struct torque_cfg *cfg, const char *value)
{
    return read_host_name(value, &cfg->host_suffix);
}

static const char *read_sleep(struct torque_cfg *cfg, const char *value)
{
    return read_seconds(value, &cfg->sleep_seconds);
}

/* To Torque a negative time has no end. */
static const char *read_retry(struct torque_cfg *cfg, const char *value)
{
    if (*value != '-' || !text_only(value + 1, TEXT_DIGITS))
        return read_seconds(value, &cfg->retry_seconds);
    cfg->retry_seconds = TORQUE_CFG_MAX_SECONDS;
    return NULL;
}

static const char *read_validate_path(struct torque_cfg *cfg, const char *value)
{
    return read_false(value, &cfg->trusts_paths);
}

static const char *read_rerunnable(struct torque_cfg *cfg, const char *value)
{
    return read_false(value, &cfg->never_reruns);
}

static const struct {
    const char *name;
    key_fn *read;
    const char *why_not; /* for a key with no reader */
} keys[] = {
    {"SUBMITFILTER", read_filter, NULL},
    {"QSUBHOST", read_host, NULL},
    {"HOST_NAME_SUFFIX", read_suffix, NULL},
    {"QSUBSLEEP", read_sleep, NULL},
    {"CLIENTRETRY", read_retry, NULL},
    {"VALIDATEPATH", read_validate_path, NULL},
    {"RERUNNABLEBYDEFAULT", read_rerunnable, NULL},
    {"SERVERHOST", NULL, "SlurmctldHost in slurm.conf names the controller"},
    {"DEFAULTCKPT", NULL, "Slurm takes no checkpoints"},
    {"FAULT_TOLERANT_BY_DEFAULT", NULL,
     "Torque " TORQUE_VERSION " does not apply it either; a submit filter can add #PBS -f"},
    {"INTERACTIVE_PORT_RANGE", NULL, "SrunPortRange in slurm.conf gives those ports"},
    {"QSUBSENDGROUPLIST", NULL, "a job always runs with its submitter's present group"},
    {"QSUBSENDUID", NULL, "Slurm always learns the submitter's uid"},
    {"TRQ_IFNAME", NULL, "Slurm's commands use the host's routes"},
    {"VALIDATEGROUP", NULL, "Slurm always checks the submitter's group"},
    {"XAUTHPATH", NULL, "Slurm forwards X11 itself"},
};

struct reader {
    struct pool *pool;
    struct torque_cfg *cfg;
    unsigned given_on[ARRAY_SIZE(keys)]; /* the line of each key; 0 before it is seen */
};

/* Sets the line's use, and returns why it is not in force. NULL for any other means no memory. */
static const char *judge(struct reader *reader, struct torque_cfg_line *line)
{
    struct nearest nearest = {.word = line->key};
    const char *wanted;
    size_t key = 0;

    for (; key < ARRAY_SIZE(keys) && strcasecmp(line->key, keys[key].name) != 0; key++)
        nearest_offer(&nearest, keys[key].name);
    if (key == ARRAY_SIZE(keys)) {
        line->use = CFG_UNKNOWN;
        return pool_printf(reader->pool, "unknown key%s; correct or remove it", nearest.hint);
    }
    line->use = CFG_NO_EFFECT;
    if (!keys[key].read)
        return keys[key].why_not;
    if (reader->given_on[key])
        return pool_printf(reader->pool, "line %u gives it too, and as in Torque the first holds",
                           reader->given_on[key]);
    reader->given_on[key] = line->number;
    wanted = keys[key].read(reader->cfg, line->value);
    if (!wanted) {
        line->use = CFG_IN_FORCE;
        return NULL;
    }
    line->use = CFG_WRONG;
    return pool_printf(reader->pool, "'%.80s' is not a value for it; give %s", line->value, wanted);
}

static int read_line(struct reader *reader, char *text, unsigned number, struct errmsg *err)
{
    char *value = list_next(&text, "#");
    struct torque_cfg_line *line;

    if (!*value)
        return 0;
    line = &reader->cfg->lines[reader->cfg->line_count++];
    line->number = number;
    line->key = strsep(&value, SEPARATORS);
    line->value = value ? value + strspn(value, SEPARATORS) : "";
    line->why = judge(reader, line);
    return line->use == CFG_IN_FORCE || line->why ? 0 : errmsg_nomem(err);
}

int torque_cfg_parse(struct pool *pool, const char *text, size_t length, struct torque_cfg *cfg,
                     struct errmsg *err)
{
    struct reader reader = {.pool = pool, .cfg = cfg};
    char *rest;

    *cfg = (struct torque_cfg){0};
    if (length > TORQUE_CFG_MAX_SIZE)
        return errmsg_set(err, STATUS_FAILED, "the file is over the limit of %d bytes; shorten it",
                          TORQUE_CFG_MAX_SIZE);
    rest = pool_strndup(pool, text, length);
    if (!rest)
        return errmsg_nomem(err);
    if (text_is_utf16(rest) || strlen(rest) != length)
        return errmsg_set(err, STATUS_FAILED, "the file is UTF-16, or not text; save it as UTF-8");
    script_clean_lines(rest);
    cfg->lines = pool_array(pool, text_count(rest, '\n') + 1, sizeof *cfg->lines);
    if (!cfg->lines)
        return errmsg_nomem(err);
    for (unsigned number = 1; rest; number++)
        if (read_line(&reader, strsep(&rest, "\n"), number, err) < 0)
            return -1;
    return 0;
}

static int cannot_read(struct errmsg *err)
{
    return errmsg_set(err, STATUS_FAILED, "cannot read it: %s; make it a file that all may read",
                      strerror(errno));
}

int torque_cfg_load(struct pool *pool, const char *path, struct torque_cfg *cfg, struct errmsg *err)
{
    FILE *stream = fopen(path, "re");
    struct builder content = {0};
    int result;

    *cfg = (struct torque_cfg){0};
    if (!stream)
        return errno == ENOENT ? 0 : cannot_read(err);
    builder_read(&content, stream, TORQUE_CFG_MAX_SIZE);
    if (ferror(stream) || content.failed)
        result = cannot_read(err);
    else
        result = torque_cfg_parse(pool, content.text, content.length, cfg, err);
    builder_discard(&content);
    fclose(stream);
    return result;
}
