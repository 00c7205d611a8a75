#include "lib/options/script.h"

#include "lib/util/text.h"

#include <string.h>

/* Where there is no LF, the file is from an old Mac
 * and each CR ends a line. Otherwise CRs at the end of a line go, and any other is data. */
void script_clean_lines(char *text)
{
    const char *in = text_skip_mark(text);
    char *out = text;
    bool has_lf = strchr(in, '\n') != NULL;

    while (*in) {
        size_t returns = strspn(in, "\r");
        bool end_line = in[returns] == '\n' || !in[returns];

        if (!returns) {
            *out++ = *in++;
            continue;
        }
        if (!has_lf || !end_line) {
            memset(out, has_lf ? '\r' : '\n', returns);
            out += returns;
        }
        in += returns;
    }
    *out = '\0';
}

int script_clean(char *text, size_t length, struct errmsg *err)
{
    if (length > SCRIPT_MAX_SIZE)
        return errmsg_set(err, STATUS_FAILED,
                          "the script is over the limit of %d bytes; keep its data in another file",
                          SCRIPT_MAX_SIZE);
    text[length] = '\0';
    if (text_is_utf16(text))
        return errmsg_set(err, STATUS_FAILED, "the script is saved as UTF-16; save it as UTF-8");
    if (strlen(text) != length)
        return errmsg_set(err, STATUS_FAILED,
                          "this is not a script, as it holds a NUL byte; submit a text file, which "
                          "may run a program");
    script_clean_lines(text);
    if (!text[strspn(text, TEXT_BLANKS "\n")])
        return errmsg_set(
            err, STATUS_FAILED,
            "the script is empty; name a file that holds the job's commands, or pipe them in");
    return 0;
}

static bool is_directive(const char *line, const char *prefix)
{
    size_t length = strlen(prefix);

    return strncasecmp(line, prefix, length) == 0 &&
           (strchr(TEXT_BLANKS "-\n", line[length]) ||
            text_after(line + length, TEXT_NO_BREAK_SPACE));
}

void script_next_line(struct script_cursor *cursor)
{
    cursor->at = strchrnul(cursor->at, '\n');
    if (*cursor->at)
        cursor->at++;
    cursor->line++;
}

bool script_next_directive(struct script_cursor *cursor, const char *prefix, bool whole_script)
{
    while (*cursor->at) {
        const char *line = cursor->at + strspn(cursor->at, TEXT_BLANKS);

        if (is_directive(line, prefix)) {
            cursor->at = line + strlen(prefix);
            return true;
        }
        /* Torque takes a line that starts with ':' for a comment too. */
        if (!strchr("#:\n", *line))
            cursor->past_header = true;
        if (cursor->past_header && !whole_script)
            break;
        script_next_line(cursor);
    }
    return false;
}
