#include "lib/formats/record.h"

#include "lib/formats/private_values.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

/* JSON escapes its quotes, so this cannot turn up inside a record. */
#define COMMENT_TAG "nodespec="
#define RECORD_START "{\"v\":"

enum { CUT_LIST_TEXT = 4000 };

static void put_extents(const struct record *record, struct json_work *work, json_object *root)
{
    json_object *array = json_put(work, root, "components", json_object_new_array());

    for (size_t i = 0; i < record->extent_count; i++) {
        const struct extent *extent = &record->extents[i];
        json_object *object = json_put(work, array, NULL, json_object_new_object());

        json_put_number(work, object, "units", extent->units);
        json_put_number(work, object, "floating", extent->floating);
        json_put_number(work, object, "cpus", extent->cpus);
        json_put_number(work, object, "ranks", extent->ranks);
        json_put_number(work, object, "gpus", extent->gpus);
        json_put_number(work, object, "threads", extent->threads);
    }
}

static void put_order(const struct record *record, struct json_work *work, json_object *root)
{
    json_object *array =
        record->order_count ? json_put(work, root, "order", json_object_new_array()) : NULL;

    for (size_t i = 0; i < record->order_count; i++) {
        const struct span *span = &record->order[i];
        json_object *object;

        if (span->host) {
            json_put_string(work, array, NULL, span->host);
            continue;
        }
        object = json_put(work, array, NULL, json_object_new_object());
        json_put_number(work, object, "component", span->component);
        json_put_number(work, object, "nodes", span->nodes);
        json_put_string(work, object, "among", span->among);
        json_put_string(work, object, "features", span->features);
    }
}

static void put_tending(const struct tending *tending, struct json_work *work, json_object *root)
{
    json_put_number(work, root, "divides_exclusions", tending->divides_exclusions);
    json_put_string(work, root, "owners_exclusions", tending->owners_exclusions);
    json_put_number(work, root, "gate", (uint64_t)tending->gate);
    json_put_number(work, root, "parked_at", (uint64_t)tending->parked_at);
    json_put_string(work, root, "limit", tending->limit);
    json_put_number(work, root, "limits_digest", tending->limits_digest);
    json_put_number(work, root, "cannot_be_pinned", tending->cannot_be_pinned);
    json_put_string(work, root, "counts", tending->counts);
}

static char *encode(const struct record *record, struct pool *pool)
{
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();
    struct attributes attributes = record->attributes;
    struct errmsg ignored;

    private_values_clear(&attributes);
    json_put_number(&work, root, "v", RECORD_VERSION);
    json_put_string(&work, root, "server", record->server);
    json_put_string(&work, root, "queue", record->queue);
    if (!text_equal(record->partition, record->queue))
        json_put_string(&work, root, "partition", record->partition);
    json_put_string(&work, root, "first_queue", record->first_queue);
    json_put_number(&work, root, "native", record->native);
    json_put_number(&work, root, "queue_stopped", record->queue_stopped);
    json_put_number(&work, root, "awaits_jobs", record->awaits_jobs);
    json_put_number(&work, root, "user_hold", record->user_hold);
    json_put_number(&work, root, "owns_queue", record->owns_queue);
    json_put_number(&work, root, "unsettled", record->unsettled);
    resources_to_json(&record->resources, &work,
                      json_put(&work, root, "resources", json_object_new_object()));
    attributes_to_json(&attributes, &work, root);
    put_extents(record, &work, root);
    put_order(record, &work, root);
    json_put_number(&work, root, "shares_cores", record->shares_cores);
    json_put_number(&work, root, "part_cpus", record->part_cpus);
    if (record->workers)
        json_put(&work, root, "workers", json_parse(record->workers, RECORD_MAX_TEXT, &ignored));
    json_put_number(&work, root, "spools_output", record->spools_output);
    json_put_number(&work, root, "replanned", record->replanned);
    json_put_number(&work, root, "unrouted", record->unrouted);
    json_put_number(&work, root, "takes_account", record->takes_account);
    json_put_string(&work, root, "undo", record->undo);
    json_put_string(&work, root, "met", record->met);
    put_tending(&record->tending, &work, root);
    change_verdict_to_json(&record->verdict, &work, root);
    return json_finish(&work, root);
}

static char *checked(char *text, size_t limit, struct errmsg *err)
{
    if (!text)
        errmsg_nomem(err);
    else if (strlen(text) > limit)
        errmsg_set(err, STATUS_EXCEEDS,
                   "the job's description is over the limit of %zu bytes; name fewer hosts", limit);
    else
        return text;
    return NULL;
}

