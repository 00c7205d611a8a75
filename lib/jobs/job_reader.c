#include "lib/jobs/job_reader.h"

#include <grp.h>
#include <inttypes.h>
#include <pwd.h>
#include <search.h>
#include <string.h>

/* Most jobs share a few records. Keeping all would double the memory of a listing where none do. */
enum { MAX_KEPT_RECORDS = 512 };

struct known_name {
    uint32_t id;
    const char *name;
};

struct known_record {
    const char *text;
    size_t length;
    const struct record *record;
};

typedef int record_parser(struct pool *pool, const char *text, struct record *record,
                          struct errmsg *err);

static int compare_ids(const void *a, const void *b)
{
    const struct known_name *left = a, *right = b;

    if (left->id == right->id)
        return 0;
    return left->id < right->id ? -1 : 1;
}

static const char *look_up_user(uint32_t id)
{
    const struct passwd *user = getpwuid(id);

    return user ? user->pw_name : NULL;
}

static const char *look_up_group(uint32_t id)
{
    const struct group *group = getgrgid(id);

    return group ? group->gr_name : NULL;
}

/* Asks the directory once for each id. */
static const char *name_of(struct pool *pool, void **known, uint32_t id,
                           const char *(*look_up)(uint32_t))
{
    struct known_name key = {.id = id}, *entry;
    struct known_name **found = tfind(&key, known, compare_ids);
    const char *name;

    if (found)
        return (*found)->name;
    entry = pool_array(pool, 1, sizeof *entry);
    if (!entry)
        return NULL;
    name = look_up(id);
    entry->id = id;
    entry->name = name ? pool_strdup(pool, name) : pool_printf(pool, "%" PRIu32, id);
    return tsearch(entry, known, compare_ids) ? entry->name : NULL;
}

const char *job_reader_user(struct job_reader *reader, uint32_t uid)
{
    if (reader->skips_users)
        return "";
    return name_of(&reader->pool, &reader->users, uid, look_up_user);
}

const char *job_reader_group(struct job_reader *reader, uint32_t gid)
{
    return name_of(&reader->pool, &reader->groups, gid, look_up_group);
}

static int compare_texts(const void *a, const void *b)
{
    const struct known_record *left = a, *right = b;

    if (left->length != right->length)
        return left->length < right->length ? -1 : 1;
    return memcmp(left->text, right->text, left->length);
}

static const struct record *parse_new(struct pool *pool, const char *text, record_parser *parse)
{
    struct record *record = pool_array(pool, 1, sizeof *record);
    struct errmsg ignored;

    if (!record || parse(pool, text, record, &ignored) < 0)
        return NULL;
    return record;
}

/* Without the memory to remember a record, it is just parsed again for the next job. */
static void remember(struct pool *pool, struct record_cache *cache, struct known_record known)
{
    struct known_record *entry = pool_array(pool, 1, sizeof *entry);

    cache->count++;
    known.text = pool_strndup(pool, known.text, known.length);
    if (!entry || !known.text)
        return;
    *entry = known;
    tsearch(entry, &cache->tree, compare_texts);
}

static const struct record *find_or_parse(struct job_reader *reader, struct record_cache *cache,
                                          struct pool *pool, struct known_record key,
                                          record_parser *parse)
{
    struct known_record **found = tfind(&key, &cache->tree, compare_texts);

    if (found)
        return (*found)->record;
    if (cache->count == MAX_KEPT_RECORDS)
        return parse_new(pool, key.text, parse);
    key.record = parse_new(&reader->pool, key.text, parse);
    remember(&reader->pool, cache, key);
    return key.record;
}

const struct record *job_reader_record(struct job_reader *reader, struct pool *pool,
                                       const char *text)
{
    struct known_record key = {.text = text, .length = strlen(text)};

    return find_or_parse(reader, &reader->records, pool, key, record_parse);
}

const struct record *job_reader_head(struct job_reader *reader, struct pool *pool, const char *text)
{
    struct known_record key = {.text = text, .length = record_head_length(text)};

    return find_or_parse(reader, &reader->heads, pool, key, record_parse_head);
}

static void leave_to_pool(void *entry)
{
    (void)entry;
}

void job_reader_release(struct job_reader *reader)
{
    tdestroy(reader->users, leave_to_pool);
    tdestroy(reader->groups, leave_to_pool);
    tdestroy(reader->heads.tree, leave_to_pool);
    tdestroy(reader->records.tree, leave_to_pool);
    pool_release(&reader->pool);
    *reader = (struct job_reader){0};
}
