#include "lib/formats/notes.h"

#include "lib/request/units.h"
#include "lib/util/json.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/param.h>

#define MARK "nodespec="

enum { YEAR_MINUTES = 365 * 24 * 60 };

struct job_notes job_notes_read(struct pool *pool, const char *comment)
{
    const char *mark = comment ? strstr(comment, MARK "{") : NULL;
    struct json_work work = {.pool = pool};
    struct job_notes notes = {0};
    struct errmsg ignored;
    json_object *root = mark ? json_parse(mark + strlen(MARK), COMMENT_MAX, &ignored) : NULL;
    json_object *change;

    if (!root)
        return notes;
    notes.queue = json_get_string(&work, root, "queue");
    notes.partition = json_get_string(&work, root, "partition");
    notes.walltime = json_get_number(&work, root, "walltime", SECONDS_MAX);
    notes.account = json_get_string(&work, root, "account");
    notes.priority = json_get_string(&work, root, "priority");
    notes.mail_points = json_get_string(&work, root, "mail_points");
    notes.undelivered = json_get_string(&work, root, "undelivered");
    notes.user_hold = json_get_number(&work, root, "user_hold", 1);
    change = json_get(&work, root, "change", json_type_object);
    if (change)
        notes.change = json_finish(&work, json_object_get(change));
    json_object_put(root);
    return work.failed ? (struct job_notes){0} : notes;
}

bool job_notes_ask_change(const char *comment)
{
    return comment && strstr(comment, "\"change\":");
}

char *job_notes_write(struct pool *pool, const char *comment, const struct job_notes *notes)
{
    const char *own = comment ? comment : "", *mark = strstr(own, MARK "{"), *text;
    size_t length = mark ? (size_t)(mark - own) : strlen(own);
    struct json_work work = {.pool = pool};
    json_object *root = json_object_new_object();
    struct errmsg ignored;

    if (mark && length && own[length - 1] == ' ')
        length--;
    json_put_string(&work, root, "queue", notes->queue);
    json_put_string(&work, root, "partition", notes->partition);
    json_put_number(&work, root, "walltime", notes->walltime);
    json_put_string(&work, root, "account", notes->account);
    json_put_string(&work, root, "priority", notes->priority);
    json_put_string(&work, root, "mail_points", notes->mail_points);
    json_put_string(&work, root, "undelivered", notes->undelivered);
    json_put_number(&work, root, "user_hold", notes->user_hold);
    if (notes->change)
        json_put(&work, root, "change", json_parse(notes->change, strlen(notes->change), &ignored));
    text = json_finish(&work, root);
    if (!text)
        return NULL;
    if (strcmp(text, "{}") == 0)
        return pool_strndup(pool, own, length);
    return pool_printf(pool, "%.*s%s" MARK "%s", (int)length, own, length ? " " : "", text);
}

const char *job_notes_queue(const struct job_notes *notes, const struct record *record,
                            const char *partition)
{
    bool moved_by_notes = notes->queue && record && !record->owns_queue;

    if (moved_by_notes && text_equal(notes->partition, partition))
        return notes->queue;
    if (record && text_equal(record->partition, partition))
        return record->queue;
    return partition ? partition : "";
}

uint64_t job_notes_walltime(const struct job_notes *notes, const struct record *record,
                            uint32_t minutes)
{
    const uint64_t asked[] = {notes->walltime,
                              record ? record->resources.item[RES_WALLTIME].amount : 0};

    /* Slurm writes "unlimited" and "not set" as the two largest numbers. */
    if (minutes >= UINT32_MAX - 1)
        return 0;
    for (size_t i = 0; i < ARRAY_SIZE(asked); i++)
        if (asked[i] && howmany(asked[i], 60) == minutes)
            return asked[i];
    /* The backfill scheduler gives a year to an unlimited job that it starts. */
    return record && minutes == YEAR_MINUTES ? 0 : (uint64_t)minutes * 60;
}
