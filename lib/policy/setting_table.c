/* setting_table.c: the settings of queues and of the server, as declared in setting.h. A row here
 * is all that qmgr, nodespec.lua, qstat -Qf and qstat -Bf need in order to know a setting. */
#include "lib/policy/setting.h"

#include "lib/util/text.h"

#include <string.h>

/* The server's two names may come as queue@server and server:port. */
static int drop_server_part(char *item, struct errmsg *err)
{
    (void)err;
    item[strcspn(item, "@:")] = '\0';
    return 0;
}

/* Torque often writes a destination as queue@server. There is one server here. */
static int check_destination(char *item, struct errmsg *err)
{
    (void)err;
    item[strcspn(item, "@")] = '\0';
    return 0;
}

static const char *destinations_caveat(const char *item)
{
    if (strchr(item, '@'))
        return "@server has no effect here: jobs go to this cluster's queue of that name";
    return NULL;
}

static const char *queuable_caveat(const char *count)
{
    if (text_only(count, "0"))
        return "0 is no limit here; to refuse all jobs, set enabled = False on the queues";
    return NULL;
}

static const char *running_caveat(const char *count)
{
    if (text_only(count, "0"))
        return "0 is no limit here; to start no jobs, set started = False on the queues";
    return NULL;
}

/* Torque's other kinds of job, which a dump may hold. */
static const char *job_kinds_caveat(const char *item)
{
    static const char *const kinds[] = {"rerunable", "nonrerunable", "fault_tolerant",
                                        "fault_intolerant"};

    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (strcmp(item, kinds[i]) == 0)
            return "only interactive, batch and job_array count here";
    return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter): other checks change the item
static int check_job_kind(char *item, struct errmsg *err)
{
    static const char *const kinds[] = {"interactive", "batch", "job_array"};

    for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
        if (strcmp(item, kinds[i]) == 0)
            return 0;
    if (job_kinds_caveat(item))
        return 0;
    return setting_refuse(item, "interactive, batch or job_array", err);
}

// NOLINTNEXTLINE(readability-non-const-parameter): other checks change the item
static int check_output(char *item, struct errmsg *err)
{
    if (strcmp(item, "live") == 0 || strcmp(item, OUTPUT_AT_END) == 0)
        return 0;
    return setting_refuse(item, "live or " OUTPUT_AT_END, err);
}

#define AT(member) .offset = offsetof(struct queue, member)
#define IMPLIES(member) .implies = offsetof(struct queue, member)

/* In the order of display. */
static const struct queue_setting settings[] = {
    {"server_name", "name", SCOPE_SERVER, SETTING_NAME, AT(name), .check = drop_server_part},
    {"default_queue", "default_queue", SCOPE_SERVER, SETTING_NAME, AT(default_queue),
     .check = drop_server_part},
    {"queue_type", NULL, SCOPE_QUEUE, SETTING_CHOICE, AT(routing), .words = {"Execution", "Route"}},
    {"route_destinations", "route", SCOPE_QUEUE, SETTING_LIST, AT(route), IMPLIES(routing),
     .check = check_destination, .caveat = destinations_caveat},
    {"from_route_only", "route_only", SCOPE_QUEUE, SETTING_FLAG, AT(route_only)},
    {"partition", "partition", SCOPE_QUEUE, SETTING_NAME, AT(partition)},
    {"qos", "qos", SCOPE_QUEUE, SETTING_NAME, AT(qos)},
    {"account", "account", SCOPE_QUEUE, SETTING_NAME, AT(account)},
    {"resources_default", "defaults", SCOPE_BOTH, SETTING_DEFAULTS, AT(defaults)},
    {"resources_min", "min", SCOPE_BOTH, SETTING_LIMITS, AT(min)},
    {"resources_max", "max", SCOPE_BOTH, SETTING_LIMITS, AT(max)},
    {"acl_user_enable", NULL, SCOPE_BOTH, SETTING_FLAG, AT(users.enabled)},
    {"acl_users", "users", SCOPE_BOTH, SETTING_LIST, AT(users.names), IMPLIES(users.enabled)},
    {"acl_group_enable", NULL, SCOPE_BOTH, SETTING_FLAG, AT(groups.enabled)},
    {"acl_groups", "groups", SCOPE_BOTH, SETTING_LIST, AT(groups.names), IMPLIES(groups.enabled)},
    {"acl_logic_or", "users_or_groups", SCOPE_BOTH, SETTING_FLAG, AT(either_list)},
    {"disallowed_types", "disallowed_types", SCOPE_QUEUE, SETTING_LIST, AT(disallowed),
     .check = check_job_kind, .caveat = job_kinds_caveat},
    {"max_array_size", "max_array_size", SCOPE_BOTH, SETTING_NUMBER, AT(max_array_size)},
    {"max_job_array_size", NULL, SCOPE_SERVER, SETTING_NUMBER, AT(max_array_size)},
    {"max_queuable", "max_queuable", SCOPE_QUEUE, SETTING_NUMBER, AT(max_queuable),
     .caveat = queuable_caveat},
    {"max_user_queuable", "max_user_queuable", SCOPE_BOTH, SETTING_NUMBER, AT(max_user_queuable),
     .caveat = queuable_caveat},
    {"max_running", "max_running", SCOPE_BOTH, SETTING_NUMBER, AT(max_running),
     .stored_unchecked = true, .caveat = running_caveat},
    {"max_user_run", "max_user_run", SCOPE_BOTH, SETTING_NUMBER, AT(max_user_run),
     .stored_unchecked = true, .caveat = running_caveat},
    {"max_group_run", "max_group_run", SCOPE_BOTH, SETTING_NUMBER, AT(max_group_run),
     .stored_unchecked = true, .caveat = running_caveat},
    {"layout", "layout", SCOPE_QUEUE, SETTING_CHOICE, AT(rules.prefer_single),
     .words = {"auto", "single"}},
    {"place_nodes", "place_nodes", SCOPE_QUEUE, SETTING_CHOICE, AT(rules.pack_nodes),
     .words = {"exact", "packed"}},
    {"place_procs", "place_procs", SCOPE_QUEUE, SETTING_PROCS, AT(rules)},
    {"output", "output", SCOPE_BOTH, SETTING_NAME, AT(output), .check = check_output},
    {"enabled", "enabled", SCOPE_QUEUE, SETTING_FLAG, AT(enabled)},
    {"started", "started", SCOPE_QUEUE, SETTING_FLAG, AT(started)},
    {"dialect", "dialect", SCOPE_SERVER, SETTING_CHOICE, AT(speaks_pbspro),
     .words = {"torque", "pbspro"}},
    {"scheduling", "scheduling", SCOPE_SERVER, SETTING_FLAG, AT(paused), .negated = true,
     .stored_unchecked = true},
    {"count_native_jobs", "count_native_jobs", SCOPE_SERVER, SETTING_FLAG, AT(counts_native_jobs)},
    {"rest_directives", "rest_directives", SCOPE_SERVER, SETTING_FLAG, AT(reads_rest_lines)},
};

const struct queue_setting *setting_at(size_t index)
{
    return index < ARRAY_SIZE(settings) ? &settings[index] : NULL;
}

const struct queue_setting *setting_after(const struct queue_setting *setting)
{
    return setting_at((size_t)(setting - settings) + 1);
}
