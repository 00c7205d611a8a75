#include "lib/qmgr/qmgr.h"

#include "lib/qmgr/counterpart.h"
#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_NOTICES = 512, MAX_LIST = 16384 };

static int add_notice(struct qmgr_editor *editor, const char *text, struct errmsg *err)
{
    struct pool *pool = editor->store->pool;

    if (editor->notices.count == MAX_NOTICES)
        text = "more settings have no effect; qmgr -c 'print server' shows all that is kept";
    if (editor->notices.count > MAX_NOTICES || words_has(&editor->notices, text))
        return 0;
    if (words_add(&editor->notices, pool, pool_strdup(pool, text)) < 0)
        return errmsg_nomem(err);
    return 0;
}

/* What a dump may hold and one command may not: err is the fault. */
static int tolerate(struct qmgr_editor *editor, struct errmsg *err)
{
    return editor->lenient ? add_notice(editor, err->text, err) : -1;
}

static int remove_item(struct words *list, const char *item, struct errmsg *err)
{
    size_t at = words_find(list, item);

    if (at == list->count)
        return errmsg_set(err, STATUS_BAD_VALUE, "\"%.80s\" is not in the list", item);
    /* The NULL that ends the list moves too. */
    memmove(list->item + at, list->item + at + 1, (list->count - at) * sizeof *list->item);
    list->count--;
    return 0;
}

static int change_item(struct pool *pool, struct words *list, char sign, const char *item,
                       struct errmsg *err)
{
    if (sign == '-')
        return remove_item(list, item, err);
    if (words_has(list, item))
        return 0;
    if (list->count == MAX_LIST)
        return errmsg_set(err, STATUS_BAD_VALUE, "the list is over the limit of %d names",
                          MAX_LIST);
    return words_add(list, pool, item) < 0 ? errmsg_nomem(err) : 0;
}

static int change_list(struct pool *pool, struct words *list, const struct qmgr_change *change,
                       struct errmsg *err)
{
    char *rest = pool_strdup(pool, change->text), *item;

    if (!rest)
        return errmsg_nomem(err);
    while ((item = list_next(&rest, ",")))
        if (*item && change_item(pool, list, change->sign, item, err) < 0)
            return -1;
    return 0;
}

static int no_amount(struct errmsg *err)
{
    return errmsg_set(err, STATUS_BAD_VALUE, "+= and -= need a list or an amount; use =");
}

/* Reads a count, or for a resource that is one a time or a size. */
static int read_amount(struct pool *pool, const struct value *value, const char *text,
                       struct resource *amount, struct errmsg *err)
{
    struct resources set = {0};

    if (!value->setting || value->setting->kind == SETTING_NUMBER) {
        amount->text = text;
        return text_number(text, &amount->amount) ? 0 : no_amount(err);
    }
    if (!setting_has_resources(value->setting) || !resource_is(value->resource, RESOURCE_ORDERED))
        return no_amount(err);
    if (resources_set(&set, pool, value->resource, text, (struct origin){0}, err) < 0)
        return -1;
    *amount = set.item[value->resource];
    /* A nodespec has a count of nodes, but a sum would lose the rest of it. */
    if (value->resource == RES_NODES && !text_only(amount->text, TEXT_DIGITS))
        return no_amount(err);
    return 0;
}

/* The result of += or -=. On failure returns NULL and fills err. */
static const char *change_amount(struct pool *pool, const struct value *value,
                                 const struct qmgr_change *change, struct errmsg *err)
{
    struct resource old = {0}, step;
    char text[UNITS_TEXT_SIZE];
    const char *result;
    bool overflows;
    uint64_t sum;

    if (read_amount(pool, value, change->text, &step, err) < 0)
        return NULL;
    if (value->items.count && read_amount(pool, value, value->items.item[0], &old, err) < 0)
        return NULL;
    if (change->sign == '+')
        overflows = __builtin_add_overflow(old.amount, step.amount, &sum);
    else
        overflows = __builtin_sub_overflow(old.amount, step.amount, &sum);
    if (overflows) {
        errmsg_set(err, STATUS_BAD_VALUE, "the result is out of range; use =");
        return NULL;
    }
    /* Only a size has a unit. */
    if (strpbrk(step.text, TEXT_LETTERS))
        result = pool_strdup(pool, size_format(sum, text));
    else
        result = pool_printf(pool, "%" PRIu64, sum);
    if (!result)
        errmsg_nomem(err);
    return result;
}

static bool is_one_number(const struct words *items)
{
    return items->count == 1 && text_only(items->item[0], TEXT_DIGITS);
}

