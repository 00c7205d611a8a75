#include "commands/nodespec/import/accounts.h"

#include "commands/nodespec/import/people.h"
#include "commands/nodespec/import/qos.h"
#include "commands/nodespec/import/script.h"
#include "commands/nodespec/import/values.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_USERS_ON_A_LINE = 200 };

/* Users who get the same commands. */
struct batch {
    const char *commands;
    struct words names;
    struct batch *next;
};

static void add_field(struct builder *text, const char *field, uint64_t number)
{
    if (number != 0 && number != UNLIMITED)
        builder_printf(text, " %s=%" PRIu64, field, number);
}

static uint64_t share_of(double target)
{
    return target > 0 ? MAX((uint64_t)(target + 0.5), 1) : 0;
}

/* A user's or an account's limits are totals, or hold for each job. */
static const char *association_limits(const struct credential *credential)
{
    struct qos_limits limits = script_limits(credential);
    const char *fields;

    memset(limits.amount[LIMIT_PER_USER], 0, sizeof limits.amount[LIMIT_PER_USER]);
    fields = command_need((char *)qos_limits_fields(&command_pool, &limits));
    return command_printf("%s%s%s", *fields ? " " : "", fields, script_other_limits(credential));
}

/* An account that stands for a group has the limits of both. */
static struct credential with_group(const struct credential *account)
{
    const struct credential *group = account->group;
    struct credential both = *account;

    if (!group)
        return both;
    /* The default for accounts is not meant for groups. */
    if (!account->configured)
        return *group;
    for (int scope = 0; scope < LIMIT_SCOPES; scope++)
        for (int unit = 0; unit < LIMIT_UNITS; unit++)
            lower_limit(&both.limits.amount[scope][unit], group->limits.amount[scope][unit]);
    lower_limit(&both.idle_jobs, group->idle_jobs);
    lower_limit(&both.cpu_minutes, group->cpu_minutes);
    lower_limit(&both.wall_minutes, group->wall_minutes);
    if (both.target == 0)
        both.target = group->target;
    return both;
}

static void write_account(const struct site *site, const struct credential *account,
                          struct builder *script)
{
    struct credential both = with_group(account);

    /* It holds unrelated users, who share no limit. */
    if (strcmp(account->name, OTHER_USERS) == 0 && !account->configured && !account->group)
        both = (struct credential){0};
    builder_printf(script, "add_account %s %s%s", account->name,
                   account->parent ? account->parent : "root", association_limits(&both));
    add_field(script, "GrpJobsAccrue", both.idle_jobs);
    /* With this, the account's users compete with those of its parent as equals. */
    if (both.target == 0 && !site->shares_by_account)
        builder_printf(script, " Fairshare=parent");
    add_field(script, "Fairshare", share_of(both.target));
    builder_printf(script, "\n");
}

static void write_accounts(const struct site *site, struct builder *script)
{
    const struct credential *first = site->credentials->first[ACCOUNT];

    builder_printf(script, "\n# The accounts, each with its parent.\n");
    for (const struct credential *account = first; account; account = account->next)
        if (!account->parent && strcmp(account->name, "root") != 0)
            write_account(site, account, script);
    for (const struct credential *account = first; account; account = account->next)
        if (account->parent)
            write_account(site, account, script);
}

static void write_association(const struct site *site, const struct credential *user,
                              const char *account, struct builder *text)
{
    struct credential both = with_group(credential_find(site, ACCOUNT, account)), own = *user;

    /* The limits that a group or an account puts on each of its users. */
    for (int unit = 0; unit < LIMIT_UNITS; unit++) {
        uint64_t *total = &own.limits.amount[LIMIT_TOTAL][unit];

        lower_limit(total, user->limits.amount[LIMIT_PER_USER][unit]);
        lower_limit(total, both.limits.amount[LIMIT_PER_USER][unit]);
        if (user->home)
            lower_limit(total, user->home->limits.amount[LIMIT_PER_USER][unit]);
    }
    builder_printf(text, "join \"$users\" %s QOS=%s DefaultQOS=%s%s", account,
                   joined(&user->qos, ","), user->default_qos, association_limits(&own));
    add_field(text, "MaxJobsAccrue", user->idle_jobs);
    add_field(text, "Fairshare", share_of(user->target));
    add_field(text, "Priority", user->factor);
    builder_printf(text, "\n");
}

static void write_exclusions(const struct site *site, const struct credential *user,
                             struct builder *text)
{
    for (size_t p = 0; p < site->partition_count; p++) {
        const struct site_partition *partition = &site->partitions[p];

        if (partition->accounts.count == 0 || people_may_use(site, partition, user))
            continue;
        for (size_t i = 0; i < user->accounts.count; i++)
            if (words_has(&partition->accounts, user->accounts.item[i]))
                builder_printf(text, "shut_out \"$users\" %s %s\n", user->accounts.item[i],
                               partition->name);
    }
}

/* The commands for a user, whose name is in $users. */
static const char *user_commands(const struct site *site, const struct credential *user)
{
    struct builder text = {0};

    for (size_t i = 0; i < user->accounts.count; i++)
        write_association(site, user, user->accounts.item[i], &text);
    builder_printf(&text, "set_users \"$users\" DefaultAccount=%s", user->default_account);
    if (user->admin_level)
        builder_printf(&text, " AdminLevel=%s", user->admin_level);
    builder_printf(&text, "\n");
    write_exclusions(site, user, &text);
    return finish(&text);
}

static void add_to_batch(struct batch **at, const char *name, const char *commands)
{
    for (; *at; at = &(*at)->next)
        if ((*at)->names.count < MAX_USERS_ON_A_LINE && strcmp((*at)->commands, commands) == 0)
            break;
    if (!*at) {
        *at = new_array(1, sizeof **at);
        (*at)->commands = commands;
    }
    command_add(&(*at)->names, name);
}

static void write_users(const struct site *site, struct builder *script)
{
    struct batch *batches = NULL;

    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next)
        if (!user->is_newcomer && strcmp(user->name, "root") != 0)
            add_to_batch(&batches, user->name, user_commands(site, user));
    for (const struct batch *batch = batches; batch; batch = batch->next)
        builder_printf(script, "\nusers=%s\n%s", joined(&batch->names, ","), batch->commands);
}

static void write_newcomers(const struct site *site, struct builder *script)
{
    builder_printf(script,
                   "\n# Slurm refuses the jobs of a user whom it does not know. These lines "
                   "add this host's other\n# users by their groups, so run the script "
                   "again when people join.\n");
    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next) {
        if (!user->is_newcomer)
            continue;
        builder_printf(script, "if find_newcomers%s%s; then\n", user->home ? " " : "",
                       user->home ? user->home->name : "");
        for (const char *line = user_commands(site, user); *line; line += strcspn(line, "\n") + 1)
            builder_printf(script, "    %.*s\n", (int)strcspn(line, "\n"), line);
        builder_printf(script, "fi\n");
    }
}

void accounts_add_script(struct site *site)
{
    struct builder script = {0};

    script_begin(&script, "Gives Slurm the old site's limits, accounts and users.");
    builder_printf(&script, "require_job_licence\n");
    qos_write_settings(site, &script);
    write_accounts(site, &script);
    write_users(site, &script);
    write_newcomers(site, &script);
    site_add_text(site, "accounts.sh", 0755, &script);
}
