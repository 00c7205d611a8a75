#include "lib/oldsite/causes.h"

#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

#define WORD_BREAKS " ,;()'\"="

enum { EXAMPLE_MAX_TEXT = 200 };

/* A message reads "subject: cause; fix". */
static size_t cause_length(const char *message)
{
    const char *fix = strrchr(message, ';');

    return fix ? (size_t)(fix - message) : strlen(message);
}

static bool is_word(const char *word, size_t length, const char *text)
{
    return text && strncmp(word, text, length) == 0 && text[length] == '\0';
}

/* The cause, with '#' for each word that differs from job to job. It is no longer than that. */
static void make_key(const char *message, const struct logged_job *job, char *key)
{
    const char *end = message + cause_length(message);

    for (const char *at = message; at < end;) {
        size_t length = strcspn(at, WORD_BREAKS);
        bool is_amount = *at >= '0' && *at <= '9';

        if (length == 0)
            *key++ = *at++;
        else if (is_amount || is_word(at, length, job->user) || is_word(at, length, job->name))
            *key++ = '#';
        else
            key = mempcpy(key, at, length);
        at += length;
    }
    *key = '\0';
}

/* The position of a key among the causes, which are in the order of their keys. */
static size_t find_place(const struct causes *causes, const char *key)
{
    size_t low = 0, high = causes->count;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (strcmp(causes->item[middle]->key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *safe_copy(struct pool *pool, const char *text)
{
    char *copy = pool_strndup(pool, text, strnlen(text, EXAMPLE_MAX_TEXT));

    return copy ? text_make_safe(copy) : NULL;
}

/* As -l takes them, without the totals that only the server writes. */
static const char *list_resources(struct pool *pool, const struct logged_job *job)
{
    struct builder list = {0};
    char *text;

    for (size_t i = 0; i < job->resource_count; i++) {
        const struct logged_resource *resource = &job->resources[i];

        if (text_equal(resource->name, "nodect") || text_equal(resource->name, "neednodes"))
            continue;
        builder_printf(&list, "%s%.40s=%.*s", list.length ? "," : "", resource->name,
                       EXAMPLE_MAX_TEXT, resource->value);
    }
    text = builder_finish(&list, pool);
    return text ? text_make_safe(text) : NULL;
}

static struct cause *create(struct pool *pool, const char *key, const char *message,
                            const struct logged_job *job, const char *file)
{
    struct cause *cause = pool_array(pool, 1, sizeof *cause);
    char *copy = pool_strdup(pool, message);
    size_t length = cause_length(message);

    if (!cause || !copy)
        return NULL;
    *cause = (struct cause){
        .key = pool_strdup(pool, key),
        .why = copy,
        .fix = copy[length] ? text_trim(copy + length + 1) : NULL,
        .id = safe_copy(pool, job->id),
        .user = safe_copy(pool, job->user),
        .queue = safe_copy(pool, job->queue),
        .resources = list_resources(pool, job),
        .file = safe_copy(pool, file),
    };
    copy[length] = '\0';
    if (!cause->key || !cause->id || !cause->user || !cause->queue || !cause->resources ||
        !cause->file)
        return NULL;
    return cause;
}

static int add_user(struct pool *pool, struct cause *cause, const char *user)
{
    if (words_has(&cause->users, user))
        return 0;
    if (cause->users.count < CAUSE_MAX_USERS)
        return words_add(&cause->users, pool, safe_copy(pool, user));
    cause->has_more_users = true;
    return 0;
}

int causes_add(struct causes *causes, const struct errmsg *refusal, const struct logged_job *job,
               const char *file, uint64_t line)
{
    char key[sizeof refusal->text];
    size_t place;

    make_key(refusal->text, job, key);
    place = find_place(causes, key);
    if (place == causes->count || strcmp(causes->item[place]->key, key) != 0) {
        struct cause *cause;

        if (causes->count == CAUSES_MAX) {
            causes->other_jobs++;
            return 0;
        }
        cause = create(causes->pool, key, refusal->text, job, file);
        if (!cause)
            return -1;
        cause->line = line;
        memmove(&causes->item[place + 1], &causes->item[place],
                (causes->count - place) * sizeof(struct cause *));
        causes->item[place] = cause;
        causes->count++;
    }
    causes->item[place]->jobs++;
    return add_user(causes->pool, causes->item[place], job->user);
}

static int commonest_first(const void *left, const void *right)
{
    const struct cause *a = *(struct cause *const *)left, *b = *(struct cause *const *)right;

    if (a->jobs != b->jobs)
        return a->jobs > b->jobs ? -1 : 1;
    return strcmp(a->key, b->key);
}

void causes_sort(struct causes *causes)
{
    qsort(causes->item, causes->count, sizeof(struct cause *), commonest_first);
}
