#include "lib/request/depend.h"

#include "lib/request/array.h"
#include "lib/request/list.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <string.h>

static const struct type {
    const char *torque;
    const char *slurm; /* NULL for one that Slurm lacks */
    enum depend_event event;
    bool of_array;
} types[] = {
    {"after", "after", EVENT_START, false},
    {"afterok", "afterok", EVENT_SUCCESS, false},
    {"afternotok", "afternotok", EVENT_FAILURE, false},
    {"afterany", "afterany", EVENT_END, false},
    {"afterstartarray", "after", EVENT_START, true},
    {"afterokarray", "afterok", EVENT_SUCCESS, true},
    {"afternotokarray", "afternotok", EVENT_FAILURE, true},
    {"afteranyarray", "afterany", EVENT_END, true},
    {"before", NULL, EVENT_START, false},
    {"beforeok", NULL, EVENT_SUCCESS, false},
    {"beforenotok", NULL, EVENT_FAILURE, false},
    {"beforeany", NULL, EVENT_END, false},
    {"on", NULL, EVENT_END, false},
};

struct reading {
    struct depend *depend;
    struct builder slurm, watched;
    struct errmsg *err;
};

static const struct type *find_type(const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
        if (strcasecmp(name, types[i].torque) == 0)
            return &types[i];
        nearest_offer(&nearest, types[i].torque);
    }
    if (strncasecmp(name, "before", strlen("before")) == 0 && strcasestr(name, "array"))
        errmsg_set(err, STATUS_USAGE,
                   "%.40s cannot be honoured; to run before a whole array, give that on:1 and this "
                   "job beforeok:ID[]",
                   name);
    else
        errmsg_set(err, STATUS_USAGE,
                   "'%.80s' is not a type of dependency%s; write it like afterok:ID:ID,afterany:ID",
                   name, nearest.hint);
    return NULL;
}

static int read_id(const char *text, struct jobid *id, struct errmsg *err)
{
    if (jobid_parse(text, id, err) == 0)
        return 0;
    err->status = STATUS_BAD_DEPENDENCY;
    return -1;
}

static int read_count(const char *text, uint32_t *count, struct errmsg *err)
{
    uint64_t number = text_number_or_zero(text);

    if (!number || number > ARRAY_MAX_INDEX)
        return errmsg_set(
            err, STATUS_BAD_DEPENDENCY,
            "'%.80s' is not a count from 1 to %d; write it like on:2 or afterokarray:12[][2]", text,
            ARRAY_MAX_INDEX);
    *count = (uint32_t)number;
    return 0;
}

static struct depend_watch *new_watch(struct reading *reading, enum watch_kind kind,
                                      const struct type *type)
{
    struct depend *depend = reading->depend;

    depend->watches[depend->watch_count] =
        (struct depend_watch){.kind = kind, .event = type->event};
    if (kind != WATCH_BEFORE)
        depend->is_awaited = true;
    builder_join(&reading->watched, ",", type->torque);
    return &depend->watches[depend->watch_count++];
}

static int add_on(const struct type *type, const char *text, struct reading *reading)
{
    struct depend_watch *watch = new_watch(reading, WATCH_ON, type);

    if (read_count(text, &watch->count, reading->err) < 0)
        return -1;
    builder_printf(&reading->watched, ":%u", watch->count);
    return 0;
}

static int add_follower(const struct type *type, const char *text, struct reading *reading)
{
    struct depend *depend = reading->depend;
    struct jobid id;

    if (read_id(text, &id, reading->err) < 0)
        return -1;
    if (id.form == JOBID_ELEMENT)
        return errmsg_set(reading->err, STATUS_BAD_DEPENDENCY,
                          "%s cannot name one element; name the whole array, like %u[]",
                          type->torque, id.number);
    /* Named twice, this job would count twice towards the other's on. */
    for (size_t i = 0; i < depend->watch_count; i++)
        if (depend->watches[i].kind == WATCH_BEFORE && depend->watches[i].job == id.number &&
            depend->watches[i].event == type->event)
            return 0;
    new_watch(reading, WATCH_BEFORE, type)->job = id.number;
    builder_printf(&reading->watched, ":%u", id.number);
    return 0;
}