char *record_for_node(const struct record *record, struct pool *pool, struct errmsg *err)
{
    struct record lean = *record;

    lean.undo = lean.met = NULL;
    lean.verdict = (struct change_verdict){0};
    resources_clear_shape(&lean.resources);
    for (int id = 0; id < ATTR_COUNT; id++)
        if (id != ATTR_INTERACTIVE && id != ATTR_PRO_ARRAY && id != ATTR_KEEP_FILES &&
            id != ATTR_UMASK)
            lean.attributes.text[id] = NULL;
    return checked(encode(&lean, pool), RECORD_MAX_TEXT, err);
}

/* Keeps whole parts, and counts the rest in a last one that still parses: 4000:more. */
static const char *cut_list(struct pool *pool, const struct resource *list)
{
    const char *end =
        strlen(list->text) > CUT_LIST_TEXT ? memrchr(list->text, '+', CUT_LIST_TEXT) : NULL;
    uint64_t kept = 0;

    if (!end)
        return list->text;
    for (const char *part = list->text; part < end; part = strchr(part, '+') + 1)
        kept += strspn(part, TEXT_DIGITS) ? strtoul(part, NULL, 10) : 1;
    return pool_printf(pool, "%.*s+%u:more", (int)(end - list->text), list->text,
                       (unsigned)(list->amount - kept));
}

char *record_for_comment(const struct record *record, const char *comment, struct pool *pool,
                         struct errmsg *err)
{
    static const enum resource_id lists[] = {RES_NODES, RES_SELECT};
    struct record lean = *record;
    char *text = encode(record, pool);

    if (text && strlen(text) > RECORD_MAX_COMMENT) {
        lean.order_count = 0;
        text = encode(&lean, pool);
    }
    for (size_t i = 0; i < ARRAY_SIZE(lists) && text && strlen(text) > RECORD_MAX_COMMENT; i++) {
        struct resource *list = &lean.resources.item[lists[i]];

        if (list->text)
            text = (list->text = cut_list(pool, list)) ? encode(&lean, pool) : NULL;
    }
    if (!checked(text, RECORD_MAX_COMMENT, err))
        return NULL;
    text = pool_printf(pool, "%s%s" COMMENT_TAG "%s", comment ? comment : "",
                       comment && *comment ? " " : "", text);
    return checked(text, SIZE_MAX, err);
}

char *record_replace(const struct record *record, const char *comment, struct pool *pool,
                     struct errmsg *err)
{
    const char *old = record_in_comment(comment);
    size_t kept = old ? (size_t)(old - comment) - strlen(COMMENT_TAG) : 0;

    if (!old)
        return record_for_comment(record, comment, pool, err);
    /* record_for_comment() puts the blank back. */
    if (kept && comment[kept - 1] == ' ')
        kept--;
    comment = pool_strndup(pool, comment, kept);
    return comment ? record_for_comment(record, comment, pool, err) : checked(NULL, 0, err);
}

const char *record_in_comment(const char *comment)
{
    const char *found = NULL;

    while (comment && (comment = strstr(comment, COMMENT_TAG RECORD_START)))
        found = comment += strlen(COMMENT_TAG);
    return found;
}

bool record_keeps_counts(const char *comment)
{
    return comment && strstr(comment, ",\"counts\":\"[");
}

static int malformed(struct errmsg *err)
{
    return errmsg_set(err, STATUS_FAILED, "malformed; submit the job again");
}

static uint32_t get_count(struct json_work *work, json_object *object, const char *key)
{
    return (uint32_t)json_get_number(work, object, key, SHAPE_MAX_SLOTS);
}

static void get_extents(struct record *record, struct json_work *work, json_object *root)
{
    json_object *array = json_get(work, root, "components", json_type_array);

    record->extent_count = json_length(array);
    record->extents = pool_array(work->pool, record->extent_count, sizeof *record->extents);
    work->failed |=
        !record->extents || !record->extent_count || record->extent_count > PLAN_MAX_COMPONENTS;
    for (size_t i = 0; !work->failed && i < record->extent_count; i++) {
        json_object *object = json_object_array_get_idx(array, i);
        struct extent *extent = &record->extents[i];

        extent->units = get_count(work, object, "units");
        extent->floating = json_get_number(work, object, "floating", 1);
        extent->cpus = get_count(work, object, "cpus");
        extent->ranks = get_count(work, object, "ranks");
        extent->gpus = get_count(work, object, "gpus");
        extent->threads = get_count(work, object, "threads");
        work->failed |= !extent->cpus || !extent->ranks || (!extent->units && !extent->floating);
    }
}

