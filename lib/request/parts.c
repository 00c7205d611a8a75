#include "lib/request/parts.h"

#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <ctype.h>
#include <string.h>

int part_count(const char *key, const char *value, uint32_t min, uint32_t *field,
               struct errmsg *err)
{
    if (*field)
        return errmsg_set(err, STATUS_SYNTAX,
                          "%s is given twice in one part; keep one, or put '+' between parts", key);
    return list_count(key, value, min, SHAPE_MAX_CPUS, STATUS_SYNTAX, field, err);
}

int part_memory(struct part *part, const char *value, struct errmsg *err)
{
    char shown[UNITS_TEXT_SIZE];

    if (part->memory)
        return errmsg_set(err, STATUS_SYNTAX, "mem is given twice in one part; keep one");
    if (size_parse(value, &part->memory, shown, err) < 0)
        return errmsg_prefix(err, "mem");
    part->names_memory = true;
    return 0;
}

int part_add_word(struct pool *pool, struct part *part, const char *word, struct errmsg *err)
{
    if (!text_is_name(word))
        return errmsg_set(err, STATUS_BAD_VALUE,
                          "'%.80s' is not a property or host name; use letters, digits, '_', '-' "
                          "and '.', with '+' between hosts",
                          word);
    if (words_has(&part->words, word))
        return 0;
    if (part->words.count == SHAPE_MAX_WORDS)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "a part has more than the limit of %d properties; name fewer",
                          SHAPE_MAX_WORDS);
    return words_add(&part->words, pool, word) < 0 ? errmsg_nomem(err) : 0;
}

static int read_count(const char *text, struct part *part, struct errmsg *err)
{
    uint64_t count;

    if (!text_number(text, &count))
        return errmsg_set(
            err, STATUS_BAD_VALUE,
            "'%.80s' is not a whole number; start a part like 2:ppn=4, or with a host name", text);
    if (count == 0)
        return errmsg_set(err, STATUS_SYNTAX,
                          "a part asks for 0 nodes; ask for 1 or more, or remove the part");
    if (count > SHAPE_MAX_SLOTS)
        return errmsg_set(err, STATUS_EXCEEDS, "%.80s is over the limit of %d; ask for fewer", text,
                          SHAPE_MAX_SLOTS);
    part->count = (uint32_t)count;
    return 0;
}

static int read_part(struct pool *pool, char *text, part_item_fn *read_item, struct part *part,
                     struct builder *tidy, struct errmsg *err)
{
    size_t start = tidy->length;
    char *item;

    part->count = 1;
    for (bool first = true; (item = list_next(&text, ":")); first = false) {
        char *value = list_value(item);
        int result;

        if (!*item)
            return errmsg_set(err, STATUS_BAD_VALUE,
                              "a ':' has nothing on one side; add a property or remove the ':'");
        for (char *c = item; value && *c; c++)
            *c = (char)tolower((unsigned char)*c);
        if (!first)
            builder_add(tidy, ":", 1);
        builder_add(tidy, item, strlen(item));
        if (value) {
            builder_add(tidy, "=", 1);
            builder_add(tidy, value, strlen(value));
        }
        /* "-1" and ".5" were meant as counts too, and get that message. */
        if (first && !value && strchr(TEXT_DIGITS "-.", *item))
            result = read_count(item, part, err);
        else
            result = read_item(pool, part, item, value, first, err);
        if (result < 0)
            return -1;
    }
    part->text = tidy->failed ? NULL : pool_strdup(pool, tidy->text + start);
    return part->text ? 0 : errmsg_nomem(err);
}

int parts_parse(struct pool *pool, const char *text, part_item_fn *read_item, struct shape *shape,
                struct builder *tidy, struct errmsg *err)
{
    size_t count = 1 + text_count(text, '+');
    char *rest, *written;

    if (count > SHAPE_MAX_PARTS)
        return errmsg_set(
            err, STATUS_EXCEEDS,
            "%zu parts are over the limit of %d; use counts and properties in place of host names",
            count, SHAPE_MAX_PARTS);
    *shape = (struct shape){.parts = pool_array(pool, count, sizeof *shape->parts)};
    rest = pool_strdup(pool, text);
    if (!shape->parts || !rest)
        return errmsg_nomem(err);
    while ((written = list_next(&rest, "+"))) {
        if (!*written && count == 1)
            return errmsg_set(err, STATUS_BAD_VALUE,
                              "nothing is asked for; start with a count or a host name");
        if (!*written)
            return errmsg_set(err, STATUS_BAD_VALUE, "nothing %s '+'; add a part or remove the '+'",
                              shape->count ? "follows" : "comes before");
        if (shape->count)
            builder_add(tidy, "+", 1);
        if (read_part(pool, written, read_item, &shape->parts[shape->count++], tidy, err) < 0)
            return -1;
    }
    return 0;
}

int parts_total(struct shape *shape, struct errmsg *err)
{
    uint64_t ranks = 0;

    shape->pieces = shape->slots = 0;
    for (size_t i = 0; i < shape->count; i++) {
        const struct part *part = &shape->parts[i];

        shape->pieces += part->count;
        shape->slots += (uint64_t)part->count * part->cpus;
        ranks += (uint64_t)part->count * part->ranks;
    }
    if (shape->slots > SHAPE_MAX_SLOTS || ranks > SHAPE_MAX_SLOTS)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "the slots in all are over the limit of %d; ask for fewer",
                          SHAPE_MAX_SLOTS);
    return 0;
}
