#include "lib/qmgr/nodesfile.h"

#include "lib/request/list.h"
#include "lib/util/text.h"

#include <search.h>
#include <string.h>
#include <strings.h>

enum { MAX_PROPERTIES = 256, MAX_NOTICES = 256 };

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct old_node *)a)->name, ((const struct old_node *)b)->name);
}

static int add_notice(struct old_nodes *nodes, const char *text, struct errmsg *err)
{
    if (text && (nodes->notices.count == MAX_NOTICES || words_has(&nodes->notices, text)))
        return 0;
    return words_add(&nodes->notices, nodes->pool, text) < 0 ? errmsg_nomem(err) : 0;
}

/* The node of that name, which is added if it is new. ":ts" marked a time-shared node. */
static struct old_node *find_node(struct old_nodes *nodes, const char *name, struct errmsg *err)
{
    struct old_node *node = pool_array(nodes->pool, 1, sizeof *node), **found = NULL;
    const char *colon = strchr(name, ':');

    name = colon && !strcasecmp(colon, ":ts") ? pool_strndup(nodes->pool, name, strlen(name) - 3)
                                              : name;
    if (name && !text_only(name, TEXT_LETTERS TEXT_DIGITS "_-.[]")) {
        errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not the name of a node", name);
        return NULL;
    }
    if (node && name) {
        node->name = name;
        found = tsearch(node, &nodes->by_name, compare_names);
    }
    if (!found) {
        errmsg_nomem(err);
        return NULL;
    }
    if (*found == node)
        nodes->last = *(nodes->last ? &nodes->last->next : &nodes->first) = node;
    return *found;
}

static int add_properties(struct old_nodes *nodes, struct old_node *node, const char *text,
                          struct errmsg *err)
{
    struct words names = {0};

    if (list_names(nodes->pool, text, &names, err) < 0)
        return -1;
    for (size_t i = 0; i < names.count; i++) {
        if (node->properties.count == MAX_PROPERTIES)
            return errmsg_set(err, STATUS_BAD_VALUE, "over the limit of %d properties",
                              MAX_PROPERTIES);
        if (!words_has(&node->properties, names.item[i]) &&
            words_add(&node->properties, nodes->pool, names.item[i]) < 0)
            return errmsg_nomem(err);
    }
    return 0;
}

static int set_count(uint32_t *count, const char *key, const char *text, struct errmsg *err)
{
    uint32_t old = *count;

    if (list_count(key, text, 0, SHAPE_MAX_CPUS, STATUS_BAD_VALUE, count, err) < 0)
        return -1;
    if (old && old != *count)
        return errmsg_set(err, STATUS_BAD_VALUE, "has both %s=%u and %s=%u; keep one", key, old,
                          key, *count);
    return 0;
}

static int set_key(struct old_nodes *nodes, struct old_node *node, const char *key,
                   const char *text, struct errmsg *err)
{
    if (!strcasecmp(key, "np") || !strcasecmp(key, "resources_available.ncpus"))
        return set_count(&node->slots, key, text, err);
    if (!strcasecmp(key, "gpus") || !strcasecmp(key, "resources_available.ngpus"))
        return set_count(&node->gpus, key, text, err);
    if (!strcasecmp(key, "properties"))
        return add_properties(nodes, node, text, err);
    return add_notice(nodes,
                      pool_printf(nodes->pool, "%.80s: is left out of the nodes' lines", key), err);
}

/* Cuts off the next word. Blanks around '=' do not end one, nor do those within quotes. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, TEXT_BLANKS), *from = word, *to = word;
    bool quoted = false;

    if (*word == '#')
        return NULL;
    while (*from) {
        size_t blanks = quoted ? 0 : strspn(from, TEXT_BLANKS);

        if (blanks && from[blanks] != '=' && to[-1] != '=')
            break;
        quoted ^= *from == '"';
        if (blanks)
            from += blanks;
        else
            *to++ = *from++;
    }
    *rest = from + (*from != '\0');
    *to = '\0';
    return *word ? word : NULL;
}

static int parse_line(struct old_nodes *nodes, char *rest, struct errmsg *err)
{
    const struct old_node *last = nodes->last;
    char *word = next_word(&rest);
    struct old_node *node = word ? find_node(nodes, word, err) : NULL;

    if (!node)
        return word ? -1 : 0;
    if (nodes->last == last &&
        add_notice(nodes,
                   pool_printf(nodes->pool,
                               "node %s: is listed twice; it gets the properties of both",
                               node->name),
                   err) < 0)
        return -1;
    while ((word = next_word(&rest))) {
        const char *text = list_value(word);

        if (set_key(nodes, node, text ? word : "properties", text ? text : word, err) < 0)
            return errmsg_prefix(err, "node %s", node->name);
    }
    return 0;
}

int old_nodes_parse(struct old_nodes *nodes, const char *text, unsigned *line, struct errmsg *err)
{
    for (*line = 1; *text; ++*line) {
        size_t length = strcspn(text, "\r\n");
        char *copy = pool_strndup(nodes->pool, text, length);

        if (!copy)
            return errmsg_nomem(err);
        if (parse_line(nodes, copy, err) < 0)
            return -1;
        text += length + (text_after(text + length, "\r\n") ? 2 : text[length] != '\0');
    }
    return 0;
}

int old_nodes_edit(struct old_nodes *nodes, const struct qmgr_command *command, struct errmsg *err)
{
    for (size_t i = 0; i < command->names.count; i++) {
        struct old_node *node = find_node(nodes, command->names.item[i], err);

        if (!node)
            return -1;
        for (const struct qmgr_change *change = command->changes; change; change = change->next)
            if (change->sign == '-' ? errmsg_set(err, STATUS_USAGE, "-= is not part of a dump")
                                    : set_key(nodes, node, change->name, change->text, err) < 0)
                return errmsg_prefix(err, "node %s", node->name);
    }
    return 0;
}

static void keep(void *node)
{
    (void)node;
}

void old_nodes_release(struct old_nodes *nodes)
{
    tdestroy(nodes->by_name, keep);
}
