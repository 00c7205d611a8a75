#include "commands/nodespec/import/people.h"

#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>

/* The ids of people, as against those of daemons and of "nobody". */
enum { FIRST_ORDINARY_ID = 1000, NOBODY_ID = 65534 };
/* Old sites numbered their groups from here. */
enum { FIRST_PEOPLES_GROUP = 500 };

static bool is_ordinary(uint32_t id)
{
    return id >= FIRST_ORDINARY_ID && id != NOBODY_ID;
}

/* The user or group of an entry such as "-bob@host"; NULL for one such as "*". */
static struct credential *name_entry(struct site *site, enum credential_kind kind,
                                     const char *entry)
{
    struct credential *credential;
    const char *name;

    entry += strspn(entry, "+-");
    name = command_printf("%.*s", (int)strcspn(entry, "@"), entry);
    if (!is_plain_name(name) || (kind == USER && strcmp(name, "root") == 0))
        return NULL;
    credential = credential_get(site, kind, name);
    credential->named = true;
    return credential;
}

static void name_entries(struct site *site, enum credential_kind kind, const struct words *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        name_entry(site, kind, entries->item[i]);
}

static void name_listed(struct site *site, const struct queue *queue)
{
    if (queue->users.enabled)
        name_entries(site, USER, &queue->users.names);
    if (queue->groups.enabled)
        name_entries(site, GROUP, &queue->groups.names);
}

static void take_admins(struct site *site, struct old_setting *setting, const char *level)
{
    struct words entries = value_items(setting, "," TEXT_BLANKS);

    for (size_t i = 0; i < entries.count; i++) {
        const char *entry = entries.item[i];
        struct credential *user = NULL;

        if (strcmp(entry, "ALL") == 0 || *entry == '*' || *entry == '-')
            approximated(setting, "%.80s is left out: Slurm's admins are named one by one", entry);
        else
            user = name_entry(site, USER, entry);
        if (user)
            user->admin_level = level;
        if (user && strchr(entry, '@'))
            approximated(setting, "accounts.sh: AdminLevel=%s, which holds on every host", level);
    }
    carried(setting, "accounts.sh: AdminLevel=%s, which root needs no line for", level);
}

static void name_people(struct site *site)
{
    const struct old_settings *settings = &site->settings;
    const struct queue *queue;

    name_listed(site, policy_server_settings(site->policy));
    for (size_t i = 0; (queue = policy_queue_at(site->policy, i)); i++)
        name_listed(site, queue);
    for (struct old_setting *each = settings->first; each; each = each->next) {
        struct words names;

        if (!is_last_of_kind(each, "SRCFG") || !strcasestr(each->key, "LIST"))
            continue;
        if (key_is(each, "USERLIST") || key_is(each, "GROUPLIST")) {
            names = value_names(each);
            name_entries(site, key_is(each, "USERLIST") ? USER : GROUP, &names);
        } else if (key_is(each, "ACCOUNTLIST")) {
            names = value_names(each);
            name_entries(site, ACCOUNT, &names);
        }
    }
    for (enum credential_kind kind = ACCOUNT; kind < CREDENTIAL_KINDS; kind++)
        for (const struct credential *each = site->credentials->first[kind]; each;
             each = each->next)
            name_entries(site, USER, &each->members);
    /* The higher level comes last, and stays. */
    take_admins(site, site_qmgr(site, NULL, "operators"), "Operator");
    take_admins(site, site_maui(site, "ADMIN2"), "Operator");
    take_admins(site, old_settings_find(settings, OLD_MAUI, "ADMINCFG", "2", "USERS"), "Operator");
    take_admins(site, site_qmgr(site, NULL, "managers"), "Administrator");
    take_admins(site, site_maui(site, "ADMIN1"), "Administrator");
    take_admins(site, old_settings_find(settings, OLD_MAUI, "ADMINCFG", "1", "USERS"),
                "Administrator");
}

/* NULL for a group of the system's that no setting names. */
static struct credential *take_group(struct site *site, const struct old_identity *group)
{
    if (!is_plain_name(group->name))
        return NULL;
    if (group->id < FIRST_PEOPLES_GROUP && !credential_find(site, GROUP, group->name))
        return NULL;
    return credential_get(site, GROUP, group->name);
}

