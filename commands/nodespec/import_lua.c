/* import_lua.c: the queues of an old server as a policy that an administrator can read and edit. */
#include "commands/nodespec/import.h"

#include "commands/common/command.h"
#include "lib/qmgr/counterpart.h"
#include "lib/util/text.h"

#include <string.h>

enum { LINE_WIDTH = 96 };

static const char *lua_string(const char *text)
{
    struct builder string = {0};

    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        builder_printf(&string,
                       *c < ' ' || *c == 0x7f ? "\\%03d"
                       : strchr("\\\"", *c)   ? "\\%c"
                                              : "%c",
                       *c);
    return command_printf("\"%s\"", (char *)command_need(builder_finish(&string, &command_pool)));
}

/* On one line if the items fit, and otherwise one to a line. */
static void print_table(const char *key, const struct words *items)
{
    size_t width = strlen(key) + strlen("   = { },");
    bool fits;

    for (size_t i = 0; i < items->count; i++)
        width += strlen(items->item[i]) + 2;
    fits = width <= LINE_WIDTH;
    printf("  %s = {", key);
    for (size_t i = 0; i < items->count; i++)
        printf(fits ? " %s%s" : "\n    %s%s", items->item[i],
               fits && i + 1 == items->count ? " " : ",");
    printf(fits ? "},\n" : "\n  },\n");
}

static void print_plain(const struct value *value)
{
    const char *key = value->setting->key, *text = value->items.count ? value->items.item[0] : "";
    struct words items = {0};

    if (value->setting->kind == SETTING_LIST) {
        for (size_t i = 0; i < value->items.count; i++)
            command_add(&items, lua_string(value->items.item[i]));
        print_table(key, &items);
    } else if (value->setting->kind == SETTING_FLAG) {
        printf("  %s = %s,\n", key, *text == 'T' ? "true" : "false");
    } else {
        printf("  %s = %s,\n", key,
               value->setting->kind == SETTING_NUMBER ? text : lua_string(text));
    }
}

static bool falls_short(const struct section *section, const struct value *value)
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
    const bool *implied = setting_implied_flag(value->setting, queue);
    struct queue blank = queue_open(NULL);
    int differs = value_differs(queue, &blank, &command_pool, value);

    if (differs < 0)
        command_need(NULL);
    /* As a nodespec, neednodes has become the default nodes. */
    if (differs && value->resource == RES_NEEDNODES && neednodes_is_nodespec(value->items.item[0]))
        return false;
    return value->setting->key && (implied ? *implied : differs) && !falls_short(section, value);
}

static void print_settings(const struct section *section, struct queue queue)
{
    struct words resources = {0};
    struct value value = {0};

    while (value_next(&value, section_scope(section))) {
        bool needed = is_needed(section, &queue, &value);

        if (needed && setting_has_resources(value.setting))
            command_add(&resources, command_printf("%s = %s", resource_name(value.resource),
                                                   lua_string(value.items.item[0])));
        else if (needed)
            print_plain(&value);
        if (resources.count && value.resource == RES_COUNT - 1) {
            print_table(value.setting->key, &resources);
            resources = (struct words){0};
        }
    }
}

static void print_comment(const char *text)
{
    char *safe = command_printf("%s", text);

    text_make_safe(safe);
    printf("  -- %s\n", safe);
}

static void print_left_out(const struct section *section, struct queue queue)
{
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        const char *more = entry->values.count > 1 ? ", ..." : "";
        const bool *implied = NULL;
        struct errmsg note;
        struct value value;
        bool ours = entry_value(entry, section_scope(section), &value);

        if (ours)
            implied = setting_implied_flag(value.setting, &queue);
        if (ours && !value.setting->key && counterpart_note(section, entry, &note))
            print_comment(command_printf("%s = %s: left out;%s", entry->name, entry->values.item[0],
                                         strrchr(note.text, ';') + 1));
        else if (counterpart_note(section, entry, &note))
            print_comment(
                command_printf("%s (was %.60s%s)", note.text, entry->values.item[0], more));
        else if (implied && !*implied)
            print_comment(command_printf("%s: was not in force (%.60s%s)", entry->name,
                                         entry->values.item[0], more));
    }
}

static void print_section(const char *title, const struct section *section,
                          const struct queue *queue)
{
    printf("\n%s {\n", title);
    if (section->name && !strcasecmp(section->name, "default") && !queue->partition &&
        !queue->routing)
        printf("  partition = \"%s" RENAMED "\",\n", section->name);
    print_settings(section, *queue);
    print_left_out(section, *queue);
    printf("}\n");
}

void import_print_lua(const struct old_site *site)
{
    printf("-- The old server's queues, from nodespec import. See nodespec.lua(5).\n");
    print_section("server", &site->store.server, policy_server_settings(site->policy));
    for (const struct section *section = site->store.queues; section; section = section->next)
        print_section(command_printf("queue %s", lua_string(section->name)), section,
                      policy_queue(site->policy, section->name));
}
