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

int jobid_parse(const char *text, struct jobid *id, struct errmsg *err)
{
    const char *at = text;
    bool good;

    *id = (struct jobid){0};
    good = read_number(&at, &id->number);
    if (good && *at == '[') {
        id->form = *++at == ']' ? JOBID_ARRAY : JOBID_ELEMENT;
        good = (id->form == JOBID_ARRAY || read_number(&at, &id->index)) && *at++ == ']';
    }
    if (good &&
        (!*at || (strchr(".@", *at) && text_only(at + 1, TEXT_LETTERS TEXT_DIGITS "_-.@:"))))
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