static void join(struct credential *user, struct credential *group)
{
    if (words_has(&user->groups, group->name))
        return;
    command_add(&user->groups, group->name);
    command_add(&group->members, user->name);
}

/* Maui counts a job against its owner's primary group. One that bears the user's name says nothing
 * of where the user belongs, unless Maui has settings for it. */
static void take_primary_groups(struct site *site)
{
    for (const struct old_identity *each = site->users; each; each = each->next) {
        const struct old_identity *primary = site->groups;
        struct credential *user, *group;

        if (!is_plain_name(each->name) ||
            (!is_ordinary(each->id) && !credential_find(site, USER, each->name)))
            continue;
        user = credential_get(site, USER, each->name);
        while (primary && primary->id != each->group_id)
            primary = primary->next;
        group = primary ? take_group(site, primary) : NULL;
        if (!group)
            continue;
        join(user, group);
        if (group->configured || strcmp(group->name, user->name) != 0)
            user->home = group;
    }
}

static void take_logged_groups(struct site *site)
{
    for (struct credential *user = site->credentials->first[USER]; user; user = user->next)
        if (user->logged_group && !user->home)
            join(user, credential_get(site, GROUP, user->logged_group));
}

static void take_members(struct site *site)
{
    for (const struct old_identity *each = site->groups; each; each = each->next) {
        struct credential *group = each->members.count ? take_group(site, each) : NULL;

        for (size_t i = 0; group && i < each->members.count; i++) {
            const char *name = each->members.item[i];

            /* Where there is a list of users, it has told the people from the daemons. */
            if (!is_plain_name(name) || strcmp(name, "root") == 0 ||
                (site->users && !credential_find(site, USER, name)))
                continue;
            join(credential_get(site, USER, name), group);
        }
    }
}

/* Without a primary group to go by: the first that Maui has settings for, or else the first. */
static void choose_home(const struct site *site, struct credential *user)
{
    for (size_t i = 0; i < user->groups.count; i++) {
        struct credential *group = credential_find(site, GROUP, user->groups.item[i]);

        if (group->configured) {
            user->home = group;
            return;
        }
        if (!user->home && strcmp(group->name, user->name) != 0)
            user->home = group;
    }
}

static struct credential *group_account(struct site *site, struct credential *group)
{
    struct credential *account = credential_get(site, ACCOUNT, group ? group->name : OTHER_USERS);

    account->group = group;
    return account;
}

static void add_newcomer(struct site *site, struct credential *group)
{
    /* No user can have this name. */
    struct credential *user =
        credential_get(site, USER, command_printf("(new in %s)", group ? group->name : "no group"));

    user->is_newcomer = true;
    user->home = group;
    if (group)
        command_add(&user->groups, group->name);
}

static void add_newcomers(struct site *site)
{
    struct words homes = {0};

    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next)
        if (user->home)
            add_once(&homes, user->home->name);
    for (struct credential *group = site->credentials->first[GROUP]; group; group = group->next)
        if (group->configured || words_has(&homes, group->name))
            add_newcomer(site, group);
    add_newcomer(site, NULL);
}

static void give_accounts(struct site *site, struct credential *user)
{
    const struct credential *home = user->home ? user->home : &site->credentials->defaults[GROUP];
    const char *own = group_account(site, user->home)->name;
    struct words accounts = {0};

    if (!user->default_account)
        user->default_account = home->default_account ? home->default_account : own;
    command_add(&accounts, user->default_account);
    add_all_once(&accounts, &user->accounts);
    add_all_once(&accounts, &home->accounts);
    add_all_once(&accounts, &user->logged_accounts);
    for (const struct credential *each = site->credentials->first[ACCOUNT]; each; each = each->next)
        if (words_has(&each->members, user->name))
            add_once(&accounts, each->name);
    user->accounts = accounts;
}

/* An account whose users all belong to one group goes below that group's, whose limits then hold
 * for it too. Maui let anyone name any account, so one that is nobody's is everyone's. */
