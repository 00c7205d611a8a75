#include "commands/nodespec/import/reservations.h"

#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/partitions.h"
#include "commands/nodespec/import/script.h"
#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum { DAY = 86400, WEEK = 7 * DAY };
/* Sets of days have a bit for each, from Sunday on. */
enum { EVERY_DAY = 0x7f, WEEKDAYS = 0x3e, WEEKEND = 0x41 };

static const char *const day_names[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

struct reservation {
    struct site *site;
    const char *name;
    bool *hosts;
    bool *reserved; /* the hosts of the reservations before it */
    bool is_for_good;
    unsigned days;
    uint64_t start, length; /* in seconds, from midnight */
    struct words queues;    /* whose jobs it is for */
    const char *people;     /* whom it is for, as in "Groups=a,b"; NULL for nobody */
};

static struct old_setting *find(const struct reservation *reservation, const char *key)
{
    return old_settings_find(&reservation->site->settings, OLD_MAUI, "SRCFG", reservation->name,
                             key);
}

static struct old_setting *find_either(const struct reservation *reservation, const char *key,
                                       const char *other)
{
    struct old_setting *setting = find(reservation, key);

    return setting ? setting : find(reservation, other);
}

/* Marks those of the keys that it has; with no keys, all that it has. */
static void mark_keys(const struct reservation *reservation, const char *keys, enum fate fate,
                      const char *note)
{
    for (struct old_setting *each = reservation->site->settings.first; each; each = each->next) {
        if (!is_last_of_kind(each, "SRCFG") || strcmp(each->name, reservation->name) != 0)
            continue;
        if (!keys || strcasestr(keys, command_printf(" %s ", each->key)))
            old_setting_mark(each, fate, note);
    }
}

/* A task is a whole node, unless RESOURCES gives its slots. */
static uint64_t slots_of_task(struct old_setting *resources)
{
    const char *procs = resources ? strcasestr(resources->value, "PROCS") : NULL;
    const char *count = procs ? procs + strlen("PROCS") : "";

    count += strspn(count, ":=");
    return text_number_or_zero(command_printf("%.*s", (int)strspn(count, TEXT_DIGITS), count));
}

/* Maui picked other nodes when these were busy. Jobs fill a site from its first nodes, so the last
 * ones are taken. */
static bool keep_tasks(struct reservation *reservation, struct old_setting *setting, uint64_t tasks)
{
    const struct site *site = reservation->site;
    struct old_setting *resources = find(reservation, "RESOURCES");
    uint64_t slots = slots_of_task(resources), kept = 0, kept_slots = 0;

    for (size_t i = site->host_count; i-- > 0;) {
        if (setting && kept >= tasks)
            reservation->hosts[i] = false;
        if (!reservation->hosts[i])
            continue;
        kept += slots ? site->hosts[i].slots / slots : 1;
        kept_slots += site->hosts[i].slots;
    }
    /* Some sites keep one slot of every node. Whole nodes in their place would close the site. */
    if (slots && tasks < howmany(kept_slots, 2 * slots)) {
        mark_keys(reservation, NULL, FATE_LEFT,
                  "the reservation is not made: it is for a small part of its nodes; see CoreCnt "
                  "in scontrol(1)");
        return false;
    }
    approximated(setting, "it has these whole nodes: %s", host_set_text(site, reservation->hosts));
    return true;
}

static bool choose_hosts(struct reservation *reservation)
{
    const struct site *site = reservation->site;
    struct old_setting *listed = find(reservation, "HOSTLIST");
    struct old_setting *count = find(reservation, "TASKCOUNT");
    struct words features = value_items(find(reservation, "NODEFEATURES"), ",:[]" TEXT_BLANKS);
    uint64_t tasks = 0;

    reservation->hosts = host_set_new(site, listed == NULL);
    if (listed && !host_set_add_listed(site, reservation->hosts, listed))
        return false;
    host_set_require(site, reservation->hosts, &features);
    value_count(count, &tasks);
    if (tasks == 0 && !listed && features.count == 0)
        return false;
    /* With no count, each node gives one task. */
    if (tasks == 0)
        tasks = host_set_count(site, reservation->hosts);
    if (!keep_tasks(reservation, count, tasks))
        return false;
    approximated(find(reservation, "RESOURCES"), "whole nodes are reserved");
    return host_set_count(site, reservation->hosts) > 0;
}

static bool read_days(struct old_setting *setting, unsigned *days)
{
    struct words items = value_items(setting, ",:" TEXT_BLANKS);

    *days = setting ? 0 : EVERY_DAY;
    for (size_t i = 0; i < items.count; i++) {
        unsigned found = strcasestr(items.item[i], "ALL") ? EVERY_DAY : 0;

        for (unsigned day = 0; day < ARRAY_SIZE(day_names); day++)
            if (strncasecmp(items.item[i], day_names[day], 3) == 0 && !strchr(items.item[i], '-'))
                found = 1U << day;
        if (!found)
            return unreadable(setting, "a list of days such as MON,TUE");
        *days |= found;
    }
    return *days != 0;
}

/* In a week, a time counts from Sunday's start, or names its day as in MON:08:00:00. */
static bool read_time(struct old_setting *setting, uint64_t *seconds)
{
    struct old_setting rest;

    if (!setting)
        return true;
    for (unsigned day = 0; day < ARRAY_SIZE(day_names); day++) {
        if (strncasecmp(setting->value, day_names[day], 3) != 0 || setting->value[3] != ':')
            continue;
        rest = *setting;
        rest.value += strlen("MON:");
        if (!value_seconds(&rest, seconds))
            return false;
        *seconds += (uint64_t)day * DAY;
        return true;
    }
    return value_seconds(setting, seconds);
}

static bool choose_times(struct reservation *reservation)
{
    struct old_setting *period = find(reservation, "PERIOD");
    bool is_weekly = value_is(period, "WEEK") || value_is(period, "WEEKLY");
    uint64_t span = is_weekly ? WEEK : DAY, start = 0, end = 0;

    reservation->is_for_good = value_is(period, "INFINITY") || value_is(period, "INFINITE");
    if (reservation->is_for_good) {
        mark_keys(reservation, " DAYS STARTTIME ENDTIME WSTARTTIME WENDTIME ", FATE_LEFT,
                  "with this PERIOD the reservation holds at all times");
        return true;
    }
    if (is_weekly)
        left(find(reservation, "DAYS"), "with this PERIOD only the times say on which days");
    if (period && !is_weekly && !value_is(period, "DAY") && !value_is(period, "DAILY"))
        return unreadable(period, "DAY, WEEK or INFINITY");
    if (!read_days(find(reservation, "DAYS"), &reservation->days) ||
        !read_time(find_either(reservation, "WSTARTTIME", "STARTTIME"), &start) ||
        !read_time(find_either(reservation, "WENDTIME", "ENDTIME"), &end))
        return false;
    start %= span;
    /* An end that is not later lies in the next day or week. */
    reservation->length = end > start ? MIN(end - start, span) : end + span - start;
    reservation->start = start % DAY;
    if (is_weekly)
        reservation->days = 1U << (start / DAY);
    /* People write 23:59:59 for the day's end. */
    if (reservation->length + 60 >= span && (is_weekly || reservation->days == EVERY_DAY))
        reservation->is_for_good = true;
    return true;
}

static bool has_any(const struct words *words, const struct words *wanted, bool in_lower_case)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (words_has(words, in_lower_case ? lower_case(wanted->item[i]) : wanted->item[i]))
            return true;
    return false;
}

