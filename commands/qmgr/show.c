#include "commands/qmgr/show.h"

#include "commands/common/command.h"
#include "commands/jobs/node_choice.h"
#include "commands/jobs/status.h"
#include "lib/policy/listed.h"
#include "lib/qmgr/backing.h"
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

static void list_entries(const struct section *section, const struct qmgr_change *filter,
                         struct builder *out)
{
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

/* object is as in "queue batch". A list is set one item at a time. */
static void print_entries(const struct section *section, const char *object,
                          const struct qmgr_change *filter, struct builder *out)
{
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        if (!is_wanted(filter, entry->name))
            continue;
        for (size_t i = 0; i < entry->values.count; i++) {
            const char *text = entry->values.item[i], *quote = quote_for(text);

            builder_printf(out, "set %s %s %s %s%s%s\n", object, entry->name, i ? "+=" : "=", quote,
                           text, quote);
        }
    }
}

/* Shows a queue or a node. kind is "queue", and title is "Queue". */
static void show_object(const struct qmgr_command *command, const char *kind, const char *title,
                        const struct section *section, struct builder *out)
{
    const char *object = command_printf("%s %s", kind, section->name);

    if (command->verb == QMGR_LIST) {
        builder_printf(out, "%s %s\n", title, section->name);
        list_entries(section, command->changes, out);
        return;
    }
    builder_printf(out, "#\n# Create and define %s\n#\ncreate %s\n", object, object);
    print_entries(section, object, command->changes, out);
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
    show_object(command, "queue", "Queue", &listed, out);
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
        builder_printf(out, "Server %s\n", name);
        list_entries(&listed, filter, out);
        return 0;
    }
    if (!filter && show_queues(view, &(struct qmgr_command){.verb = QMGR_PRINT}, out, err) < 0)
        return -1;
    builder_printf(out, "#\n# Set server attributes.\n#\n");
    print_entries(&listed, "server", filter, out);
    return 0;
}

/* A dump holds what an administrator sets, and not what the node is doing. */
static bool is_set_by_hand(const char *name)
{
    static const char *const names[] = {"np", "properties", "ntype", "note", "gpus"};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static int show_node(const struct node_table *table, const node_info_t *node,
                     const struct qmgr_command *command, struct builder *out, struct errmsg *err)
{
    struct store holder = {.pool = &command_pool};
    struct section section = {.name = node->name};
    struct report report;

    if (node_report(table, node, &command_pool, &report, err) < 0)
        return -1;
    for (size_t i = 0; i < report.count; i++) {
        const struct field *field = &report.fields[i];
        struct words values = {0};

        if (command->verb == QMGR_PRINT && !is_set_by_hand(field->name))
            continue;
        command_add(&values, field->value);
        if (!section_put(&holder, &section, field->name, values, err))
            return -1;
    }
    show_object(command, "node", "Node", &section, out);
    return 0;
}

static int show_nodes(const struct qmgr_command *command, struct builder *out, struct errmsg *err)
{
    static struct node_choice choice;

    node_choice_load(&choice, (char *const *)command->names.item, command->names.count);
    if (choice.status)
        return errmsg_set(err, STATUS_UNKNOWN_NODE, "list node, with no name, shows them all");
    if (node_table_add_jobs(&choice.table, choice.item, choice.count, &status_reader, err) < 0)
        return -1;
    if (command->verb == QMGR_PRINT)
        builder_printf(out, "#\n# Create nodes and set their properties.\n#\n");
    for (size_t i = 0; i < choice.count; i++)
        if (show_node(&choice.table, choice.item[i], command, out, err) < 0)
            return -1;
    return 0;
}

int show_command(const struct view *view, const struct qmgr_command *command, struct builder *out,
                 struct errmsg *err)
{
    if (command->object == QMGR_SERVER)
        return show_server(view, command, out, err);
    if (command->object == QMGR_QUEUE)
        return show_queues(view, command, out, err);
    if (command->object == QMGR_NODE)
        return show_nodes(command, out, err);
    return errmsg_set(err, STATUS_FAILED, "only the server, queues and nodes can be shown here");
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

static bool sets_running_limit(const struct section *section, int scope)
{
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next)
        if (entry->fresh && qos_limits_scope(entry->name) == scope)
            return true;
    return false;
}

static void note_unbacked(const struct view *view, const struct section *section,
                          enum limit_scope scope, struct words *notices)
{
    struct backing_site site = {view->policy, view->inventory(), slurm_conf.licenses};
    const struct queue *queue = section->name ? policy_queue(view->policy, section->name) : NULL;
    struct backing backing;

    if (!site.inventory) {
        command_add(notices, "a limit on running jobs is in force only if a QOS backs it; run "
                             "nodespec doctor once Slurm is up");
        return;
    }
    if (backing_check(&site, queue, scope, &command_pool, &backing) < 0)
        command_need(NULL);
    if (backing.state == BACKING_NOT_NEEDED || backing.state == BACKING_FULL)
        return;
    command_add(notices, backing.finding);
    for (size_t i = 0; i < backing.steps.count; i++)
        command_add(notices, command_printf("  fix: %s", backing.steps.item[i]));
}

static void note_section(const struct view *view, const struct section *section,
                         struct words *notices)
{
    note_overridden(view->policy, section, notices);
    for (int scope = 0; scope < LIMIT_SCOPES; scope++)
        if (sets_running_limit(section, scope))
            note_unbacked(view, section, scope, notices);
}

void show_shortfalls(const struct view *view, struct words *notices)
{
    struct words found = {0};

    note_section(view, &view->store->server, &found);
    for (const struct section *section = view->store->queues; section; section = section->next)
        note_section(view, section, &found);
    /* The limits of a dump share many steps. */
    for (size_t i = 0; i < found.count; i++)
        if (!words_has(notices, found.item[i]))
            command_add(notices, found.item[i]);
}
