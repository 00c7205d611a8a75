#include "lib/formats/profile.h"

#include "lib/formats/environment.h"
#include "lib/util/text.h"

#include <string.h>

static const char *const field_names[PROFILE_FIELDS] = {
    [FIELD_THREADS] = "threads",
    [FIELD_SLOTS] = "slots",
    [FIELD_INDEX] = "index",
    [FIELD_COUNT] = "count",
    [FIELD_LOCAL_INDEX] = "local_index",
    [FIELD_LOCAL_COUNT] = "local_count",
    [FIELD_FIRST_HOST] = "first_host",
    [FIELD_HOST_FILE] = "host_file",
    [FIELD_PROCESSES] = "processes",
};

/* These describe the job itself, and commands rely on them. */
static const char *const reserved_prefixes[] = {ENV_PREFIX, "PBS_", "SLURM_JOB_", "SLURMD_"};

/* The length of the "{name}" at the start of text, or 0. Other braces are plain text. */
static size_t field_length(const char *text)
{
    size_t name = *text == '{' ? text_identifier(text + 1) : 0;

    if (!name || text[name + 1] != '}')
        return 0;
    return name + strlen("{}");
}

static int field_find(const char *text)
{
    for (int field = 0; field < PROFILE_FIELDS; field++) {
        const char *rest = text_after(text + 1, field_names[field]);

        if (rest && *rest == '}')
            return field;
    }
    return -1;
}

char *profile_expand(struct pool *pool, const char *value, const char *const fields[PROFILE_FIELDS])
{
    struct builder result = {0};

    while (*value) {
        size_t length = field_length(value);
        int field = length ? field_find(value) : -1;

        if (field < 0) {
            builder_add(&result, value, 1);
            value++;
        } else {
            builder_join(&result, "", fields[field]);
            value += length;
        }
    }
    return builder_finish(&result, pool);
}

static int refuse_field(struct pool *pool, const char *text, struct errmsg *err)
{
    struct nearest nearest = {.word = pool_strndup(pool, text + 1, field_length(text) - 2)};
    struct builder known = {0};
    const char *list;

    if (!nearest.word)
        return errmsg_nomem(err);
    for (int field = 0; field < PROFILE_FIELDS; field++) {
        nearest_offer(&nearest, field_names[field]);
        builder_join(&known, ", ", field_names[field]);
    }
    list = builder_finish(&known, pool);
    if (!list)
        return errmsg_nomem(err);
    return errmsg_set(err, STATUS_BAD_VALUE, "{%.80s} is not a field%s; the fields are %s",
                      nearest.word, nearest.hint, list);
}

static int read_variable(struct pool *pool, const char *name, json_object *value,
                         struct profile *profile, struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    const char *text = json_object_is_type(value, json_type_int)
                           ? pool_printf(pool, "%lld", (long long)json_object_get_int64(value))
                           : json_as_string(&work, value);

    if (!*name || name[text_identifier(name)])
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "not a variable's name; use letters, digits and _");
    for (size_t i = 0; i < ARRAY_SIZE(reserved_prefixes); i++) {
        if (text_after(name, reserved_prefixes[i]))
            return errmsg_set(err, STATUS_BAD_VALUE,
                              "names that start with %s describe the job; choose another",
                              reserved_prefixes[i]);
    }
    if (!text)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "give a whole number, or a string such as \"{threads}\"");
    for (const char *at = text; *at; at++) {
        if (field_length(at) && field_find(at) < 0)
            return refuse_field(pool, at, err);
    }
    if (words_add(&profile->names, pool, pool_strdup(pool, name)) < 0 ||
        words_add(&profile->values, pool, text) < 0)
        return errmsg_nomem(err);
    return 0;
}

static int read_variables(struct pool *pool, json_object *table, struct profile *profile,
                          struct errmsg *err)
{
    struct json_object_iter entry;

