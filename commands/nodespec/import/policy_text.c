#include "commands/nodespec/import/policy_text.h"

#include "commands/nodespec/import/partitions.h"
#include "lib/qmgr/counterpart.h"
#include "lib/util/text.h"

#include <string.h>

enum { LINE_WIDTH = 96 };

static const char *quoted(const char *text)
{
    struct builder string = {0};

    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == 0x7f)
            builder_printf(&string, "\\%03d", *c);
        else if (*c == '\\' || *c == '"')
            builder_printf(&string, "\\%c", *c);
        else
            builder_printf(&string, "%c", *c);
    }
    return command_printf("\"%s\"", finish(&string));
}

/* On one line if the items fit, and otherwise one to a line. */
static void write_table(struct builder *lua, const char *key, const struct words *items)
{
    const char *line = command_printf("  %s = { %s },", key, joined(items, ", "));

    if (items->count == 0)
        builder_printf(lua, "  %s = {},\n", key);
    else if (strlen(line) <= LINE_WIDTH)
        builder_printf(lua, "%s\n", line);
    else
        builder_printf(lua, "  %s = {\n    %s,\n  },\n", key, joined(items, ",\n    "));
}

static void write_plain(struct builder *lua, const struct value *value)
{
    const char *key = value->setting->key;
    const char *text = value->items.count ? value->items.item[0] : "";
    struct words items = {0};

    switch (value->setting->kind) {
    case SETTING_LIST:
        for (size_t i = 0; i < value->items.count; i++)
            command_add(&items, quoted(value->items.item[i]));
        write_table(lua, key, &items);
        break;
    case SETTING_FLAG:
        builder_printf(lua, "  %s = %s,\n", key, strcmp(text, "True") == 0 ? "true" : "false");
        break;
    case SETTING_NUMBER:
        builder_printf(lua, "  %s = %s,\n", key, text);
        break;
    default:
        builder_printf(lua, "  %s = %s,\n", key, quoted(text));
    }
}

/* Such as a default nodect, which is counted from a job's nodes. */
static bool is_default_with_no_effect(const struct section *section, const struct value *value)
{
    const struct store_entry *entry =
        section_find(section, command_need((void *)value_name(&command_pool, value)));
    struct errmsg note;

    return entry && value->setting->kind == SETTING_DEFAULTS &&
           counterpart_note(section, entry, &note);
}

/* Whether the value belongs in the Lua table, and if so reads it. */
static bool is_needed(const struct section *section, struct queue *queue, struct value *value)
{
    const bool *in_force = setting_implied_flag(value->setting, queue);
    struct queue blank = queue_open(NULL);
    int differs = value_differs(queue, &blank, &command_pool, value);

    if (differs < 0)
        command_need(NULL);
    if (!value->setting->key || is_default_with_no_effect(section, value))
        return false;
    /* In Lua, to give a list is to put it in force. */
    if (in_force)
        return *in_force;
    /* As a nodespec, neednodes has become the default nodes. */
    if (differs && value->resource == RES_NEEDNODES)
        return !neednodes_is_nodespec(value->items.item[0]);
    return differs > 0;
}

static void write_settings(struct builder *lua, const struct section *section, struct queue queue)
{
    struct words resources = {0};
    struct value value = {0};

    while (value_next(&value, section_scope(section))) {
        bool needed = is_needed(section, &queue, &value);

        if (needed && setting_has_resources(value.setting))
            command_add(&resources, command_printf("%s = %s", resource_name(value.resource),
                                                   quoted(value.items.item[0])));
        else if (needed)
            write_plain(lua, &value);
        if (resources.count && value.resource == RES_COUNT - 1) {
            write_table(lua, value.setting->key, &resources);
            resources = (struct words){0};
        }
    }
}

/* Why the table lacks an entry, or NULL if it has it. */
static char *why_left_out(const struct section *section, const struct store_entry *entry,
                          struct queue *queue)
{
    const char *first = entry->values.item[0], *more = entry->values.count > 1 ? ", ..." : "";
    const bool *in_force;
    struct errmsg note;
    struct value value;

    if (counterpart_note(section, entry, &note))
        return command_printf("%s (was %.60s%s)", note.text, first, more);
    if (!entry_value(entry, section_scope(section), &value))
        return NULL;
    in_force = setting_implied_flag(value.setting, queue);
    if (in_force && !*in_force)
        return command_printf("%s: was not in force (%.60s%s)", entry->name, first, more);
    return NULL;
}

static void write_left_out(struct builder *lua, const struct section *section, struct queue queue)
{
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        char *why = why_left_out(section, entry, &queue);

        if (why)
            builder_printf(lua, "  -- %s\n", text_make_safe(why));
    }
}

static void write_section(const struct site *site, struct builder *lua,
                          const struct section *section, const struct queue *queue)
{
    bool has_own_partition = section->name && !queue->partition && !queue->routing;

    if (section->name)
        builder_printf(lua, "\nqueue %s {\n", quoted(section->name));
    else
        builder_printf(lua, "\nserver {\n");
    if (has_own_partition && strcmp(partition_name(section->name), section->name) != 0)
        builder_printf(lua, "  partition = %s,\n", quoted(partition_name(section->name)));
    write_settings(lua, section, *queue);
    if (!site->folder)
        write_left_out(lua, section, *queue);
    builder_printf(lua, "}\n");
}

void policy_text_write(const struct site *site, struct builder *lua)
{
    builder_printf(lua, "-- The old server's queues, from nodespec import. See nodespec.lua(5).\n");
    write_section(site, lua, &site->store.server, policy_server_settings(site->policy));
    for (const struct section *section = site->store.queues; section; section = section->next)
        write_section(site, lua, section, policy_queue(site->policy, section->name));
}