/* Turns the old items of a value into the new. A value that is not ours is a list unless it is a
 * number, and its items are kept as they were written. */
static int change_value(struct pool *pool, struct value *value, const struct qmgr_change *change,
                        struct errmsg *err)
{
    const char *text = change->text;
    bool is_sum;

    if (change->sign == '=')
        value->items = (struct words){0};
    if (value->setting && value->setting->kind == SETTING_LIST)
        return change_list(pool, &value->items, change, err);
    is_sum = is_one_number(&value->items) && text_only(text, TEXT_DIGITS);
    if (!value->setting && !is_sum)
        return change_item(pool, &value->items, change->sign, text, err);
    if (change->sign != '=')
        text = change_amount(pool, value, change, err);
    if (!text)
        return -1;
    value->items = (struct words){0};
    return words_add(&value->items, pool, text) < 0 ? errmsg_nomem(err) : 0;
}

/* qmgr has no escapes, so one kind of quote must be left to print a value in. */
static int check_printable(const char *text, struct errmsg *err)
{
    if (strchr(text, '"') && strchr(text, '\''))
        return errmsg_set(err, STATUS_BAD_VALUE, "holds both kinds of quote; drop one");
    return 0;
}

/* A dump builds a long list one name at a time, so of a list only the new names are checked. */
static int check_value(enum scope scope, struct pool *pool, struct value *value,
                       const struct qmgr_change *change, struct errmsg *err)
{
    struct value added = {.setting = value->setting};
    struct queue trial = {0};

    if (value->setting->kind != SETTING_LIST)
        return setting_apply(&trial, scope, pool, value, err);
    if (change->sign != '-' && change_list(pool, &added.items, change, err) < 0)
        return -1;
    return setting_apply(&trial, scope, pool, &added, err);
}

/* value->setting is NULL for a setting that is only kept. */
static int apply_change(enum scope scope, struct pool *pool, struct value *value,
                        const struct qmgr_change *change, struct errmsg *err)
{
    if (check_printable(change->text, err) < 0)
        return -1;
    if (change_value(pool, value, change, err) < 0)
        return -1;
    return value->setting ? check_value(scope, pool, value, change, err) : 0;
}

static int set_one(struct qmgr_editor *editor, struct section *section,
                   const struct qmgr_change *change, struct errmsg *err)
{
    struct pool *pool = editor->store->pool;
    struct store_entry *entry = section_find(section, change->name);
    struct store_entry blank = {.name = change->name};
    enum scope scope = section_scope(section);
    const char *name = change->name;
    struct value value;

    if (!editor->lenient && !entry && counterpart_check_name(scope, name, err) < 0)
        return -1;
    /* A setting of ours is stored in its usual spelling. */
    if (entry_value(entry ? entry : &blank, scope, &value))
        name = value_name(pool, &value);
    else
        value.setting = NULL;
    if (!name)
        return errmsg_nomem(err);
    if (apply_change(scope, pool, &value, change, err) < 0)
        return errmsg_prefix(err, "%s", value.setting ? value.setting->name : name);
    if (!value.items.count) {
        section_remove(section, name);
        return 0;
    }
    entry = section_put(editor->store, section, name, value.items, err);
    if (!entry)
        return -1;
    entry->fresh = true;
    return 0;
}

/* "unset queue q resources_max" takes all of those. */
static int unset_one(struct section *section, const char *name, struct errmsg *err)
{
    bool found = false;

    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        if (entry_is_named(entry->name, name)) {
            section_remove(section, entry->name);
            found = true;
        }
    }
    if (found || (!strchr(name, '.') && setting_find(section_scope(section), name)))
        return 0;
    return counterpart_check_name(section_scope(section), name, err);
}

static int change_section(struct qmgr_editor *editor, struct section *section,
                          const struct qmgr_change *change, struct errmsg *err)
{
    for (; change; change = change->next) {
        int result;

        if (change->sign)
            result = set_one(editor, section, change, err);
        else
            result = unset_one(section, change->name, err);
        if (result < 0)
            return -1;
    }
    return 0;
}

int qmgr_unknown_queue(const struct store *store, const char *name, struct errmsg *err)
{
    struct nearest nearest = {.word = name};

    for (const struct section *section = store->queues; section; section = section->next)
        nearest_offer(&nearest, section->name);
    return errmsg_set(err, STATUS_UNKNOWN_QUEUE, "queue %.80s: Unknown queue%s; create it first",
                      name, nearest.hint);
}

static bool exists_elsewhere(const struct qmgr_editor *editor, const char *name)
{
    return editor->exists_elsewhere && editor->exists_elsewhere(name);
}

