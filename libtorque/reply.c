#include "libtorque/reply.h"

#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

static bool is_wanted(const struct attrl *wanted, const char *name, const char *resource)
{
    if (!wanted)
        return true;
    for (const struct attrl *entry = wanted; entry; entry = entry->next) {
        bool any_resource = !entry->resource || !*entry->resource;

        if (text_equal(entry->name, name) &&
            (any_resource || text_equal(entry->resource, resource)))
            return true;
    }
    return false;
}

/* Each item and its strings are one allocation. */
static struct batch_status *new_object(const char *name)
{
    struct batch_status *object = calloc(1, sizeof *object + strlen(name) + 1);

    if (object)
        object->name = memcpy(object + 1, name, strlen(name) + 1);
    return object;
}

static struct attrl *new_attribute(const char *name, const char *resource, const char *value)
{
    struct attrl *attribute =
        calloc(1, sizeof *attribute + strlen(name) + strlen(resource) + strlen(value) + 3);

    if (!attribute)
        return NULL;
    attribute->name = (char *)(attribute + 1);
    attribute->resource = stpcpy(attribute->name, name) + 1;
    attribute->value = stpcpy(attribute->resource, resource) + 1;
    memcpy(attribute->value, value, strlen(value) + 1);
    if (!*resource)
        attribute->resource = NULL;
    return attribute;
}

int reply_parse(char *text, const struct attrl *wanted, struct batch_status **list)
{
    struct batch_status **next_object = list;
    struct attrl **next_attribute = NULL;

    *list = NULL;
    while (text && *text) {
        /* A line is an object's name, or has none and then the three fields of an attribute. */
        char *line = strsep(&text, "\n");
        const char *object = strsep(&line, "\t"), *name = strsep(&line, "\t");
        const char *resource = strsep(&line, "\t");

        if (*object) {
            *next_object = new_object(object);
            if (!*next_object)
                goto failed;
            next_attribute = &(*next_object)->attribs;
            next_object = &(*next_object)->next;
        } else if (line && next_attribute && is_wanted(wanted, name, resource)) {
            *next_attribute = new_attribute(name, resource, line);
            if (!*next_attribute)
                goto failed;
            next_attribute = &(*next_attribute)->next;
        }
    }
    return 0;
failed:
    pbs_statfree(*list);
    *list = NULL;
    return -1;
}

void pbs_statfree(struct batch_status *list)
{
    for (struct batch_status *rest; list; list = rest) {
        for (struct attrl *attribute = list->attribs, *next; attribute; attribute = next) {
            next = attribute->next;
            free(attribute);
        }
        rest = list->next;
        free(list);
    }
}
