#include "lib/request/jobid.h"

#include "lib/util/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Slurm's special values start here. */
#define NUMBER_LIMIT 0xfffffff0ULL

static bool read_number(const char **text, uint32_t *number)
{
    size_t length = strspn(*text, TEXT_DIGITS);
    unsigned long long value = strtoull(*text, NULL, 10);

    *text += length;
    *number = (uint32_t)value;
    return length && value < NUMBER_LIMIT;
}

/* Reads "[]" or "[3]", if the text starts with one. */
static bool read_index(const char **text, struct jobid *id)
{
    if (**text != '[')
        return true;
    ++*text;
    id->form = **text == ']' ? JOBID_ARRAY : JOBID_ELEMENT;
    if (id->form == JOBID_ELEMENT && !read_number(text, &id->index))
        return false;
    if (**text != ']')
        return false;
    ++*text;
    return true;
}

static const char *skip_server(const char *text)
{
    size_t length;

    if (*text != '.' && *text != '@')
        return text;
    length = strspn(text + 1, TEXT_LETTERS TEXT_DIGITS "_-.@:");
    return length ? text + 1 + length : text;
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, TEXT_BLANKS "\r\n");
}

/* Tools pass on all that qsub printed, with its newline. */
int jobid_parse(const char *text, struct jobid *id, struct errmsg *err)
{
    const char *at = skip_space(text);

    *id = (struct jobid){0};
    if (read_number(&at, &id->number) && read_index(&at, id) && !*skip_space(skip_server(at)))
        return 0;
    return errmsg_set(err, STATUS_FAILED,
                      "'%.80s' is not a job id; write it like 12, 12.server, 12[] or 12[3]", text);
}

char *jobid_format(struct jobid id, const char *server, char text[JOBID_TEXT_SIZE])
{
    if (id.form == JOBID_ELEMENT)
        snprintf(text, JOBID_TEXT_SIZE, "%u[%u].%s", id.number, id.index, server);
    else
        snprintf(text, JOBID_TEXT_SIZE, "%u%s.%s", id.number, id.form == JOBID_ARRAY ? "[]" : "",
                 server);
    return text;
}

bool jobid_names_server(const char *text, const char *server)
{
    size_t length = strcspn(text, ".:");

    return strcmp(text, "localhost") == 0 ||
           (length == strcspn(server, ".") && strncasecmp(text, server, length) == 0);
}
