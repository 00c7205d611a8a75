#include "lib/options/script.h"

#include "lib/util/text.h"

#include <string.h>

int script_clean(char *text, size_t length, struct errmsg *err)
{
    const char *in;
    char *out = text;
    bool has_lf;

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
    in = text_skip_mark(text);
    has_lf = strchr(in, '\n');
    while (*in) {
        size_t returns = strspn(in, "\r");

        if (!returns)
            *out++ = *in++;
        else if (!has_lf || (in[returns] && in[returns] != '\n'))
            out = (char *)memset(out, has_lf ? '\r' : '\n', returns) + returns;
        in += returns;
    }
    *out = '\0';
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

bool script_next_directive(struct script_cursor *cursor, const char *prefix, bool whole_script)
{
    while (*cursor->at) {
        const char *line = cursor->at + strspn(cursor->at, TEXT_BLANKS), *end;

        if (is_directive(line, prefix)) {
            cursor->at = line + strlen(prefix);
            return true;
        }
        cursor->past_header |= !strchr("#:\n", *line);
        if (cursor->past_header && !whole_script)
            break;
        end = strchrnul(line, '\n');
        cursor->at = end + (*end != '\0');
        cursor->line++;
    }
    return false;
}
