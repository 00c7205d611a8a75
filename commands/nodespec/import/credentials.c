#include "commands/nodespec/import/credentials.h"

#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

static const char *const parameters[CREDENTIAL_KINDS] = {
    [USER] = "USERCFG",   [GROUP] = "GROUPCFG", [ACCOUNT] = "ACCOUNTCFG",
    [CLASS] = "CLASSCFG", [SYSTEM] = "SYSCFG",  [QOS] = "QOSCFG",
};

static int compare(const void *left, const void *right)
{
    const struct credential *a = left, *b = right;

    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

static const char *usual_name(enum credential_kind kind, const char *name)
{
    if (kind == QOS && strcmp(name, "DEFAULT") == 0)
        return QOS_USUAL;
    return kind == ACCOUNT || kind == QOS ? lower_case(name) : name;
}

struct credential *credential_find(const struct site *site, enum credential_kind kind,
                                   const char *name)
{
    struct credential wanted = {.kind = kind, .name = usual_name(kind, name)};
    struct credential **found = tfind(&wanted, &site->credentials->index, compare);

    return found ? *found : NULL;
}

struct credential *credential_get(struct site *site, enum credential_kind kind, const char *name)
{
    struct credentials *all = site->credentials;
    struct credential *credential = credential_find(site, kind, name);

    if (credential)
        return credential;
    credential = new_array(1, sizeof *credential);
    *credential = all->defaults[kind];
    credential->kind = kind;
    credential->name = usual_name(kind, name);
    /* So that the lists grow apart from those of DEFAULT. */
    credential->qos.capacity = 0;
    credential->accounts.capacity = 0;
    credential->members.capacity = 0;
    command_need(tsearch(credential, &all->index, compare));
    if (all->last[kind])
        all->last[kind]->next = credential;
    else
        all->first[kind] = credential;
    all->last[kind] = credential;
    return credential;
}

void credentials_release(struct site *site)
{
    tdestroy(site->credentials->index, old_keep);
}

void lower_limit(uint64_t *limit, uint64_t amount)
{
    if (amount != 0 && amount != UNLIMITED && (*limit == 0 || amount < *limit))
        *limit = amount;
}

/* A limit is N, or SOFT,HARD. Maui lets jobs pass the soft one while no other job can start. */
static bool read_limit(const struct site *site, struct old_setting *setting, uint64_t *limit)
{
    struct words items = value_items(setting, ",");
    uint64_t soft = 0, hard = 0;

    if (value_is_unlimited(setting)) {
        *limit = UNLIMITED;
        carried(setting, "it has no such limit");
        return true;
    }
    if (items.count == 0 || items.count > 2 || !text_number(items.item[0], &soft) ||
        !text_number(items.item[items.count - 1], &hard) || hard > INT64_MAX)
        return unreadable(setting, "a whole number, or two as SOFT,HARD");
    if (soft > hard)
        return unreadable(setting, "SOFT,HARD with the lower number first");
    if (hard == 0) {
        left(setting, site->is_moab ? "to shut jobs out, set MaxSubmitJobs=0 with sacctmgr"
                                    : "to Maui, 0 is the same as no setting");
        return false;
    }
    if (soft != hard)
        approximated(setting, "Slurm has no soft limits, so the hard one holds: %" PRIu64, hard);
    carried(setting, "accounts.sh");
    *limit = hard;
    return true;
}

static const struct {
    const char *start;
    enum limit_unit unit;
} limit_units[] = {
    {"MAXJOB", LIMIT_JOBS},       {"MAXPROC", LIMIT_CPUS},     {"MAXPE", LIMIT_CPUS},
    {"MAXNODE", LIMIT_NODES},     {"MAXMEM", LIMIT_MEGABYTES}, {"MAXGRES[gpus]", LIMIT_GPUS},
    {"MAXGRES[gpu]", LIMIT_GPUS}, {"MAXGPU", LIMIT_GPUS},
};

static const struct {
    const char *end;
    enum limit_scope scope;
} limit_scopes[] = {
    {"", LIMIT_TOTAL},
    {"PERUSER", LIMIT_PER_USER},
    {"[USER]", LIMIT_PER_USER},
    {"PERGROUP", LIMIT_PER_ACCOUNT},
    {"[GROUP]", LIMIT_PER_ACCOUNT},
    {"[ACCT]", LIMIT_PER_ACCOUNT},
    {"[ACCOUNT]", LIMIT_PER_ACCOUNT},
    {"PERJOB", LIMIT_PER_JOB},
};

/* Reads a key such as MAXPROC, MAXPROCPERUSER or MAXPROC[USER]. */
static bool find_limit(const char *key, enum limit_scope *scope, enum limit_unit *unit)
{
    if (strcasecmp(key, "MAX.PROC") == 0)
        key = "MAXPROCPERJOB";
    if (strcasecmp(key, "MAX.NODE") == 0)
        key = "MAXNODEPERJOB";
    for (size_t u = 0; u < ARRAY_SIZE(limit_units); u++) {
        size_t length = strlen(limit_units[u].start);

        if (strncasecmp(key, limit_units[u].start, length) != 0)
            continue;
        /* Maui reads only the start of a key, so people get away with MAXNODES. */
        if (key[length] == 'S' || key[length] == 's')
            length++;
        for (size_t s = 0; s < ARRAY_SIZE(limit_scopes); s++) {
            if (strcasecmp(key + length, limit_scopes[s].end) == 0) {
                *scope = limit_scopes[s].scope;
                *unit = limit_units[u].unit;
                return true;
            }
        }
    }
    return false;
}

static void take_limit(struct site *site, struct credential *credential,
                       struct old_setting *setting, enum limit_scope scope, enum limit_unit unit)
{
    const struct old_setting *other = scope == LIMIT_TOTAL ? credential->total_from[unit] : NULL;
    bool is_association = credential->kind <= ACCOUNT;
    uint64_t amount = 0;

    if (is_association && scope == LIMIT_PER_ACCOUNT) {
        left(setting, "Slurm has such a limit only on a QOS");
        return;
    }
    if (!read_limit(site, setting, &amount))
        return;
    if (amount != UNLIMITED && amount > UINT32_MAX) {
        unreadable(setting, "a number that Slurm can hold");
        return;
    }
    /* A limit of its own replaces DEFAULT's, but both of MAXPROC and MAXPE hold. */
    if (other && strcmp(other->name, setting->name) == 0)
        amount = MIN(amount, credential->limits.amount[scope][unit]);
    credential->limits.amount[scope][unit] = amount;
    if (scope == LIMIT_TOTAL)
        credential->total_from[unit] = setting;
    if (strncasecmp(setting->key, "MAXPE", strlen("MAXPE")) == 0)
        approximated(setting, "it counts slots, and not the memory that a job keeps from others");
}

static void take_idle_jobs(struct site *site, struct credential *credential,
                           struct old_setting *setting)
{
    if (credential->kind == CLASS || credential->kind == SYSTEM)
        return;
    if (read_limit(site, setting, &credential->idle_jobs))
        approximated(setting, "jobs past it gain no priority by waiting, but may start");
}

static void take_cpu_seconds(struct site *site, struct credential *credential,
                             struct old_setting *setting)
{
    uint64_t seconds = 0;

    if (credential->kind == SYSTEM || !read_limit(site, setting, &seconds))
        return;
    credential->cpu_minutes = seconds == UNLIMITED ? 0 : howmany(seconds, 60);
}

static void take_walltime(struct site *site, struct credential *credential,
                          struct old_setting *setting)
{
    uint64_t seconds;

    (void)site;
    /* A class's goes to its queue. */
    if (credential->kind == CLASS || credential->kind == SYSTEM ||
        !value_seconds(setting, &seconds))
        return;
    credential->wall_minutes = howmany(seconds, 60);
    carried(setting, "accounts.sh: MaxWall");
}

static void take_priority(struct site *site, struct credential *credential,
                          struct old_setting *setting)
{
    (void)site;
    if (credential->kind == SYSTEM || !value_integer(setting, &credential->priority))
        return;
    credential->has_priority = true;
    carried(setting,
            credential->kind == CLASS ? "slurm.conf: PriorityJobFactor" : "accounts.sh: Priority");
}

static void take_target(struct site *site, struct credential *credential,
                        struct old_setting *setting)
{
    size_t length = strcspn(setting->value, "+-^%");
    const char *mark = setting->value + length;
    struct old_setting number = *setting;

    (void)site;
    if (credential->kind > ACCOUNT) {
        left(setting, "Slurm shares among accounts and users only");
        return;
    }
    number.value = command_printf("%.*s", (int)length, setting->value);
    if (!value_real(&number, &credential->target)) {
        left(setting, "%s", number.note);
        return;
    }
    approximated(setting, "accounts.sh: Fairshare, which Slurm takes as a share of the sum of all");
    if (*mark && *mark != '%')
        approximated(setting, "a floor or ceiling is a plain target there");
}

static void take_qos(struct site *site, struct credential *credential, struct old_setting *setting)
{
    struct words names = value_names(setting);

    if (credential->kind == QOS)
        return;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = credential_get(site, QOS, names.item[i])->name;

        add_once(&credential->qos, name);
        if (key_is(setting, "QDEF"))
            credential->default_qos = name;
    }
    carried(setting, credential->kind == CLASS ? "nodespec.lua and accounts.sh" : "accounts.sh");
}

