#include "lib/oldsite/job_log.h"

#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { READ_SIZE = 64 << 10 };

/* Reads on after the unused bytes, which move to the buffer's start. */
static int read_more(struct job_log *log, struct errmsg *err)
{
    size_t got;

    memmove(log->buffer, log->buffer + log->start, log->end - log->start);
    log->end -= log->start;
    log->start = 0;
    got = fread(log->buffer + log->end, 1, READ_SIZE, log->stream);
    if (ferror(log->stream))
        return errmsg_set(err, STATUS_FAILED, "cannot be read: %s", strerror(errno));
    log->at_end = got < READ_SIZE;
    log->end += got;
    log->buffer[log->end] = '\0';
    return 0;
}

/* Old logs are often compressed. Read as text, they would be nothing but damaged lines. */
static int check_plain_text(const char *start, struct errmsg *err)
{
    static const struct {
        const char *mark, *reader;
    } formats[] = {{"\x1f\x8b", "zcat"},
                   {"BZh", "bzcat"},
                   {"\xfd"
                    "7zXZ",
                    "xzcat"},
                   {"\x28\xb5\x2f\xfd", "zstdcat"}};

    for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
        if (text_after(start, formats[i].mark))
            return errmsg_set(err, STATUS_FAILED,
                              "is compressed; unpack it, or pipe it from %s and name - as the file",
                              formats[i].reader);
    if (text_is_utf16(start))
        return errmsg_set(err, STATUS_FAILED, "is in UTF-16; save it as UTF-8");
    return 0;
}

static int begin(struct job_log *log, struct errmsg *err)
{
    /* Only the pages that the longest line reaches are ever touched. */
    log->buffer = malloc(JOB_LOG_MAX_LINE + READ_SIZE + 1);
    if (!log->buffer)
        return errmsg_nomem(err);
    if (read_more(log, err) < 0)
        return -1;
    return check_plain_text(log->buffer, err);
}

/* The position of the first CR or LF from a position on, or the end of what has been read. */
static size_t find_line_end(const struct job_log *log, size_t at)
{
    for (;;) {
        at += strcspn(log->buffer + at, "\r\n");
        if (at == log->end || log->buffer[at] != '\0')
            return at;
        at++;
    }
}

struct line {
    char *text; /* NULL after the last line */
    size_t length;
    bool is_too_long; /* then text is only its end */
};

static int read_line(struct job_log *log, struct line *line, struct errmsg *err)
{
    size_t stop = find_line_end(log, log->start);

    *line = (struct line){0};
    /* One byte past the line's end must be in as well, to tell CR from CR LF. */
    while (stop + 1 >= log->end && !log->at_end) {
        size_t searched;

        if (stop - log->start >= JOB_LOG_MAX_LINE) {
            line->is_too_long = true;
            log->start = stop;
        }
        searched = stop - log->start;
        if (read_more(log, err) < 0)
            return -1;
        stop = find_line_end(log, searched);
    }
    if (log->start == log->end && !line->is_too_long)
        return 0;
    line->text = log->buffer + log->start;
    line->length = stop - log->start;
    if (line->length >= JOB_LOG_MAX_LINE)
        line->is_too_long = true;
    log->start = MIN(stop + (text_after(log->buffer + stop, "\r\n") ? 2 : 1), log->end);
    log->buffer[stop] = '\0';
    return 0;
}

static enum job_log_line damaged(const char *how, struct errmsg *err)
{
    errmsg_format(err, STATUS_FAILED, "%s", how);
    return JOB_LOG_DAMAGED;
}

/* When a server dies in the middle of a line, its next record follows on that same line. */
static bool holds_another_record(const char *fields)
{
    for (const char *at = strchr(fields, ';'); at; at = strchr(at + 1, ';')) {
        bool follows_time = at - fields >= 6 && at[-3] == ':' && at[-6] == ':';

        if (follows_time && at[1] && at[2] == ';')
            return true;
    }
    return false;
}

