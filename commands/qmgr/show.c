#include "commands/qmgr/show.h"

#include "commands/common/command.h"
#include "lib/policy/listed.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"

#include <string.h>

static bool is_wanted(const struct qmgr_change *filter, const char *name)
{
    for (const struct qmgr_change *wanted = filter; wanted; wanted = wanted->next)
        if (entry_is_named(name, wanted->name))
            return true;
    return !filter;
}

static void list_section(const struct section *section, const char *title,
                         const struct qmgr_change *filter, struct builder *out)
{
    builder_printf(out, "%s %s\n", section->name ? "Queue" : "Server", title);
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        if (!is_wanted(filter, entry->name))
            continue;
        builder_printf(out, "\t%s = ", entry->name);
        for (size_t i = 0; i < entry->values.count; i++)
            builder_printf(out, "%s%s", i ? "," : "", entry->values.item[i]);
        builder_printf(out, "\n");
    }
    builder_printf(out, "\n");
}

static const char *quote_for(const char *text)
{
    if (*text && !strpbrk(text, TEXT_BLANKS ",;#\"'\\"))
        return "";
    return strchr(text, '"') ? "'" : "\"";
}

static void print_section(const struct section *section, const struct qmgr_change *filter,
                          struct builder *out)
{
    const char *object = section->name ? command_printf("queue %s", section->name) : "server";

    if (section->name)
        builder_printf(out, "#\n# Create and define %s\n#\ncreate %s\n", object, object);
    else
        builder_printf(out, "#\n# Set server attributes.\n#\n");
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        for (size_t i = 0; is_wanted(filter, entry->name) && i < entry->values.count; i++) {
            const char *text = entry->values.item[i], *quote = quote_for(text);

            builder_printf(out, "set %s %s %s %s%s%s\n", object, entry->name, i ? "+=" : "=", quote,
                           text, quote);
        }
    }
}

static bool is_partition(const struct view *view, const char *name)
{
    const struct inventory *inventory = view->inventory();

    return inventory && inventory_partition(inventory, name);
}

static int show_queue(const struct view *view, const struct qmgr_command *command, const char *name,
                      struct builder *out, struct errmsg *err)
{
    struct section listed;

    if (!policy_queue(view->policy, name) && !is_partition(view, name))
        return qmgr_unknown_queue(view->store, name, err);
    if (listed_settings(view->policy, name, &command_pool, &listed, err) < 0)
        return -1;
    if (command->verb == QMGR_LIST)
        list_section(&listed, name, command->changes, out);
    else
        print_section(&listed, command->changes, out);
    return 0;
}

static int show_queues(const struct view *view, const struct qmgr_command *command,
                       struct builder *out, struct errmsg *err)
{
    struct words names = command->names;

    if (!names.count) {
        /* A dump leaves out the partitions, which slurm.conf keeps. */
        const struct inventory *inventory = command->verb == QMGR_LIST ? view->inventory() : NULL;

        if (policy_queue_names(view->policy, inventory, &command_pool, &names) < 0)
            return errmsg_nomem(err);
    }
    if (command->verb == QMGR_PRINT)
        builder_printf(out, "#\n# Create queues and set their attributes.\n#\n");
    for (size_t i = 0; i < names.count; i++)
        if (show_queue(view, command, names.item[i], out, err) < 0)
            return -1;
    return 0;
}

static int show_server(const struct view *view, const struct qmgr_command *command,
                       struct builder *out, struct errmsg *err)
{
    const char *name = policy_server(view->policy, cluster_name());
    const struct qmgr_change *filter = command->changes;
    struct section listed;

    if (listed_settings(view->policy, NULL, &command_pool, &listed, err) < 0)
        return -1;
    /* In "list server NAME", the parser took the server's name for a setting. */
    if (filter && text_equal(filter->name, name))
        filter = filter->next;
    if (command->verb == QMGR_LIST) {
        list_section(&listed, name, filter, out);
        return 0;
    }
    if (!filter && show_queues(view, &(struct qmgr_command){.verb = QMGR_PRINT}, out, err) < 0)
        return -1;
    print_section(&listed, filter, out);
    return 0;
}

int show_command(const struct view *view, const struct qmgr_command *command, struct builder *out,
                 struct errmsg *err)
{
    if (command->object == QMGR_SERVER)
        return show_server(view, command, out, err);
    if (command->object == QMGR_QUEUE)
        return show_queues(view, command, out, err);
    return errmsg_set(err, STATUS_FAILED,
                      "only the server and its queues are kept here; pbsnodes -a shows the nodes");
}

static void note_overridden(const struct policy *policy, const struct section *section,
                            struct words *notices)
{
    const char *subject = section->name ? command_printf("queue %s", section->name) : "server";
    struct words names = {0};
    struct errmsg err;

    if (listed_overridden(policy, section, &command_pool, &names, &err) < 0)
        command_fail(&err);
    for (size_t i = 0; i < names.count; i++) {
        if (section_find(section, names.item[i])->fresh)
            command_add(notices, command_printf("%s: %s: has no effect while " POLICY_LUA_FILE
                                                " overrides it",
                                                subject, names.item[i]));
    }
}

void show_overridden(const struct view *view, struct words *notices)
{
    note_overridden(view->policy, &view->store->server, notices);
    for (const struct section *section = view->store->queues; section; section = section->next)
        note_overridden(view->policy, section, notices);
}