static void take_accounts(struct site *site, struct credential *credential,
                          struct old_setting *setting)
{
    struct words names;

    (void)site;
    if (credential->kind != USER && credential->kind != GROUP)
        return;
    names = value_names(setting);
    for (size_t i = 0; i < names.count; i++) {
        add_once(&credential->accounts, lower_case(names.item[i]));
        if (key_is(setting, "ADEF"))
            credential->default_account = lower_case(names.item[i]);
    }
    carried(setting, "accounts.sh");
}

static void take_members(struct site *site, struct credential *credential,
                         struct old_setting *setting)
{
    struct words names;

    if (credential->kind != ACCOUNT && credential->kind != QOS)
        return;
    names = value_names(setting);
    (void)site;
    add_all_once(&credential->members, &names);
    carried(setting, "accounts.sh");
}

static void take_flags(struct site *site, struct credential *credential,
                       struct old_setting *setting)
{
    struct words flags = value_items(setting, ",:"), others = {0};

    (void)site;
    if (credential->kind != QOS && credential->kind != CLASS)
        return;
    for (size_t i = 0; i < flags.count; i++) {
        if (strcasecmp(flags.item[i], "PREEMPTOR") == 0)
            credential->preemptor = true;
        else if (strcasecmp(flags.item[i], "PREEMPTEE") == 0)
            credential->preemptee = true;
        else
            command_add(&others, flags.item[i]);
    }
    if (others.count == flags.count)
        return;
    if (others.count)
        approximated(setting, "preemption is carried, but not %.200s", joined(&others, ", "));
    carried(setting, "accounts.sh: Preempt");
}

