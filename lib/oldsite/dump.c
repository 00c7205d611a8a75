#include "lib/oldsite/dump.h"

static const char *const kinds[] = {
    [QMGR_SERVER] = "server",   [QMGR_QUEUE] = "queue",       [QMGR_NODE] = "node",
    [QMGR_SCHEDULER] = "sched", [QMGR_RESOURCE] = "resource", [QMGR_HOOK] = "hook",
};

static int list_changes(struct old_settings *settings, struct old_setting setting,
                        const struct qmgr_change *change, struct errmsg *err)
{
    if (!change)
        return old_settings_add(settings, setting, err) ? 0 : -1;
    for (; change; change = change->next) {
        setting.key = change->name;
        setting.value = change->text;
        setting.adds = change->sign == '+' || change->sign == '-';
        if (!old_settings_add(settings, setting, err))
            return -1;
    }
    return 0;
}

static int list_command(struct old_settings *settings, const char *file,
                        const struct qmgr_command *command, struct errmsg *err)
{
    struct old_setting setting = {
        .source = OLD_QMGR, .file = file, .line = command->line, .kind = kinds[command->object]};

    if (command->object == QMGR_SERVER || command->names.count == 0)
        return list_changes(settings, setting, command->changes, err);
    for (size_t i = 0; i < command->names.count; i++) {
        setting.name = command->names.item[i];
        if (list_changes(settings, setting, command->changes, err) < 0)
            return -1;
    }
    return 0;
}

static int carry_out(struct qmgr_editor *editor, struct old_nodes *nodes,
                     const struct qmgr_command *command, struct errmsg *err)
{
    if (command->object == QMGR_NODE && (command->verb == QMGR_CREATE || command->verb == QMGR_SET))
        return old_nodes_edit(nodes, command, err);
    return qmgr_edit(editor, command, err);
}

int old_dump_parse(struct old_settings *settings, struct qmgr_editor *editor,
                   struct old_nodes *nodes, const char *file, const char *text, unsigned *line,
                   struct errmsg *err)
{
    struct qmgr_command *command;

    if (qmgr_parse(settings->pool, text, &command, line, err) < 0)
        return -1;
    for (; command; command = command->next) {
        /* The rest only list or print. */
        if (command->verb > QMGR_UNSET)
            continue;
        *line = command->line;
        if (carry_out(editor, nodes, command, err) < 0)
            return -1;
        if (list_command(settings, file, command, err) < 0)
            return -1;
    }
    return 0;
}