/* Maui admits a job that is on any of the lists. Slurm takes one list, or wants a job on both. */
static const char *choose_people(const struct reservation *reservation)
{
    struct words users = value_names(find(reservation, "USERLIST"));
    struct words groups = value_names(find(reservation, "GROUPLIST"));
    struct words accounts = value_names(find(reservation, "ACCOUNTLIST"));
    struct words qos = value_names(find(reservation, "QOSLIST"));
    const struct credential *user = reservation->site->credentials->first[USER];

    if (groups.count && users.count + accounts.count + qos.count == 0)
        return command_printf("Groups=%s", joined(&groups, ","));
    if (accounts.count && users.count + groups.count + qos.count == 0)
        return command_printf("Accounts=%s", lower_case(joined(&accounts, ",")));
    for (; user; user = user->next)
        if (!user->is_newcomer &&
            (has_any(&user->groups, &groups, false) || has_any(&user->accounts, &accounts, true) ||
             has_any(&user->qos, &qos, true)))
            add_once(&users, user->name);
    mark_keys(reservation, " GROUPLIST ACCOUNTLIST QOSLIST ", FATE_APPROXIMATED,
              "reservations.sh: it is for the users who have that today, whatever their job names");
    return users.count ? command_printf("Users=%s", joined(&users, ",")) : NULL;
}

