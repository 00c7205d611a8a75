#include "lib/util/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { NEAREST_MAX = 64 };

const char *text_after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);

    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_find_variable(const char *const *entries, size_t count, const char *name)
{
    /* From the end, as a later entry wins. */
    while (count--) {
        const char *rest = entries[count] ? text_after(entries[count], name) : NULL;

        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_only(const char *text, const char *set)
{
    return *text && !text[strspn(text, set)];
}

size_t text_count(const char *text, char character)
{
    size_t count = 0;

    for (; *text; text++)
        if (*text == character)
            count++;
    return count;
}

bool text_is_name(const char *text)
{
    return text_only(text, TEXT_LETTERS TEXT_DIGITS "_-.") && strlen(text) <= 255;
}

size_t text_identifier(const char *text)
{
    return isdigit((unsigned char)*text) ? 0 : strspn(text, TEXT_LETTERS TEXT_DIGITS "_");
}

bool text_number(const char *text, uint64_t *number)
{
    if (!text_only(text, TEXT_DIGITS))
        return false;
    *number = strtoull(text, NULL, 10);
    return true;
}

uint64_t text_number_or_zero(const char *text)
{
    uint64_t number;

    return text && text_number(text, &number) ? number : 0;
}

const char *text_skip_mark(const char *text)
{
    const char *rest = text_after(text, "\xef\xbb\xbf");

    return rest ? rest : text;
}

bool text_is_utf16(const char *text)
{
    return text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff");
}

char *text_trim(char *text)
{
    size_t length;

    text += strspn(text, TEXT_BLANKS);
    length = strlen(text);
    while (length && strchr(TEXT_BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

/* The length of the character at text if it is well-formed UTF-8 that XML allows; otherwise 0. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = 2;
    uint32_t code;

    if (*text < 0x80)
        return 1;
    if (*text < 0xc0) /* the middle of a character */
        return 0;
    if (*text >= 0xf0)
        length = 4;
    else if (*text >= 0xe0)
        length = 3;
    code = *text & (0xffU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    /* Longer than it need be, past Unicode, half of a UTF-16 pair, or a non-character. */
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ||
        code == 0xfffe || code == 0xffff)
        return 0;
    return length;
}

char *text_make_safe(char *text)
{
    for (unsigned char *c = (unsigned char *)text; *c;) {
        size_t length = character_length(c);

        /* What is left of a control character of two bytes is then malformed, and goes too. */
        if (length && *c >= ' ' && *c != 0x7f && !(*c == 0xc2 && c[1] <= 0x9f))
            c += length;
        else
            *c++ = '?';
    }
    return text;
}

/* Edits between a and b, ignoring case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    /* cost[i][j] is the distance between the first i bytes of a and the first j of b. */
    unsigned char cost[NEAREST_MAX + 1][NEAREST_MAX + 1];

    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;

            if (i && j) {
                best = cost[i - 1][j - 1];
                if (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]))
                    best++;
                best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1U);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

void nearest_offer(struct nearest *nearest, const char *name)
{
    size_t length = strlen(nearest->word), name_length = strlen(name);
    /* A name must beat the best so far. The first may differ by about a quarter of the word. */
    size_t limit = nearest->hint[0] ? nearest->distance : MIN(length / 4 + 2, 4);
    size_t distance;

    if (MAX(length, name_length) > NEAREST_MAX ||
        MAX(length, name_length) - MIN(length, name_length) >= limit)
        return;
    distance = edit_distance(nearest->word, length, name, name_length);
    if (distance < limit) {
        nearest->distance = distance;
        snprintf(nearest->hint, sizeof nearest->hint, " (did you mean %s?)", name);
    }
}
