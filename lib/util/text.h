/* text.h: small questions about strings. Nothing here allocates. */
#ifndef NODESPEC_TEXT_H
#define NODESPEC_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define TEXT_BLANKS " \t"
#define TEXT_NO_BREAK_SPACE "\xc2\xa0" /* comes with text copied from a web page */
#define TEXT_DIGITS "0123456789"
#define TEXT_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* What follows prefix in text, or NULL if text starts otherwise. */
const char *text_after(const char *text, const char *prefix);
/* The value of a variable in a list of NAME=value entries, or NULL. */
const char *text_find_variable(const char *const *entries, size_t count, const char *name);
/* Whether two strings are equal; NULL equals only NULL. */
bool text_equal(const char *a, const char *b);
/* Whether text is not empty and holds only characters of set. */
bool text_only(const char *text, const char *set);
/* How often a character occurs in text. */
size_t text_count(const char *text, char character);
/* Whether text can name a host, property or queue: 1 to 255 letters, digits, '_', '-' and '.'.
 * Such a name holds none of the operators of Slurm's feature expressions and host lists. */
bool text_is_name(const char *text);
/* The length of the variable name at the start of text; 0 if there is none. */
size_t text_identifier(const char *text);
/* Reads text made of decimal digits alone. A number past UINT64_MAX reads as UINT64_MAX. */
bool text_number(const char *text, uint64_t *number);

/* The same, but 0 for any other text, and for NULL. */
uint64_t text_number_or_zero(const char *text);

/* What follows a UTF-8 byte order mark; all of text if it has none. */
const char *text_skip_mark(const char *text);
/* Whether text starts with a UTF-16 byte order mark. */
bool text_is_utf16(const char *text);

/* These change text in place. */
char *text_trim(char *text);
/* For a terminal, a log, XML or JSON: control characters, and bytes that are not UTF-8, become '?'.
 */
char *text_make_safe(char *text);

/* Finds the name that a misspelt word was meant to be. Starts as {.word = word}. */
struct nearest {
    const char *word;
    size_t distance;
    char hint[128]; /* " (did you mean NAME?)", or empty while no name is close */
};

void nearest_offer(struct nearest *nearest, const char *name);

#endif
