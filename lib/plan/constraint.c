#include "lib/plan/constraint.h"

#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 256, MAX_DEPTH = 8 };

static bool has_feature(const char *name, size_t length, const struct inventory *inventory,
                        const struct node_class *class)
{
    char copy[NAME_SIZE];
    int feature;

    if (length >= sizeof copy)
        return false;
    memcpy(copy, name, length);
    copy[length] = '\0';
    feature = inventory_feature(inventory, copy);
    return feature >= 0 && class_has_feature(class, (uint32_t)feature);
}

/* The value so far inside one pair of parentheses. Slurm reads from left to right, with no
 * precedence between its operators. */
struct level {
    bool value;
    bool next_is_or;
};

static void combine(struct level *level, bool term)
{
    if (level->next_is_or)
        level->value = level->value || term;
    else
        level->value = level->value && term;
}

bool constraint_holds(const char *constraint, const struct inventory *inventory,
                      const struct node_class *class)
{
    struct level levels[MAX_DEPTH] = {{.value = true}};
    size_t depth = 0;

    for (const char *at = constraint; at && *at;) {
        size_t length = strcspn(at, "&,|()");

        if (length) {
            combine(&levels[depth], has_feature(at, length, inventory, class));
            at += length;
            continue;
        }
        if (*at == '(') {
            if (++depth == MAX_DEPTH)
                return false;
            levels[depth] = (struct level){.value = true};
        } else if (*at == ')') {
            if (depth-- == 0)
                return false;
            combine(&levels[depth], levels[depth + 1].value);
        } else {
            levels[depth].next_is_or = *at == '|';
        }
        at++;
    }
    return levels[0].value;
}

bool constraint_has_counts(const char *constraint)
{
    return constraint && *constraint == '[' && strchr(constraint, '*');
}

size_t constraint_read_counts(struct pool *pool, const char *constraint,
                              struct counted_feature *counts, size_t room)
{
    const char *at = constraint;
    size_t count = 0;

    if (!constraint_has_counts(constraint))
        return 0;
    do {
        const char *start = at + 1, *star = strchr(start, '*');
        size_t digits = star ? strspn(star + 1, TEXT_DIGITS) : 0;

        if (count == room || digits == 0 || digits > 9 || star == start)
            return 0;
        counts[count].constraint = pool_strndup(pool, start, (size_t)(star - start));
        counts[count].nodes = (uint32_t)strtoul(star + 1, NULL, 10);
        if (!counts[count].constraint || !counts[count].nodes)
            return 0;
        count++;
        at = star + 1 + digits;
    } while (*at == '&');
    return text_equal(at, "]") ? count : 0;
}
