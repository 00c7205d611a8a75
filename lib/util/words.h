/* words.h: a growing list of borrowed strings, ending in NULL like argv. */
#ifndef NODESPEC_WORDS_H
#define NODESPEC_WORDS_H

#include "lib/util/pool.h"

/* Starts as {0}. A copy of the struct may grow apart from the original once its capacity is 0. */
struct words {
    const char **item;
    size_t count, capacity;
};

/* Returns -1 if memory runs out or word is NULL, so a failed pool_printf() can be passed in. */
int words_add(struct words *words, struct pool *pool, const char *word);

/* The position of a word, or count if it is not there. */
size_t words_find(const struct words *words, const char *word);
bool words_has(const struct words *words, const char *word);

/* The words with a separator between them, or NULL if memory runs out. */
char *words_join(const struct words *words, struct pool *pool, const char *separator);

#endif
