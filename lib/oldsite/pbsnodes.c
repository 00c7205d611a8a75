#include "lib/oldsite/pbsnodes.h"

#include "lib/request/list.h"
#include "lib/request/shape.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <libxml/parser.h>
#include <string.h>
#include <strings.h>

static bool is_element(const xmlNode *element, const char *name)
{
    return element->type == XML_ELEMENT_NODE && strcasecmp((const char *)element->name, name) == 0;
}

/* The status is a list such as "opsys=linux,physmem=16318408kb,ncpus=8". */
static int read_memory(char *status, uint64_t *megabytes, struct errmsg *err)
{
    char shown[UNITS_TEXT_SIZE], *item;
    uint64_t bytes;

    while ((item = list_next(&status, ","))) {
        const char *size = text_after(item, "physmem=");

        if (!size)
            continue;
        if (size_parse(size, &bytes, shown, err) < 0)
            return errmsg_prefix(err, "physmem");
        *megabytes = bytes / MEGABYTE;
    }
    return 0;
}

static int read_field(struct pool *pool, const xmlNode *field, char *text,
                      struct old_node_status *status, struct errmsg *err)
{
    struct old_node *node = &status->node;

    if (is_element(field, "name"))
        node->name = text;
    else if (is_element(field, "note"))
        status->note = text;
    else if (is_element(field, "state"))
        status->offline = strstr(text, "offline") != NULL;
    else if (is_element(field, "status"))
        return read_memory(text, &status->megabytes, err);
    else if (is_element(field, "np"))
        return list_count("np", text, 0, SHAPE_MAX_CPUS, STATUS_BAD_VALUE, &node->slots, err);
    else if (is_element(field, "gpus"))
        return list_count("gpus", text, 0, SHAPE_MAX_CPUS, STATUS_BAD_VALUE, &node->gpus, err);
    else if (is_element(field, "properties"))
        return list_names(pool, text, &node->properties, err);
    return 0;
}

static int read_node(struct pool *pool, const xmlNode *element, struct old_node_status *status,
                     struct errmsg *err)
{
    for (const xmlNode *field = element->children; field; field = field->next) {
        char *text;

        if (field->type != XML_ELEMENT_NODE || !field->children || !field->children->content)
            continue;
        text = pool_strdup(pool, (const char *)field->children->content);
        if (!text)
            return errmsg_nomem(err);
        text = text_trim(text);
        if (*text && read_field(pool, field, text, status, err) < 0)
            return -1;
    }
    if (!status->node.name || !text_is_name(status->node.name))
        return errmsg_set(err, STATUS_BAD_VALUE, "a <Node> has no <name>, or one that is no name");
    return 0;
}

static int read_nodes(struct pool *pool, const xmlNode *root, struct old_node_status **end,
                      unsigned *line, struct errmsg *err)
{
    for (const xmlNode *element = root->children; element; element = element->next) {
        if (!is_element(element, "Node"))
            continue;
        *line = (unsigned)xmlGetLineNo(element);
        *end = pool_array(pool, 1, sizeof **end);
        if (!*end)
            return errmsg_nomem(err);
        (*end)->line = *line;
        if (read_node(pool, element, *end, err) < 0)
            return -1;
        end = &(*end)->next;
    }
    return 0;
}

int old_pbsnodes_parse(struct pool *pool, const char *text, struct old_node_status **nodes,
                       unsigned *line, struct errmsg *err)
{
    int options = XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NOCDATA |
                  XML_PARSE_BIG_LINES | XML_PARSE_IGNORE_ENC;
    const xmlNode *root;
    xmlDoc *document;
    int result;

    *nodes = NULL;
    *line = 1;
    text += strspn(text, TEXT_BLANKS "\r\n");
    if (strlen(text) > OLD_PBSNODES_MAX_BYTES)
        return errmsg_set(err, STATUS_FAILED, "is over the limit of %d MB",
                          OLD_PBSNODES_MAX_BYTES >> 20);
    /* Torque copies notes in whatever encoding they were typed, and Latin-1 takes any byte. */
    document = xmlReadMemory(text, (int)strlen(text), NULL, "ISO-8859-1", options);
    root = xmlDocGetRootElement(document);
    if (root && is_element(root, "Data"))
        result = read_nodes(pool, root, nodes, line, err);
    else
        result = errmsg_set(err, STATUS_BAD_VALUE,
                            "is not the whole XML of pbsnodes -x; save it again with that command");
    xmlFreeDoc(document);
    return result;
}
