#include "lib/util/json.h"

#include <string.h>

enum { JSON_MAX_DEPTH = 8 };

static json_object *parse(const char *text, size_t limit, int flags, struct errmsg *err)
{
    size_t length = strnlen(text, limit + 1);
    json_tokener *tokener;
    json_object *root;

    if (length > limit) {
        errmsg_set(err, STATUS_FAILED, "longer than the limit of %zu bytes", limit);
        return NULL;
    }
    tokener = json_tokener_new_ex(JSON_MAX_DEPTH);
    if (!tokener) {
        errmsg_nomem(err);
        return NULL;
    }
    json_tokener_set_flags(tokener, flags);
    root = json_tokener_parse_ex(tokener, text, (int)length + 1);
    if (!json_object_is_type(root, json_type_object)) {
        errmsg_set(err, STATUS_FAILED, "not a JSON object (%s)",
                   root ? "another type"
                        : json_tokener_error_desc(json_tokener_get_error(tokener)));
        json_object_put(root);
        root = NULL;
    }
    json_tokener_free(tokener);
    return root;
}

json_object *json_parse(const char *text, size_t limit, struct errmsg *err)
{
    return parse(text, limit, JSON_TOKENER_STRICT, err);
}

json_object *json_parse_start(const char *text, size_t limit, struct errmsg *err)
{
    return parse(text, limit, 0, err);
}

json_object *json_get(struct json_work *work, json_object *object, const char *key, json_type type)
{
    json_object *value;

    if (object && !json_object_is_type(object, json_type_object))
        work->failed = true;
    if (!json_object_object_get_ex(object, key, &value))
        return NULL;
    if (json_object_is_type(value, type))
        return value;
    work->failed = true;
    return NULL;
}

const char *json_as_string(struct json_work *work, json_object *value)
{
    const char *text = NULL;

    if (json_object_is_type(value, json_type_string) &&
        strlen(json_object_get_string(value)) == (size_t)json_object_get_string_len(value))
        text = pool_strdup(work->pool, json_object_get_string(value));
    if (!text)
        work->failed = true;
    return text;
}

const char *json_get_string(struct json_work *work, json_object *object, const char *key)
{
    json_object *value = json_get(work, object, key, json_type_string);

    return value ? json_as_string(work, value) : NULL;
}

uint64_t json_get_number(struct json_work *work, json_object *object, const char *key, uint64_t max)
{
    int64_t number = json_object_get_int64(json_get(work, object, key, json_type_int));

    if (number >= 0 && (uint64_t)number <= max)
        return (uint64_t)number;
    work->failed = true;
    return 0;
}

struct words json_get_words(struct json_work *work, json_object *object, const char *key)
{
    json_object *array = json_get(work, object, key, json_type_array);
    struct words words = {0};

    for (size_t i = 0; i < json_length(array); i++) {
        const char *word = json_as_string(work, json_object_array_get_idx(array, i));

        if (words_add(&words, work->pool, word) < 0)
            work->failed = true;
    }
    return words;
}

size_t json_length(json_object *array)
{
    return array ? json_object_array_length(array) : 0;
}

static int add_child(json_object *parent, const char *key, json_object *value)
{
    if (key)
        return json_object_object_add_ex(parent, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT);
    return json_object_array_add(parent, value);
}

json_object *json_put(struct json_work *work, json_object *parent, const char *key,
                      json_object *value)
{
    if (parent && value && add_child(parent, key, value) == 0)
        return value;
    json_object_put(value);
    work->failed = true;
    return NULL;
}

void json_put_string(struct json_work *work, json_object *parent, const char *key, const char *text)
{
    if (text)
        json_put(work, parent, key, json_object_new_string(text));
}

void json_put_number(struct json_work *work, json_object *parent, const char *key, uint64_t number)
{
    if (number)
        json_put(work, parent, key, json_object_new_int64((int64_t)number));
}

void json_put_words(struct json_work *work, json_object *parent, const char *key,
                    const struct words *words)
{
    json_object *array = words->count ? json_put(work, parent, key, json_object_new_array()) : NULL;

    for (size_t i = 0; i < words->count; i++)
        json_put_string(work, array, NULL, words->item[i]);
}

char *json_finish(struct json_work *work, json_object *root)
{
    const char *text = NULL;
    char *copy;

    if (root && !work->failed)
        text = json_object_to_json_string_ext(root, JSON_C_TO_STRING_NOSLASHESCAPE);
    copy = text ? pool_strdup(work->pool, text) : NULL;
    json_object_put(root);
    return copy;
}