/* Cuts off the next NAME=VALUE. A word with no '=' belongs to the value before it. */
static char *next_field(char **rest)
{
    char *field = *rest + strspn(*rest, TEXT_BLANKS);
    char *end = field + strcspn(field, TEXT_BLANKS);

    if (!*field)
        return NULL;
    while (*end) {
        char *word = end + strspn(end, TEXT_BLANKS);
        size_t length = strcspn(word, TEXT_BLANKS "=");

        if (word[length] == '=')
            break;
        end = word + length;
    }
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

/* PBS Pro quotes some values. */
static const char *unquote(char *value)
{
    size_t length = strlen(value);

    if (length < 2 || value[0] != '"' || value[length - 1] != '"')
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* The fields that a job keeps, and those that show whether its line is whole. */
struct fields {
    struct logged_job *job;
    const char *created, *ended;
};

static const char **place_of(struct fields *fields, const char *name)
{
    struct logged_job *job = fields->job;
    const struct {
        const char *name, **place;
    } places[] = {
        {"user", &job->user},
        {"group", &job->group},
        {"account", &job->account},
        {"jobname", &job->name},
        {"queue", &job->queue},
        {"Resource_Request_2.0", &job->task_request},
        {"ctime", &fields->created},
        {"end", &fields->ended},
        {"Exit_status", &fields->ended},
    };

    for (size_t i = 0; i < ARRAY_SIZE(places); i++)
        if (strcasecmp(name, places[i].name) == 0)
            return places[i].place;
    return NULL;
}

static enum job_log_line read_fields(char *rest, struct logged_job *job, struct errmsg *err)
{
    static const char prefix[] = "Resource_List.";
    struct fields fields = {.job = job};

    for (char *field = next_field(&rest); field; field = next_field(&rest)) {
        const char *name = strsep(&field, "="), *value, **place;

        if (!field)
            return damaged("it has a field with no '='", err);
        value = unquote(field);
        if (strncasecmp(name, prefix, strlen(prefix)) == 0) {
            if (job->resource_count == JOB_LOG_MAX_RESOURCES)
                return damaged("it is over the limit of 64 resources", err);
            job->resources[job->resource_count++] =
                (struct logged_resource){name + strlen(prefix), value};
            continue;
        }
        place = place_of(&fields, name);
        if (place && !*place && *value)
            *place = value;
    }
    if (!job->user || !job->queue)
        return damaged("it names no user or no queue", err);
    /* Torque writes the end after the resources, so some of those may be lost. */
    if (job->has_ended && fields.created && !fields.ended)
        return damaged("it is cut short", err);
    return JOB_LOG_JOB;
}

static enum job_log_line read_record(char *rest, struct logged_job *job, struct errmsg *err)
{
    const char *date = strsep(&rest, ";");
    const char *kind = strsep(&rest, ";");
    const char *id = strsep(&rest, ";");

    if (!id || !text_only(date, TEXT_DIGITS "/-:. ") || strlen(kind) != 1 || !*id)
        return damaged("it does not read DATE;KIND;ID;FIELDS", err);
    if (rest && holds_another_record(rest))
        return damaged("it holds pieces of two records", err);
    if (!strchr("SEse", *kind))
        return JOB_LOG_OTHER;
    /* An array's elements have their own records. */
    if (strstr(id, "[]"))
        return JOB_LOG_OTHER;
    if (!rest)
        return damaged("it is cut short", err);
    *job = (struct logged_job){
        .id = id, .has_ended = *kind == 'E' || *kind == 'e', .is_array_element = strchr(id, '[')};
    return read_fields(rest, job, err);
}

enum job_log_line job_log_next(struct job_log *log, struct logged_job *job, struct errmsg *err)
{
    struct line line;
    char *text;

    if (!log->buffer && begin(log, err) < 0)
        return JOB_LOG_FAILED;
    if (read_line(log, &line, err) < 0)
        return JOB_LOG_FAILED;
    if (!line.text)
        return JOB_LOG_END;
    log->line++;
    if (line.is_too_long)
        return damaged("it is over the limit of 4 MB", err);
    if (strlen(line.text) != line.length)
        return damaged("it holds NUL bytes", err);
    /* Files that were joined can have a byte order mark on any line. */
    text = text_trim(line.text + (text_skip_mark(line.text) - line.text));
    if (*text == '\0' || *text == '#')
        return JOB_LOG_OTHER;
    return read_record(text, job, err);
}

void job_log_release(struct job_log *log)
{
    free(log->buffer);
    log->buffer = NULL;
}

const char *logged_job_resource(const struct logged_job *job, const char *name)
{
    for (size_t i = 0; i < job->resource_count; i++)
        if (strcasecmp(job->resources[i].name, name) == 0)
            return job->resources[i].value;
    return NULL;
}