/* One for short jobs goes to the queues that take only such jobs. */
static void choose_queues(struct reservation *reservation)
{
    const struct site *site = reservation->site;
    struct old_setting *classes = find(reservation, "CLASSLIST");
    struct old_setting *time = find_either(reservation, "MAXTIME", "TIMELIMIT");
    struct words listed = value_names(classes);
    uint64_t longest = 0;

    if (value_seconds(time, &longest))
        approximated(time, "it is for the queues whose maximum walltime is no longer");
    for (size_t i = 0; i < site->partition_count; i++) {
        const struct queue *queue = partition_queue(site, &site->partitions[i]);
        uint64_t maximum =
            queue_limit(queue, policy_server_settings(site->policy), RES_WALLTIME, true)->amount;

        if (words_has(&listed, queue->name) || (maximum && maximum <= longest))
            command_add(&reservation->queues, site->partitions[i].queue);
    }
}

static void leave_other_partitions(const struct reservation *reservation)
{
    const struct site *site = reservation->site;

    for (size_t p = 0; p < site->partition_count; p++) {
        if (words_has(&reservation->queues, site->partitions[p].queue))
            continue;
        for (size_t i = 0; i < site->host_count; i++)
            if (reservation->hosts[i])
                site->partitions[p].hosts[i] = false;
    }
}

/* Makes a queue's jobs name the reservation, unless they name another already. */
static bool send_queue(const struct reservation *reservation, const char *queue, const char *name)
{
    struct site *site = reservation->site;

    if (section_find(store_find(&site->store, queue), "resources_default.advres"))
        return false;
    site_set_own(site, queue, "resources_default.advres", name);
    return true;
}

/* A queue that has no other nodes can only run there. */
static void send_enclosed_queues(const struct reservation *reservation)
{
    const struct site *site = reservation->site;

    for (size_t p = 0; p < site->partition_count; p++) {
        size_t outside = 0;

        for (size_t i = 0; i < site->host_count; i++)
            if (site->partitions[p].hosts[i] && !reservation->hosts[i])
                outside++;
        if (outside == 0 && host_set_count(site, site->partitions[p].hosts) > 0)
            send_queue(reservation, site->partitions[p].queue, reservation->name);
    }
}

static const char *repeat_flag(unsigned days)
{
    if (days == EVERY_DAY)
        return "DAILY";
    if (days == WEEKDAYS)
        return "WEEKDAY";
    if (days == WEEKEND)
        return "WEEKEND";
    return (days & (days - 1)) == 0 ? "WEEKLY" : NULL;
}

static void write_repeated(const struct reservation *reservation, const char *name, unsigned days,
                           const char *details, struct builder *script)
{
    struct words names = {0};

    for (unsigned day = 0; day < ARRAY_SIZE(day_names); day++)
        if (days & (1U << day))
            command_add(&names, day_names[day]);
    builder_printf(script, "reserve_on %s %02" PRIu64 ":%02" PRIu64 " %" PRIu64 " %s %s %s\n",
                   joined(&names, ","), reservation->start / 3600, reservation->start / 60 % 60,
                   howmany(reservation->length, 60), repeat_flag(days), name, details);
}

static void write_reservation(const struct reservation *reservation, const char *details,
                              struct builder *script)
{
    if (reservation->is_for_good) {
        builder_printf(script, "reserve_for_good %s %s\n", reservation->name, details);
        return;
    }
    if (repeat_flag(reservation->days)) {
        write_repeated(reservation, reservation->name, reservation->days, details, script);
        return;
    }
    for (unsigned day = 0; day < ARRAY_SIZE(day_names); day++)
        if (reservation->days & (1U << day))
            write_repeated(reservation,
                           command_printf("%s_%s", reservation->name, lower_case(day_names[day])),
                           1U << day, details, script);
}

/* Slurm cannot reserve for a partition. So anyone may name this one, and the queues' jobs do.
 * FLEX lets them run on other nodes and at other times too. */
static const char *open_to_queues(const struct reservation *reservation)
{
    for (size_t i = 0; i < reservation->queues.count; i++)
        if (!send_queue(reservation, reservation->queues.item[i], reservation->name))
            approximated(find(reservation, "CLASSLIST"), "queue %s names another reservation",
                         reservation->queues.item[i]);
    approximated(find(reservation, "CLASSLIST"),
                 "it is the default advres of those queues, and any other job may name it too");
    mark_keys(reservation, " USERLIST GROUPLIST ACCOUNTLIST QOSLIST ", FATE_APPROXIMATED,
              command_printf("their jobs must name it, with -l advres=%s", reservation->name));
    return "Accounts=root Flags=FLEX";
}

