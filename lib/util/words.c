#include "lib/util/words.h"

#include "lib/util/builder.h"

#include <string.h>

int words_add(struct words *words, struct pool *pool, const char *word)
{
    if (!word)
        return -1;
    if (words->count + 2 > words->capacity) {
        size_t capacity = 2 * words->count + 4;
        const char **item = pool_array(pool, capacity, sizeof *item);

        if (!item)
            return -1;
        if (words->count)
            memcpy(item, words->item, words->count * sizeof *item);
        words->item = item;
        words->capacity = capacity;
    }
    words->item[words->count++] = word;
    words->item[words->count] = NULL;
    return 0;
}

size_t words_find(const struct words *words, const char *word)
{
    size_t at = 0;

    while (at < words->count && strcmp(words->item[at], word) != 0)
        at++;
    return at;
}

bool words_has(const struct words *words, const char *word)
{
    return words_find(words, word) < words->count;
}

char *words_join(const struct words *words, struct pool *pool, const char *separator)
{
    struct builder text = {0};

    for (size_t i = 0; i < words->count; i++)
        builder_join(&text, separator, words->item[i]);
    return builder_finish(&text, pool);
}
