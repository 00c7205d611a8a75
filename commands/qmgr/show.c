#include "commands/qmgr/show.h"

#include "commands/common/command.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"

#include <string.h>

static void put(struct section *section, const char *name, struct words values)
{
    struct store scratch = {.pool = &command_pool};
    struct errmsg err;

    if (!values.count)
        section_remove(section, name);
    else if (!section_put(&scratch, section, name, values, &err))
        command_fail(&err);
}

/* Calls visit for each value that the queue in force has otherwise than its section says. */
static void each_difference(const struct section *section, const struct queue *in_force,
                            void (*visit)(const char *name, struct words values, void *data),
                            void *data)
{
    struct value value = {0};
    struct queue kept;
    struct errmsg err;

    if (section_apply(section, &kept, &command_pool, &err) < 0 ||
        queue_complete(&kept, &command_pool, &err) < 0)
        command_fail(&err);
    while (value_next(&value, section_scope(section))) {
        int differs = value_differs(in_force, &kept, &command_pool, &value);

        if (differs < 0)
            command_need(NULL);
        if (differs)
            visit(command_need((void *)value_name(&command_pool, &value)), value.items, data);
    }
}

static void overlay(const char *name, struct words values, void *section)
{
    put(section, name, values);
}

static struct section merge(const struct section *kept, const struct queue *in_force)
{
    struct section merged = {.name = kept ? kept->name : in_force->name};
    struct words type = {0};

    command_add(&type, "Execution");
    if (!kept)
        put(&merged, "queue_type", type);
    for (const struct store_entry *entry = kept ? kept->entries : NULL; entry; entry = entry->next)
        put(&merged, entry->name, entry->values);
    each_difference(&merged, in_force, overlay, &merged);
    return merged;
}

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

static int show_queue(const struct view *view, const struct qmgr_command *command, const char *name,
                      struct builder *out, struct errmsg *err)
{
    const struct queue *defined = policy_queue(view->policy, name);
    struct queue partition = queue_open(name);
    struct section merged;

    if (!defined && !words_has(view->partitions(), name))
        return qmgr_unknown_queue(view->store, name, err);
    merged = merge(store_find(view->store, name), defined ? defined : &partition);
    if (command->verb == QMGR_LIST)
        list_section(&merged, name, command->changes, out);
    else
        print_section(&merged, command->changes, out);
    return 0;
}

/* A dump leaves out the partitions, which slurm.conf keeps. */
static struct words all_queues(const struct view *view, enum qmgr_verb verb)
{
    struct words names = {0};
    const struct queue *queue;

    for (size_t i = 0; (queue = policy_queue_at(view->policy, i)); i++)
        command_add(&names, queue->name);
    for (size_t i = 0; verb == QMGR_LIST && i < view->partitions()->count; i++)
        if (!policy_queue(view->policy, view->partitions()->item[i]))
            command_add(&names, view->partitions()->item[i]);
    return names;
}

static int show_queues(const struct view *view, const struct qmgr_command *command,
                       struct builder *out, struct errmsg *err)
{
    struct words names = command->names.count ? command->names : all_queues(view, command->verb);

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
    struct section merged = merge(&view->store->server, policy_server_settings(view->policy));
    const struct qmgr_change *filter = command->changes;

    if (filter && text_equal(filter->name, name))
        filter = filter->next;
    if (command->verb == QMGR_LIST) {
        list_section(&merged, name, filter, out);
        return 0;
    }
    if (!filter && show_queues(view, &(struct qmgr_command){.verb = QMGR_PRINT}, out, err) < 0)
        return -1;
    print_section(&merged, filter, out);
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

struct audit {
    const struct section *section;
    struct words *notices;
};

static void note_if_fresh(const char *name, struct words values, void *data)
{
    const struct audit *audit = data;
    const struct store_entry *entry = section_find(audit->section, name);
    const char *queue = audit->section->name;

    (void)values;
    if (entry && entry->fresh)
        command_add(audit->notices,
                    command_printf("%s%s: %s: has no effect while " POLICY_LUA_FILE " overrides it",
                                   queue ? "queue " : "server", queue ? queue : "", name));
}

void show_overridden(const struct view *view, struct words *notices)
{
    struct audit audit = {&view->store->server, notices};

    each_difference(audit.section, policy_server_settings(view->policy), note_if_fresh, &audit);
    for (audit.section = view->store->queues; audit.section; audit.section = audit.section->next)
        each_difference(audit.section, policy_queue(view->policy, audit.section->name),
                        note_if_fresh, &audit);
}