static const char *choose_access(struct reservation *reservation)
{
    bool has_one_name = reservation->is_for_good || repeat_flag(reservation->days);

    if (reservation->queues.count && has_one_name)
        return open_to_queues(reservation);
    if (reservation->queues.count)
        return NULL;
    if (!reservation->people && find_either(reservation, "MAXTIME", "TIMELIMIT"))
        return NULL;
    if (!reservation->people)
        return "Users=root Flags=STATIC_ALLOC";
    if (reservation->is_for_good)
        send_enclosed_queues(reservation);
    return command_printf("%s Flags=MAGNETIC", reservation->people);
}

/* Slurm wants to be told. But the flag also lets a FLEX job into other reservations, so it is not
 * given without need. */
static const char *overlap_flag(const struct reservation *reservation)
{
    const char *flag = "";

    for (size_t i = 0; i < reservation->site->host_count; i++) {
        if (!reservation->hosts[i])
            continue;
        if (reservation->reserved[i])
            flag = ",OVERLAP";
        reservation->reserved[i] = true;
    }
    return flag;
}

/* A list such as "!long" lets in all but those named. */
static bool has_negation(const struct reservation *reservation)
{
    static const char *const keys[] = {"USERLIST", "GROUPLIST", "ACCOUNTLIST", "CLASSLIST",
                                       "QOSLIST"};

    for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
        for (const struct old_setting *line = find(reservation, keys[i]); line;
             line = old_setting_before(line))
            if (strchr(line->value, '!'))
                return true;
    return false;
}

static void plan_reservation(struct reservation *reservation, struct builder *script)
{
    static const char keys[] = " PERIOD DAYS STARTTIME ENDTIME WSTARTTIME WENDTIME HOSTLIST NAME "
                               "NODEFEATURES USERLIST GROUPLIST ACCOUNTLIST CLASSLIST ";
    const char *access, *hosts;
    bool is_disabled = false;

    value_flag(find(reservation, "DISABLE"), &is_disabled);
    if (is_disabled) {
        mark_keys(reservation, NULL, FATE_LEFT, "the reservation is not made: it is disabled");
        return;
    }
    carried(find(reservation, "DISABLE"), "it is not disabled");
    if (has_negation(reservation)) {
        mark_keys(reservation, NULL, FATE_LEFT,
                  "the reservation is not made: a list with ! says whom it keeps out; list those "
                  "whom it is for, and import again");
        return;
    }
    if (!is_plain_name(reservation->name) || !choose_hosts(reservation) ||
        !choose_times(reservation)) {
        mark_keys(reservation, NULL, FATE_LEFT,
                  "the reservation is not made: its name, nodes or times are not clear");
        return;
    }
    reservation->people = choose_people(reservation);
    choose_queues(reservation);
    if (reservation->is_for_good && reservation->queues.count && !reservation->people) {
        leave_other_partitions(reservation);
        mark_keys(reservation, keys, FATE_CARRIED,
                  "slurm.conf: no other partition has these nodes");
        return;
    }
    access = choose_access(reservation);
    if (!access) {
        mark_keys(reservation, NULL, FATE_LEFT,
                  "the reservation is not made: Slurm cannot keep it for these jobs; give them a "
                  "queue, and its partition nodes of its own");
        return;
    }
    hosts = host_set_text(reservation->site, reservation->hosts);
    write_reservation(reservation,
                      command_printf("Nodes='%s' %s%s", hosts, access, overlap_flag(reservation)),
                      script);
    mark_keys(reservation, keys, FATE_CARRIED, "reservations.sh");
}

void reservations_plan(struct site *site)
{
    struct builder script = {0};
    struct words names = {0};
    bool *reserved = host_set_new(site, false);

    script_begin(&script, "Makes the old site's standing reservations.");
    for (const struct old_setting *each = site->settings.first; each; each = each->next)
        if (is_last_of_kind(each, "SRCFG"))
            add_once(&names, each->name);
    for (size_t i = 0; i < names.count; i++)
        plan_reservation(
            &(struct reservation){.site = site, .name = names.item[i], .reserved = reserved},
            &script);
    builder_printf(&script, "end_reservations\n");
    site_add_text(site, "reservations.sh", 0755, &script);
}