static void place_account(struct site *site, struct credential *account)
{
    const struct credential *home = NULL;
    bool is_used = false, is_mixed = false;

    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next) {
        if (!words_has(&user->accounts, account->name))
            continue;
        if (is_used && user->home != home)
            is_mixed = true;
        home = user->home;
        is_used = true;
    }
    if (account->group || strcmp(account->name, OTHER_USERS) == 0)
        return;
    if (home && !is_mixed)
        account->parent = lower_case(home->name);
    if (is_used)
        return;
    for (struct credential *user = site->credentials->first[USER]; user; user = user->next)
        command_add(&user->accounts, account->name);
}

static void note_totals(const struct credential *credential, const char *how)
{
    for (int unit = 0; unit < LIMIT_UNITS; unit++)
        approximated(credential->total_from[unit], "%s", how);
}

static void note_split_limits(const struct site *site, const struct credential *user)
{
    if (user->accounts.count > 1)
        note_totals(user, "it holds for each of a user's accounts apart");
    for (size_t i = 0; user->home && i < user->accounts.count; i++) {
        const struct credential *account = credential_find(site, ACCOUNT, user->accounts.item[i]);

        if (account->group != user->home && !account->parent)
            note_totals(user->home, "it does not count jobs in accounts that several groups use");
    }
}

static void plan_accounts(struct site *site)
{
    struct credential *const *first = site->credentials->first;

    for (struct credential *user = first[USER]; user; user = user->next) {
        give_accounts(site, user);
        for (size_t i = 0; i < user->accounts.count; i++)
            credential_get(site, ACCOUNT, user->accounts.item[i]);
    }
    for (struct credential *account = first[ACCOUNT]; account; account = account->next)
        place_account(site, account);
    for (const struct credential *user = first[USER]; user; user = user->next)
        note_split_limits(site, user);
}

bool people_may_use(const struct site *site, const struct site_partition *partition,
                    const struct credential *user)
{
    const struct queue *whole = partition_queue(site, partition);
    struct queue lists = queue_open(whole->name);
    struct submitter who = {.user = user->name, .groups = user->groups};
    struct errmsg err;

    lists.users = whole->users;
    lists.groups = whole->groups;
    lists.either_list = whole->either_list;
    return queue_check_access(&lists, policy_server_settings(site->policy), &who,
                              &(struct request){0}, false, &err) == 0;
}

/* A partition has no list of users. It admits the accounts of those who are on the queue's, and
 * accounts.sh shuts out the other users of these accounts. */
static void plan_access(const struct site *site, struct site_partition *partition)
{
    const struct queue *queue = partition_queue(site, partition);
    const struct queue *server = policy_server_settings(site->policy);
    bool by_groups = !queue->groups.enabled || queue_has_plain_groups(queue);

    if (by_groups && !queue->users.enabled && !server->users.enabled && !server->groups.enabled)
        return;
    for (const struct credential *user = site->credentials->first[USER]; user; user = user->next)
        if (people_may_use(site, partition, user))
            add_all_once(&partition->accounts, &user->accounts);
    if (partition->accounts.count == 0)
        command_add(&partition->accounts, "root");
    carried(site_qmgr(site, queue->name, "acl_users"),
            "nodespec.lua; for sbatch, AllowAccounts and the shut_out lines of accounts.sh");
}

void people_plan(struct site *site)
{
    name_people(site);
    take_primary_groups(site);
    take_logged_groups(site);
    take_members(site);
    for (struct credential *user = site->credentials->first[USER]; user; user = user->next)
        if (!user->home)
            choose_home(site, user);
    add_newcomers(site);
    plan_accounts(site);
    for (size_t i = 0; i < site->partition_count; i++)
        plan_access(site, &site->partitions[i]);
}

void people_add_group_file(struct site *site)
{
    struct builder text = {0};

    for (const struct credential *group = site->credentials->first[GROUP]; group;
         group = group->next) {
        const struct old_identity *known = site->groups;

        while (known && strcmp(known->name, group->name) != 0)
            known = known->next;
        builder_printf(&text, "%s:x:%s:%s\n", group->name,
                       known ? command_printf("%u", known->id) : "", joined(&group->members, ","));
    }
    site_add_text(site, "group", 0644, &text);
}
