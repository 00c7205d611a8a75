#include "lib/request/array.h"

#include "lib/request/list.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <string.h>

enum { ARRAY_MAX_TEXT = 4096 }; /* Slurm's own limit */

struct range {
    uint64_t first, last, step;
};

/* Reads FIRST, FIRST-LAST, or with steps also FIRST-LAST:STEP. */
static bool read_range(char *text, bool steps, struct range *range)
{
    char *step = text;
    char *last = list_next(&step, ":");
    const char *first = list_next(&last, "-");

    if (!text_number(first, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (last && !text_number(text_trim(last), &range->last))
        return false;
    if (step && (!steps || !last || !text_number(text_trim(step), &range->step)))
        return false;
    return range->first <= range->last && range->step && range->step <= ARRAY_MAX_INDEX;
}

/* Ranges may overlap, but not so much that marking them is slow. */
static int mark_indexes(struct pool *pool, const struct range *ranges, size_t count,
                        struct array *array, struct errmsg *err)
{
    bool *has = pool_array(pool, (size_t)array->last + 1, sizeof *has);
    size_t marks = 0;

    if (!has)
        return errmsg_nomem(err);
    for (size_t i = 0; i < count; i++) {
        for (uint64_t index = ranges[i].first; index <= ranges[i].last; index += ranges[i].step) {
            if (++marks > ARRAY_MAX_INDEX + 1)
                return errmsg_set(err, STATUS_BAD_ARRAY,
                                  "the ranges hold more than the limit of %d indexes; use fewer",
                                  ARRAY_MAX_INDEX);
            if (!has[index])
                array->size++;
            has[index] = true;
        }
    }
    array->has = has;
    return 0;
}

static int write_ranges(struct pool *pool, const struct range *ranges, size_t count,
                        uint64_t running, struct array *array, struct errmsg *err)
{
    struct builder slurm = {0};

    for (size_t i = 0; i < count; i++) {
        builder_printf(&slurm, "%s%u", i ? "," : "", (unsigned)ranges[i].first);
        if (ranges[i].last > ranges[i].first)
            builder_printf(&slurm, "-%u", (unsigned)ranges[i].last);
        if (ranges[i].last > ranges[i].first && ranges[i].step > 1)
            builder_printf(&slurm, ":%u", (unsigned)ranges[i].step);
    }
    if (running && running < array->size)
        builder_printf(&slurm, "%%%u", (unsigned)running);
    array->slurm = builder_finish(&slurm, pool);
    return array->slurm ? 0 : errmsg_nomem(err);
}

int array_parse(struct pool *pool, const char *text, bool steps, struct array *array,
                struct errmsg *err)
{
    size_t length = strlen(text), count = 0;
    struct range *ranges;
    char *limit, *list, *item;
    uint64_t running = 0;

    if (length > ARRAY_MAX_TEXT)
        return errmsg_set(err, STATUS_BAD_ARRAY,
                          "the list is over the limit of %d bytes; use ranges", ARRAY_MAX_TEXT);
    ranges = pool_array(pool, length + 1, sizeof *ranges);
    limit = pool_strdup(pool, text);
    if (!ranges || !limit)
        return errmsg_nomem(err);
    *array = (struct array){0};
    list = list_next(&limit, "%");
    if (limit && *limit && !text_number(text_trim(limit), &running))
        goto malformed;
    for (; (item = list_next(&list, ",")); count++) {
        if (!read_range(item, steps, &ranges[count]))
            goto malformed;
        if (ranges[count].last > ARRAY_MAX_INDEX)
            return errmsg_set(err, STATUS_BAD_ARRAY,
                              "an index is over the limit of %d; number the elements from 0",
                              ARRAY_MAX_INDEX);
        if (ranges[count].last > array->last)
            array->last = (uint32_t)ranges[count].last;
    }
    if (mark_indexes(pool, ranges, count, array, err) < 0)
        return -1;
    return write_ranges(pool, ranges, count, running, array, err);
malformed:
    return errmsg_set(err, STATUS_BAD_ARRAY,
                      "'%.80s' is not a list of indexes; write it like 1-100, 1,3,7-9 or 1-100%%5 "
                      "(for steps, -J 1-9:2)",
                      text);
}