/* Where the count of 12[][3] or of 12[].server[3] starts; NULL if there is none. */
static char *find_count(char *text)
{
    char *array = strstr(text, "[]");

    return array ? strchr(array + 2, '[') : NULL;
}

static int add_elements(const struct type *type, char *text, struct reading *reading)
{
    char *count = find_count(text), *end = strchr(count, ']');
    struct depend_watch *watch;
    struct jobid id;

    if (!type->of_array || !end)
        return errmsg_set(reading->err, STATUS_BAD_DEPENDENCY,
                          "%s:%.80s is no count of elements; write it like afterokarray:12[][2]",
                          type->torque, text);
    *count++ = '\0';
    *end = '\0';
    watch = new_watch(reading, WATCH_ELEMENTS, type);
    if (read_id(text, &id, reading->err) < 0 || read_count(count, &watch->count, reading->err) < 0)
        return -1;
    watch->job = id.number;
    builder_printf(&reading->watched, ":%u[][%u]", watch->job, watch->count);
    return 0;
}

static int add_parent(const struct type *type, const char *text, struct depend *depend,
                      struct builder *slurm, struct errmsg *err)
{
    struct depend_parent *parent = &depend->parents[depend->count++];

    if (read_id(text, &parent->id, err) < 0)
        return -1;
    parent->type = type->slurm;
    parent->must_be_array = type->of_array || parent->id.form != JOBID_PLAIN;
    parent->all_must_fail =
        strcmp(type->torque, "afternotokarray") == 0 && parent->id.form != JOBID_ELEMENT;
    depend->needs_elements |= parent->all_must_fail;
    builder_printf(slurm, ":%u", parent->id.number);
    if (parent->id.form == JOBID_ELEMENT)
        builder_printf(slurm, "_%u", parent->id.index);
    return 0;
}

static int read_item(const struct type *type, char *text, bool *has_parent, struct reading *reading)
{
    if (!type->slurm && text_equal(type->torque, "on"))
        return add_on(type, text, reading);
    if (!type->slurm)
        return add_follower(type, text, reading);
    if (find_count(text))
        return add_elements(type, text, reading);
    if (!*has_parent)
        builder_join(&reading->slurm, ",", type->slurm);
    *has_parent = true;
    return add_parent(type, text, reading->depend, &reading->slurm, reading->err);
}

static int read_clause(char *clause, struct reading *reading)
{
    const struct type *type = find_type(list_next(&clause, ":"), reading->err);
    bool has_item = false, has_parent = false;
    char *item;

    if (!type)
        return -1;
    while ((item = list_next(&clause, ":"))) {
        /* Scripts build such lists in a loop, which leaves a ':' at one end. */
        if (!*item)
            continue;
        if (read_item(type, item, &has_parent, reading) < 0)
            return -1;
        has_item = true;
    }
    if (!has_item)
        return errmsg_set(reading->err, STATUS_BAD_DEPENDENCY,
                          "%s names no job; write it like %s:12", type->torque, type->torque);
    return 0;
}

int depend_parse(struct pool *pool, const char *text, struct depend *depend, struct errmsg *err)
{
    struct reading reading = {.depend = depend, .err = err};
    const char *watched;
    char *rest, *clause;
    size_t most = 0;
    int result = 0;

    for (const char *c = text; *c; c++)
        most += *c == ':';
    if (most > DEPEND_MAX_JOBS)
        return errmsg_set(err, STATUS_BAD_DEPENDENCY,
                          "depend: over the limit of %d jobs; wait for an array instead",
                          DEPEND_MAX_JOBS);
    *depend =
        (struct depend){.text = text, .parents = pool_array(pool, most, sizeof *depend->parents)};
    rest = pool_strdup(pool, text);
    depend->watches = pool_array(pool, most, sizeof *depend->watches);
    if (!rest || !depend->parents || !depend->watches)
        return errmsg_nomem(err);
    while (result == 0 && (clause = list_next(&rest, ",")))
        result = read_clause(clause, &reading);
    depend->slurm = builder_finish(&reading.slurm, pool);
    watched = builder_finish(&reading.watched, pool);
    depend->watched = depend->watch_count ? watched : NULL;
    if (result < 0)
        return errmsg_prefix(err, "depend");
    return depend->slurm && watched ? 0 : errmsg_nomem(err);
}