/* One that a handler does not mark gets its reason in the report. */
static const struct {
    const char *key;
    void (*take)(struct site *site, struct credential *credential, struct old_setting *setting);
} handlers[] = {
    {"MAXIJOB", take_idle_jobs},
    {"MAXJOBQUEUED", take_idle_jobs},
    {"MAXPS", take_cpu_seconds},
    {"MAX.WCLIMIT", take_walltime},
    {"PRIORITY", take_priority},
    {"FSTARGET", take_target},
    {"QDEF", take_qos},
    {"QLIST", take_qos},
    {"ADEF", take_accounts},
    {"ALIST", take_accounts},
    {"MEMBERULIST", take_members},
    {"QFLAGS", take_flags},
    {"JOBFLAGS", take_flags},
    {"FLAGS", take_flags},
};

static void take_setting(struct site *site, struct credential *credential,
                         struct old_setting *setting)
{
    enum limit_scope scope;
    enum limit_unit unit;

    if (!*setting->key)
        carried(setting, "it has no settings");
    if (find_limit(setting->key, &scope, &unit))
        take_limit(site, credential, setting, scope, unit);
    for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
        if (key_is(setting, handlers[i].key))
            handlers[i].take(site, credential, setting);
}

/* QOSCFG[DEFAULT] is the QOS of a job that has no other, and the rest take nothing from it. */
static bool is_default(enum credential_kind kind, const struct old_setting *setting)
{
    return kind == SYSTEM || (kind != QOS && strcmp(setting->name, "DEFAULT") == 0);
}

static void take_named(struct site *site, enum credential_kind kind, struct old_setting *setting)
{
    struct credential *credential;

    if (!is_plain_name(setting->name)) {
        unreadable(setting, "for a name of letters, digits and _-.");
        return;
    }
    if (kind == CLASS && !store_find(&site->store, setting->name)) {
        left(setting, "the server has no such queue");
        return;
    }
    if (kind == CLASS && section_is_routing(store_find(&site->store, setting->name))) {
        left(setting, "a routing queue runs no jobs; set it on the destinations");
        return;
    }
    credential = credential_get(site, kind, setting->name);
    credential->configured = true;
    credential->named = true;
    /* A list of its own replaces that of DEFAULT. */
    if (key_is(setting, "QLIST")) {
        credential->qos = (struct words){0};
        if (credential->default_qos)
            command_add(&credential->qos, credential->default_qos);
    }
    take_setting(site, credential, setting);
}

static void read_kind(struct site *site, enum credential_kind kind, bool defaults)
{
    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        if (!is_last_of_kind(each, parameters[kind]) || is_default(kind, each) != defaults)
            continue;
        if (defaults)
            take_setting(site, &site->credentials->defaults[kind], each);
        else
            take_named(site, kind, each);
    }
}

void credentials_read(struct site *site)
{
    site->credentials = new_array(1, sizeof *site->credentials);
    for (enum credential_kind kind = 0; kind < CREDENTIAL_KINDS; kind++)
        site->credentials->defaults[kind].kind = kind;
    credential_get(site, QOS, QOS_USUAL);
    /* DEFAULT comes first wherever it stands, since the others start as copies of it. */
    for (enum credential_kind kind = 0; kind < CREDENTIAL_KINDS; kind++) {
        read_kind(site, kind, true);
        read_kind(site, kind, false);
    }
}
