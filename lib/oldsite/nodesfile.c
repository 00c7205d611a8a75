#include "lib/oldsite/nodesfile.h"

#include "lib/oldsite/lines.h"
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

/* A NULL text is one for which memory ran out. */
static int add_notice(struct old_nodes *nodes, const char *text, struct errmsg *err)
{
    if (!text)
        return errmsg_nomem(err);
    if (nodes->notices.count == MAX_NOTICES || words_has(&nodes->notices, text))
        return 0;
    return words_add(&nodes->notices, nodes->pool, text) < 0 ? errmsg_nomem(err) : 0;
}

/* The node of that name, which is added if it is new. */
static struct old_node *find_node(struct old_nodes *nodes, const char *name, struct errmsg *err)
{
    struct old_node *node = pool_array(nodes->pool, 1, sizeof *node), **found = NULL;
    const char *colon = strchr(name, ':');

    /* This marked a time-shared node. */
    if (colon && strcasecmp(colon, ":ts") == 0)
        name = pool_strndup(nodes->pool, name, (size_t)(colon - name));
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
    if (*found != node)
        return *found;
    if (nodes->last)
        nodes->last->next = node;
    else
        nodes->first = node;
    nodes->last = node;
    return node;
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

static bool is_slots(const char *key)
{
    return strcasecmp(key, "np") == 0 || strcasecmp(key, "resources_available.ncpus") == 0;
}

static bool is_gpus(const char *key)
{
    return strcasecmp(key, "gpus") == 0 || strcasecmp(key, "resources_available.ngpus") == 0;
}

bool old_nodes_keep(const char *key)
{
    return is_slots(key) || is_gpus(key) || strcasecmp(key, "properties") == 0;
}

static int set_key(struct old_nodes *nodes, struct old_node *node, const char *key,
                   const char *text, struct errmsg *err)
{
    if (is_slots(key))
        return set_count(&node->slots, key, text, err);
    if (is_gpus(key))
        return set_count(&node->gpus, key, text, err);
    if (old_nodes_keep(key))
        return add_properties(nodes, node, text, err);
    return add_notice(nodes,
                      pool_printf(nodes->pool, "%.80s: is left out of the nodes' lines", key), err);
}

/* Adds a whole line to the settings, or with a key one of its pairs that is not kept. */
static int list_setting(struct old_nodes *nodes, const struct old_node *node, unsigned line,
                        const char *key, const char *value, struct errmsg *err)
{
    struct old_setting setting = {OLD_NODES,  nodes->file, line,  "node",
                                  node->name, key,         value, .adds = true};

    if (!nodes->settings)
        return 0;
    return old_settings_add(nodes->settings, setting, err) ? 0 : -1;
}

static int parse_words(struct old_nodes *nodes, struct old_node *node, char *rest, unsigned line,
                       struct errmsg *err)
{
    char *word;

    while ((word = old_next_word(&rest))) {
        const char *key = word, *text = list_value(word);

        if (!text) {
            key = "properties";
            text = word;
        }
        if (set_key(nodes, node, key, text, err) < 0)
            return errmsg_prefix(err, "node %s", node->name);
        if (!old_nodes_keep(key) && list_setting(nodes, node, line, key, text, err) < 0)
            return -1;
    }
    return 0;
}

static int parse_line(struct old_nodes *nodes, char *rest, unsigned line, struct errmsg *err)
{
    const struct old_node *last = nodes->last;
    const char *name = old_next_word(&rest), *whole;
    struct old_node *node;

    if (!name)
        return 0;
    node = find_node(nodes, name, err);
    if (!node)
        return -1;
    if (nodes->last == last) {
        const char *notice = pool_printf(
            nodes->pool, "node %s: is listed twice; it gets the properties of both", node->name);

        if (add_notice(nodes, notice, err) < 0)
            return -1;
    }
    whole = pool_strdup(nodes->pool, rest + strspn(rest, TEXT_BLANKS));
    if (!whole)
        return errmsg_nomem(err);
    if (list_setting(nodes, node, line, NULL, whole, err) < 0)
        return -1;
    return parse_words(nodes, node, rest, line, err);
}

int old_nodes_parse(struct old_nodes *nodes, const char *text, unsigned *line, struct errmsg *err)
{
    struct old_lines lines = {.pool = nodes->pool, .rest = text};
    char *content;
    int found;

    *line = 1;
    while ((found = old_lines_next(&lines, &content, err)) > 0) {
        *line = lines.number;
        if (parse_line(nodes, content, lines.number, err) < 0)
            return -1;
    }
    return found;
}

static int change_node(struct old_nodes *nodes, struct old_node *node,
                       const struct qmgr_change *change, struct errmsg *err)
{
    for (; change; change = change->next) {
        if (change->sign == '-')
            return errmsg_set(err, STATUS_USAGE, "-= is not part of a dump");
        if (set_key(nodes, node, change->name, change->text, err) < 0)
            return -1;
    }
    return 0;
}

int old_nodes_edit(struct old_nodes *nodes, const struct qmgr_command *command, struct errmsg *err)
{
    for (size_t i = 0; i < command->names.count; i++) {
        struct old_node *node = find_node(nodes, command->names.item[i], err);

        if (!node)
            return -1;
        if (change_node(nodes, node, command->changes, err) < 0)
            return errmsg_prefix(err, "node %s", node->name);
    }
    return 0;
}

void old_nodes_release(struct old_nodes *nodes)
{
    tdestroy(nodes->by_name, old_keep);
}
