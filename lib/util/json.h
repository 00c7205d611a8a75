/* json.h: json-c with the checks that text from outside needs. Keeps to json-c's 0.13 API. */
#ifndef NODESPEC_JSON_H
#define NODESPEC_JSON_H

#include "lib/util/builder.h"
#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <json-c/json.h>
#include <stdint.h>

/* Parses text that is one JSON object, of at most limit bytes and a small depth. Release the
 * result with json_object_put(). On failure returns NULL and fills err. */
json_object *json_parse(const char *text, size_t limit, struct errmsg *err);
/* The same for the object at the start of text, whatever follows it. */
json_object *json_parse_start(const char *text, size_t limit, struct errmsg *err);

/* Reading and writing go on past a fault and remember it, so that one check at the end is enough.
 * Starts as {.pool = pool}; strings that are read are copied there. */
struct json_work {
    struct pool *pool;
    bool failed;
};

/* A missing key, or a NULL object, gives NULL or 0. A value of another type is a fault. */
json_object *json_get(struct json_work *work, json_object *object, const char *key, json_type type);
const char *json_get_string(struct json_work *work, json_object *object, const char *key);
uint64_t json_get_number(struct json_work *work, json_object *object, const char *key,
                         uint64_t max);
struct words json_get_words(struct json_work *work, json_object *object, const char *key);
/* The value as a string; anything else, or a string that holds NUL, is a fault. */
const char *json_as_string(struct json_work *work, json_object *value);
size_t json_length(json_object *array); /* 0 for NULL */

/* Adds a new value to an object, or with a NULL key to an array, and returns it borrowed. It takes
 * over the value even on failure. A NULL parent or value is a fault, and gives NULL. The key is
 * not copied, so it must last until the object is written. */
json_object *json_put(struct json_work *work, json_object *parent, const char *key,
                      json_object *value);
/* These leave out NULL and 0, which is what the readers give for a missing key. */
void json_put_string(struct json_work *work, json_object *parent, const char *key,
                     const char *text);
void json_put_number(struct json_work *work, json_object *parent, const char *key, uint64_t number);
void json_put_words(struct json_work *work, json_object *parent, const char *key,
                    const struct words *words);

/* Releases root and returns it as one line of text in the pool, or NULL after any fault. */
char *json_finish(struct json_work *work, json_object *root);

#endif
