#include "lib/request/nodespec.h"

#include "lib/request/list.h"
#include "lib/util/text.h"

#include <string.h>

/* After gpus=, these are no properties. Slurm gives a GPU to one job alone whichever is named. */
static bool is_gpu_mode(const char *word)
{
    static const char *const modes[] = {"default",          "exclusive", "exclusive_process",
                                        "exclusive_thread", "reseterr",  "shared"};

    for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
        if (strcasecmp(word, modes[i]) == 0)
            return true;
    return false;
}

static int read_item(struct pool *pool, struct part *part, const char *key, const char *value,
                     bool first, struct errmsg *err)
{
    struct nearest nearest = {.word = key};

    if (!value) {
        if (first)
            part->host_first = true;
        if (part->gpus && is_gpu_mode(key))
            return 0;
        return part_add_word(pool, part, key, err);
    }
    if (first)
        return errmsg_set(
            err, STATUS_SYNTAX,
            "a part starts with %.40s=; put a count or host before it, like 1:%.40s=%.40s", key,
            key, value);
    if (strcmp(key, "ppn") == 0)
        return part_count(key, value, 1, &part->cpus, err);
    if (strcmp(key, "gpus") == 0)
        return part_count(key, value, 0, &part->gpus, err);
    /* PBS Pro takes this for the memory of each node. */
    if (strcmp(key, "mem") == 0)
        return part_memory(part, value, err);
    if (strcmp(key, "mics") == 0)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "mics= cannot be scheduled here; ask for such nodes by a property");
    if (strcmp(key, "ncpus") == 0)
        return errmsg_set(err, STATUS_SYNTAX, "ncpus= is not part of a nodespec; write ppn=%.40s",
                          value);
    if (resource_find(key, err) >= 0)
        return errmsg_set(err, STATUS_SYNTAX,
                          "%s= is a resource of its own; put ',' before it, not ':'", key);
    nearest_offer(&nearest, "ppn");
    nearest_offer(&nearest, "gpus");
    return errmsg_set(err, STATUS_SYNTAX,
                      "%.80s= is not known%s; a part takes ppn=, gpus=, mem= and properties", key,
                      nearest.hint);
}

/* What follows a '#' holds for the whole job. */
static int read_suffix(struct pool *pool, const char *word, struct shape *shape, struct errmsg *err)
{
    if (!*word)
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "nothing follows '#'; add a property or remove the '#'");
    if (strcasecmp(word, "excl") == 0)
        shape->sharing = SHARE_NONE;
    else if (strcasecmp(word, "shared") != 0)
        for (size_t i = 0; i < shape->count; i++)
            if (part_add_word(pool, &shape->parts[i], word, err) < 0)
                return -1;
    return 0;
}

static int read_nodespec(struct pool *pool, char *rest, struct shape *shape, struct builder *tidy,
                         struct errmsg *err)
{
    char *word;

    if (parts_parse(pool, list_next(&rest, "#"), read_item, shape, tidy, err) < 0)
        return -1;
    for (size_t count = 1; (word = list_next(&rest, "#")); count++) {
        if (count > SHAPE_MAX_WORDS)
            return errmsg_set(err, STATUS_EXCEEDS,
                              "more than the limit of %d words follow a '#'; name fewer",
                              SHAPE_MAX_WORDS);
        builder_join(tidy, "#", word);
        if (read_suffix(pool, word, shape, err) < 0)
            return -1;
    }
    for (size_t i = 0; i < shape->count; i++) {
        struct part *part = &shape->parts[i];

        if (!part->cpus)
            part->cpus = 1;
        part->ranks = part->cpus;
    }
    shape->source = RES_NODES;
    return parts_total(shape, err);
}

int nodespec_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                   struct errmsg *err)
{
    struct builder builder = {0};
    char *copy = pool_strdup(pool, text);

    if (!copy)
        return errmsg_nomem(err);
    if (read_nodespec(pool, copy, shape, &builder, err) < 0) {
        builder_discard(&builder);
        return -1;
    }
    *tidy = builder_finish(&builder, pool);
    return *tidy ? 0 : errmsg_nomem(err);
}
