#include "lib/request/select.h"

#include "lib/request/list.h"
#include "lib/util/text.h"

#include <string.h>

static int read_item(struct pool *pool, struct part *part, const char *key, const char *value,
                     bool first, struct errmsg *err)
{
    const struct {
        const char *key;
        uint32_t min, *field;
    } counts[] = {
        {"ncpus", 1, &part->cpus},
        {"mpiprocs", 1, &part->ranks},
        {"ompthreads", 1, &part->threads},
        {"ngpus", 0, &part->gpus},
    };
    struct nearest nearest = {.word = key};

    (void)first;
    if (!value)
        return part_add_word(pool, part, key, err);
    for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
        if (strcmp(key, counts[i].key) == 0)
            return part_count(key, value, counts[i].min, counts[i].field, err);
        nearest_offer(&nearest, counts[i].key);
    }
    if (strcmp(key, "mem") == 0)
        return part_memory(part, value, err);
    if (strcmp(key, "host") == 0 || strcmp(key, "vnode") == 0) {
        part->host_first = part->words.count == 0;
        return part_add_word(pool, part, value, err);
    }
    if (strcasecmp(value, "true") == 0)
        return part_add_word(pool, part, key, err);
    return errmsg_set(err, STATUS_UNKNOWN_RESOURCE,
                      "%.80s= is not known%s; a part takes ncpus, mpiprocs, ompthreads, mem, "
                      "ngpus, host and PROPERTY=true",
                      key, nearest.hint);
}

int select_parse(struct pool *pool, const char *text, struct shape *shape, const char **tidy,
                 struct errmsg *err)
{
    struct builder builder = {0};
    int result = parts_parse(pool, text, read_item, shape, &builder, err);

    *tidy = builder_finish(&builder, pool);
    if (result < 0)
        return -1;
    for (size_t i = 0; i < shape->count; i++) {
        struct part *part = &shape->parts[i];

        if (!part->cpus)
            part->cpus = 1;
        /* Unlike ppn=, ncpus= gives one line in the node file however large it is. */
        if (!part->ranks)
            part->ranks = 1;
    }
    shape->source = RES_SELECT;
    shape->placement = PLACE_FREE;
    return *tidy ? parts_total(shape, err) : errmsg_nomem(err);
}

int place_parse(struct pool *pool, const char *text, struct shape *shape, struct errmsg *err)
{
    static const struct {
        const char *word;
        bool is_sharing;
        int value;
    } words[] = {
        {"free", false, PLACE_FREE},       {"pack", false, PLACE_PACK},
        {"scatter", false, PLACE_SCATTER}, {"vscatter", false, PLACE_SCATTER},
        {"shared", true, SHARE_ANY},       {"excl", true, SHARE_NONE},
        {"exclhost", true, SHARE_NONE},
    };
    char *rest = pool_strdup(pool, text), *word;
    bool seen[2] = {false, false};

    if (!rest)
        return errmsg_nomem(err);
    while ((word = list_next(&rest, ":"))) {
        size_t i = 0;

        while (i < ARRAY_SIZE(words) && strcasecmp(word, words[i].word) != 0)
            i++;
        if (i == ARRAY_SIZE(words) || seen[words[i].is_sharing])
            return errmsg_set(err, STATUS_BAD_VALUE,
                              "'%.80s' cannot be honoured; give one of free, scatter and pack, and "
                              "one of shared and excl",
                              word);
        seen[words[i].is_sharing] = true;
        if (words[i].is_sharing)
            shape->sharing = (enum sharing)words[i].value;
        else
            shape->placement = (enum placement)words[i].value;
    }
    return 0;
}