/* A partition, or a queue from Lua, takes jobs already, and goes on doing so. */
static struct section *adopt(struct qmgr_editor *editor, const char *name, struct errmsg *err)
{
    struct qmgr_change started = {"started", '=', "True", NULL};
    struct qmgr_change enabled = {"enabled", '=', "True", &started};
    struct qmgr_change type = {"queue_type", '=', "Execution", &enabled};
    struct section *section;

    if (!exists_elsewhere(editor, name)) {
        qmgr_unknown_queue(editor->store, name, err);
        return NULL;
    }
    section = store_add(editor->store, name, err);
    if (!section || change_section(editor, section, &type, err) < 0)
        return NULL;
    for (struct store_entry *entry = section->entries; entry; entry = entry->next)
        entry->fresh = false;
    return section;
}

static int delete_queue(struct qmgr_editor *editor, const char *name, struct errmsg *err)
{
    struct store *store = editor->store;
    const struct section *section = store_find(store, name);
    const struct store_entry *preset = section_find(&store->server, "default_queue");

    if (!section && exists_elsewhere(editor, name))
        return errmsg_set(err, STATUS_FAILED,
                          "queue %s: is a partition or comes from nodespec.lua; remove it there, "
                          "or set enabled = False",
                          name);
    if (!section)
        return qmgr_unknown_queue(store, name, err);
    store_remove(store, section);
    if (!preset || strcmp(preset->values.item[0], name) != 0)
        return 0;
    section_remove(&store->server, preset->name);
    return add_notice(editor, "default_queue: went with its queue; the default partition stands in",
                      err);
}

static int edit_queue(struct qmgr_editor *editor, const struct qmgr_command *command,
                      const char *name, struct errmsg *err)
{
    struct section *section = store_find(editor->store, name);

    if (command->verb == QMGR_DELETE)
        return delete_queue(editor, name, err);
    if (command->verb == QMGR_CREATE && section) {
        errmsg_set(err, STATUS_FAILED, "queue %s: already exists; its settings stay", name);
        if (tolerate(editor, err) < 0)
            return -1;
    } else if (command->verb == QMGR_CREATE) {
        section = store_add(editor->store, name, err);
    } else if (!section) {
        section = adopt(editor, name, err);
    }
    if (!section)
        return -1;
    if (change_section(editor, section, command->changes, err) < 0)
        return errmsg_prefix(err, "queue %s", name);
    return 0;
}

int qmgr_edit(struct qmgr_editor *editor, const struct qmgr_command *command, struct errmsg *err)
{
    static const char *const foreign[] = {
        [QMGR_NODE] = "node: has no effect here; in Slurm, use scontrol, or NodeName lines",
        [QMGR_SCHEDULER] = "sched: has no effect here; in Slurm, use SchedulerParameters",
        [QMGR_RESOURCE] = "resource: has no effect here; in Slurm, use Features, Gres or Licenses",
        [QMGR_HOOK] = "hook: has no effect here; use on_submit in nodespec.lua, or Slurm's Prolog",
    };

    if (foreign[command->object]) {
        errmsg_set(err, STATUS_FAILED, "%s", foreign[command->object]);
        return tolerate(editor, err);
    }
    if (command->object == QMGR_SERVER &&
        (command->verb == QMGR_CREATE || command->verb == QMGR_DELETE))
        return errmsg_set(err, STATUS_USAGE, "server: there is always one; use set or unset");
    if (command->object == QMGR_SERVER)
        return change_section(editor, &editor->store->server, command->changes, err);
    for (size_t i = 0; i < command->names.count; i++)
        if (edit_queue(editor, command, command->names.item[i], err) < 0)
            return -1;
    return 0;
}

static int note_section(struct qmgr_editor *editor, const struct section *section,
                        struct errmsg *err)
{
    struct errmsg note;

    for (const struct store_entry *entry = section->entries; entry; entry = entry->next)
        if (entry->fresh && counterpart_note(section, entry, &note) &&
            add_notice(editor, note.text, err) < 0)
            return -1;
    return 0;
}

int qmgr_finish(struct qmgr_editor *editor, struct errmsg *err)
{
    const struct store *store = editor->store;
    const struct store_entry *preset = section_find(&store->server, "default_queue");

    if (preset && preset->fresh && !store_find(store, preset->values.item[0]) &&
        !exists_elsewhere(editor, preset->values.item[0])) {
        qmgr_unknown_queue(store, preset->values.item[0], err);
        return errmsg_prefix(err, "default_queue");
    }
    for (const struct section *section = store->queues; section; section = section->next)
        if (note_section(editor, section, err) < 0)
            return -1;
    return note_section(editor, &store->server, err);
}
