#include "commands/jobs/wrap.h"

#include <stdbool.h>
#include <string.h>

enum { WIDTH = 78, TAB = 8 };

/* Returns the column after the piece. */
static size_t break_piece(FILE *stream, size_t column, const char *piece, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        /* The later bytes of a character in UTF-8 take no column, and no break. */
        bool starts_character = (piece[i] & 0xc0) != 0x80;

        if (column >= WIDTH && starts_character) {
            fputs("\n\t", stream);
            column = TAB;
        }
        putc(piece[i], stream);
        if (starts_character)
            column++;
    }
    return column;
}

void wrap_value(FILE *stream, size_t column, const char *value)
{
    for (const char *piece = value;; piece++) {
        size_t length = strcspn(piece, ",");

        if (piece > value && column + length >= WIDTH - 1) {
            fputs("\n\t", stream);
            column = TAB + 1;
        }
        column = break_piece(stream, column, piece, length);
        piece += length;
        if (!*piece)
            return;
        putc(',', stream);
        column++;
    }
}