static void get_order(struct record *record, struct json_work *work, json_object *root)
{
    json_object *array = json_get(work, root, "order", json_type_array);

    record->order_count = json_length(array);
    if (!record->order_count)
        return;
    record->order = pool_array(work->pool, record->order_count, sizeof *record->order);
    work->failed |= !record->order;
    for (size_t i = 0; !work->failed && i < record->order_count; i++) {
        json_object *value = json_object_array_get_idx(array, i);
        struct span *span = &record->order[i];

        if (!json_object_is_type(value, json_type_object)) {
            *span = (struct span){.host = json_as_string(work, value), .nodes = 1};
            continue;
        }
        span->component =
            (uint32_t)json_get_number(work, value, "component", record->extent_count - 1);
        span->nodes = get_count(work, value, "nodes");
        span->among = json_get_string(work, value, "among");
        span->features = json_get_string(work, value, "features");
    }
}

static struct tending get_tending(struct json_work *work, json_object *root)
{
    return (struct tending){
        .divides_exclusions = json_get_number(work, root, "divides_exclusions", 1),
        .owners_exclusions = json_get_string(work, root, "owners_exclusions"),
        .gate = (time_t)json_get_number(work, root, "gate", INT64_MAX),
        .parked_at = (time_t)json_get_number(work, root, "parked_at", INT64_MAX),
        .limit = json_get_string(work, root, "limit"),
        .limits_digest = (uint32_t)json_get_number(work, root, "limits_digest", UINT32_MAX),
        .cannot_be_pinned = json_get_number(work, root, "cannot_be_pinned", 1),
        .counts = json_get_string(work, root, "counts"),
    };
}

static int read_head(struct pool *pool, json_object *root, struct record *record,
                     struct errmsg *err)
{
    struct json_work work = {.pool = pool};

    if (json_get_number(&work, root, "v", INT32_MAX) != RECORD_VERSION)
        return errmsg_set(
            err, STATUS_FAILED,
            "not of version %d; install the same release of slurm-nodespec on every host",
            RECORD_VERSION);
    *record = (struct record){
        .server = json_get_string(&work, root, "server"),
        .queue = json_get_string(&work, root, "queue"),
        .partition = json_get_string(&work, root, "partition"),
        .first_queue = json_get_string(&work, root, "first_queue"),
        .native = json_get_number(&work, root, "native", 1),
        .queue_stopped = json_get_number(&work, root, "queue_stopped", 1),
        .awaits_jobs = json_get_number(&work, root, "awaits_jobs", 1),
        .user_hold = json_get_number(&work, root, "user_hold", 1),
        .owns_queue = json_get_number(&work, root, "owns_queue", 1),
        .unsettled = json_get_number(&work, root, "unsettled", 1),
    };
    record->partition = record->partition ? record->partition : record->queue;
    return work.failed || !record->server || !record->queue ? malformed(err) : 0;
}

static int read_rest(struct pool *pool, json_object *root, struct record *record,
                     struct errmsg *err)
{
    struct json_work work = {.pool = pool};
    json_object *workers = json_get(&work, root, "workers", json_type_object);
    json_object *resources = json_get(&work, root, "resources", json_type_object);

    attributes_from_json(&record->attributes, &work, root);
    get_extents(record, &work, root);
    get_order(record, &work, root);
    record->tending = get_tending(&work, root);
    record->shares_cores = json_get_number(&work, root, "shares_cores", 1);
    record->part_cpus = (uint32_t)json_get_number(&work, root, "part_cpus", SHAPE_MAX_CPUS);
    record->spools_output = json_get_number(&work, root, "spools_output", 1);
    record->replanned = json_get_number(&work, root, "replanned", 1);
    record->unrouted = json_get_number(&work, root, "unrouted", 1);
    record->takes_account = json_get_number(&work, root, "takes_account", 1);
    record->undo = json_get_string(&work, root, "undo");
    record->met = json_get_string(&work, root, "met");
    record->verdict = change_verdict_from_json(&work, root);
    if (workers && !(record->workers = json_finish(&work, json_object_get(workers))))
        work.failed = true;
    return work.failed ? malformed(err)
                       : resources_from_json(&record->resources, pool, resources, err);
}

static int parse(struct pool *pool, const char *text, bool whole, struct record *record,
                 struct errmsg *err)
{
    json_object *root = json_parse_start(text, RECORD_MAX_TEXT, err);
    bool failed = !root || read_head(pool, root, record, err) < 0 ||
                  (whole && read_rest(pool, root, record, err) < 0);

    json_object_put(root);
    return failed ? errmsg_prefix(err, "the job's record") : 0;
}

int record_parse(struct pool *pool, const char *text, struct record *record, struct errmsg *err)
{
    return parse(pool, text, true, record, err);
}

size_t record_head_length(const char *text)
{
    const char *end = strstr(text, ",\"resources\":");

    return end ? (size_t)(end - text) : strlen(text);
}

int record_parse_head(struct pool *pool, const char *text, struct record *record,
                      struct errmsg *err)
{
    const char *head = pool_printf(pool, "%.*s}", (int)record_head_length(text), text);

    return head ? parse(pool, head, false, record, err) : errmsg_nomem(err);
}
