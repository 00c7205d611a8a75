#include "tests/unit/site.h"

#include "lib/request/list.h"

#include <stdlib.h>

static struct inventory *inventory;

/* Before main(), so that no test counts its allocations. */
__attribute__((constructor)) static void make_inventory(void)
{
    static const struct node_facts nodes[] = {{.name = "n1", .cpus = 8}};
    static const uint32_t all[] = {0};
    static const struct partition partitions[] = {
        {.name = "batch", .is_default = true, .nodes = all, .node_count = 1},
        {.name = "debug", .max_seconds = 600, .nodes = all, .node_count = 1}};

    inventory = inventory_create(&(struct cluster_facts){"head", nodes, 1, partitions, 2}, &err);
}

int edit(struct qmgr_editor *editor, const char *commands)
{
    struct qmgr_command *command;
    unsigned line;

    if (qmgr_parse(&pool, commands, &command, &line, &err) < 0)
        return errmsg_prefix(&err, "line %u", line);
    for (; command; command = command->next)
        if (qmgr_verb_edits(command->verb) && qmgr_edit(editor, command, &err) < 0)
            return -1;
    return qmgr_finish(editor, &err);
}

struct policy *make_policy(const char *commands, const char *lua)
{
    struct store store = {.pool = &pool};
    struct policy_source source = {.lua = lua};

    if (commands && edit(&(struct qmgr_editor){.store = &store}, commands) < 0)
        return NULL;
    source.queues = store_format(&store);
    if (source.queues)
        return policy_create(&source, &err);
    errmsg_nomem(&err);
    return NULL;
}

static int read_job(struct pool *memory, const char *job, struct request *request,
                    struct submitter *who, struct errmsg *fault)
{
    const char *script = strchr(job, '\n');
    char *rest = pool_strndup(memory, job, strcspn(job, "\n")), *key;

    if (!rest)
        return errmsg_nomem(fault);
    request->script = script ? script + 1 : NULL;
    while ((key = list_next(&rest, " ")) && *key) {
        const char *value = list_value(key);

        if (text_equal(key, "queue"))
            request->queue = value;
        else if (text_equal(key, "name"))
            request->name = value;
        else if (text_equal(key, "user"))
            who->user = who->groups.item[0] = value;
        else if (text_equal(key, "in"))
            request->in_queue = value;
        else if (text_equal(key, "busy"))
            who->occupancy_count = 1;
        else if (text_equal(key, "account"))
            request->account = value;
        else if (text_equal(key, "work_dir"))
            request->work_folder = value;
        else if (text_equal(key, "mail"))
            request->mail_users = value;
        else if (text_equal(key, "mail_points"))
            request->attributes.text[ATTR_MAIL_POINTS] = value;
        else if (text_equal(key, "interactive"))
            request->submitted_by = BY_INTERACTIVE;
        else if (text_equal(key, "array"))
            request->array_size = (uint32_t)strtoul(value, NULL, 10);
        else if (resources_set(&request->resources, memory, resource_find(key, fault), value,
                               (struct origin){0}, fault) < 0)
            return -1;
    }
    who->groups.count = text_equal(who->user, "alice") ? 2 : 1;
    return 0;
}

static void add_part(struct builder *text, const char *label, const char *value)
{
    if (value)
        builder_printf(text, " %s=%s", label, value);
}

const char *outcome(struct policy *policy, struct pool *memory, const char *job)
{
    static const struct occupancy busy = {.queue = "batch", .jobs = 5, .own = 2};
    const char *groups[] = {"alice", "staff"};
    struct submitter who = {.user = "alice", .groups = {.item = groups}, .occupancy = &busy};
    struct request request = {.name = "job"};
    struct builder text = {0};
    struct decision decision;
    struct errmsg fault;

    if (read_job(memory, job, &request, &who, &fault) < 0 ||
        policy_apply(policy, memory, inventory, &who, &request, &decision, &fault) < 0)
        return pool_printf(memory, "%d %s", fault.status, fault.text);
    builder_printf(&text, "%s@%s%s", decision.queue, decision.partition->name,
                   decision.stopped ? " stopped" : "");
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        add_part(&text, resource_name(id), request.resources.item[id].text);
    add_part(&text, "from", decision.first_queue);
    add_part(&text, "need", decision.rules.properties);
    add_part(&text, "account", request.account ? request.account : decision.account);
    for (size_t i = 0; i < decision.variables.count; i++)
        add_part(&text, "set", decision.variables.item[i]);
    for (size_t i = 0; i < decision.notices.count; i++)
        add_part(&text, "notice", decision.notices.item[i]);
    for (size_t i = 0; i < decision.log.count; i++)
        add_part(&text, "log", decision.log.item[i]);
    return builder_finish(&text, memory);
}