    /* Lua cannot tell an empty list from an empty table. */
    if (json_object_is_type(table, json_type_array) && !json_length(table))
        return 0;
    if (!json_object_is_type(table, json_type_object))
        return errmsg_set(err, STATUS_BAD_VALUE, "give a table such as { NAME = \"{threads}\" }");
    json_object_object_foreachC (table, entry) {
        if (read_variable(pool, entry.key, entry.val, profile, err) < 0)
            return errmsg_prefix(err, "%.80s", entry.key);
    }
    return 0;
}

static int read_threads(struct pool *pool, json_object *value, struct profile *profile,
                        struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    const char *rule = json_as_string(&work, value);
    int64_t count = json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : 0;

    if (count >= 1 && count <= PROFILE_MAX_THREADS)
        profile->threads = (uint32_t)count;
    else if (text_equal(rule, "node"))
        profile->one_per_node = true;
    else if (!text_equal(rule, "share"))
        return errmsg_set(err, STATUS_BAD_VALUE, "give \"share\", \"node\" or a count from 1 to %d",
                          PROFILE_MAX_THREADS);
    return 0;
}

static int read_name(struct pool *pool, json_object *value, struct profile *profile,
                     struct errmsg *err)
{
    struct json_work work = {.pool = pool};

    profile->name = json_as_string(&work, value);
    if (!profile->name || !text_is_name(profile->name))
        return errmsg_set(err, STATUS_BAD_VALUE, "use letters, digits, '_', '-' and '.'");
    return 0;
}

static int read_description(struct pool *pool, json_object *value, struct profile *profile,
                            struct errmsg *err)
{
    (void)pool;
    (void)profile;
    if (!json_object_is_type(value, json_type_string))
        return errmsg_set(err, STATUS_BAD_VALUE, "give a string");
    return 0;
}

static const struct {
    const char *name;
    int (*read)(struct pool *, json_object *, struct profile *, struct errmsg *);
} keys[] = {
    {"name", read_name},
    {"description", read_description},
    {"threads", read_threads},
    {"variables", read_variables},
};

static int read_key(struct pool *pool, const char *key, json_object *value, struct profile *profile,
                    struct errmsg *err)
{
    struct nearest nearest = {.word = key};

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
        if (strcmp(key, keys[i].name) == 0)
            return keys[i].read(pool, value, profile, err);
        nearest_offer(&nearest, keys[i].name);
    }
    return errmsg_set(err, STATUS_BAD_VALUE,
                      "unknown key%s; a profile has description, threads and variables",
                      nearest.hint);
}

static int read_profile(struct pool *pool, json_object *object, struct profile *profile,
                        struct errmsg *err)
{
    struct json_object_iter entry;

    if (!json_object_is_type(object, json_type_object))
        return errmsg_set(err, STATUS_BAD_VALUE, "give a table such as { threads = \"share\" }");
    json_object_object_foreachC (object, entry) {
        if (read_key(pool, entry.key, entry.val, profile, err) < 0)
            return errmsg_prefix(err, "%.80s", entry.key);
    }
    return profile->name ? 0 : errmsg_set(err, STATUS_BAD_VALUE, "name: missing; give one");
}

int workers_profile_check(json_object *profile, struct errmsg *err)
{
    const char *text = json_object_to_json_string(profile);
    struct profile checked = {0};
    struct pool pool = {0};
    int result;

    if (!text)
        return errmsg_nomem(err);
    if (strlen(text) > PROFILE_MAX_TEXT)
        return errmsg_set(err, STATUS_BAD_VALUE, "longer than %d bytes; set fewer variables",
                          PROFILE_MAX_TEXT);
    result = read_profile(&pool, profile, &checked, err);
    pool_release(&pool);
    return result;
}

int profile_parse(struct pool *pool, const char *text, struct profile *profile, struct errmsg *err)
{
    json_object *object;
    int result;

    *profile = (struct profile){0};
    if (!text)
        return 0;
    object = json_parse(text, PROFILE_MAX_TEXT, err);
    result = object ? read_profile(pool, object, profile, err) : -1;
    json_object_put(object);
    return result < 0 ? errmsg_prefix(err, "worker profile") : 0;
}
