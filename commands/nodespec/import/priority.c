/* Maui adds up weight times value, where a value may be any number. Slurm scales each value to lie
 * between 0 and 1. So Slurm's weight is Maui's times the range of the values. */
#include "commands/nodespec/import/priority.h"

#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/partitions.h"
#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

enum factor { AGE, FAIR_SHARE, PARTITION, JOB_QOS, ASSOCIATION, JOB_SIZE, FACTORS };

enum {
    MAX_AGE_MINUTES = 7 * 24 * 60, /* Slurm's PriorityMaxAge; Maui counts the wait in minutes */
    MAX_FACTOR = 65533,            /* of a partition; the others could be higher */
    MAX_WEIGHT_SUM = 1000000000,   /* a priority has 32 bits, and nice needs room */
    PER_CENT = 100,
};

/* The value of one of Maui's weights, which may have an older name too. */
static double weight(const struct site *site, const char *key, const char *older_key,
                     long otherwise)
{
    struct old_setting *setting = site_maui(site, key);
    long number = otherwise;

    if (!setting && older_key)
        setting = site_maui(site, older_key);
    if (!value_integer(setting, &number))
        return (double)otherwise;
    if (number < 0 && strcmp(key, "PROCWEIGHT") != 0 && strcmp(key, "NODEWEIGHT") != 0) {
        left(setting, "Slurm takes no weight below 0");
        return 0;
    }
    carried(setting, "slurm.conf: in the PriorityWeight lines");
    return (double)number;
}

/* Turns the values of one kind of credential into factors from 0 on, and returns their range. */
static double set_factors(const struct site *site, enum credential_kind kind,
                          double (*value_of)(const struct site *, const struct credential *))
{
    struct credential *first = site->credentials->first[kind];
    double lowest = 0, highest = 0, scale = 1;

    for (const struct credential *each = first; each; each = each->next) {
        lowest = MIN(lowest, value_of(site, each));
        highest = MAX(highest, value_of(site, each));
    }
    if (highest - lowest > MAX_FACTOR)
        scale = MAX_FACTOR / (highest - lowest);
    for (struct credential *each = first; each; each = each->next)
        each->factor = (uint32_t)lround((value_of(site, each) - lowest) * scale);
    return highest - lowest;
}

static double own_priority(const struct site *site, const struct credential *credential)
{
    (void)site;
    return credential ? (double)credential->priority : 0;
}

static double user_priority(const struct site *site, const struct credential *user)
{
    const struct credential *account = credential_find(site, ACCOUNT, user->default_account);

    return weight(site, "USERWEIGHT", NULL, 0) * own_priority(site, user) +
           weight(site, "GROUPWEIGHT", NULL, 0) * own_priority(site, user->home) +
           weight(site, "ACCOUNTWEIGHT", NULL, 0) * own_priority(site, account);
}

/* Maui takes a queue's own Priority for that of its class. */
static double partition_range(struct site *site)
{
    double range;

    for (size_t i = 0; i < site->partition_count; i++) {
        struct credential *class = site->partitions[i].class;
        struct old_setting *setting = site_qmgr(site, class->name, "Priority");

        if (class->has_priority)
            left(setting, "the PRIORITY of its CLASSCFG came first");
        else if (value_integer(setting, &class->priority))
            carried(setting, "slurm.conf: PriorityJobFactor");
    }
    range = set_factors(site, CLASS, own_priority);
    for (size_t i = 0; range > 0 && i < site->partition_count; i++)
        command_add(&site->partitions[i].options,
                    command_printf("PriorityJobFactor=%u", site->partitions[i].class->factor));
    return range;
}

/* Maui sums a number of periods, each of which counts less than the next by its decay. */
static void set_half_life(struct site *site)
{
    struct old_setting *settings[] = {site_maui(site, "FSINTERVAL"), site_maui(site, "FSDEPTH"),
                                      site_maui(site, "FSDECAY")};
    uint64_t interval = 12 * 3600, depth = 8, minutes;
    double decay = 1, periods;

    value_seconds(settings[0], &interval);
    value_count(settings[1], &depth);
    if (value_real(settings[2], &decay) && decay > 1 && decay <= PER_CENT)
        decay /= PER_CENT;
    periods = (double)depth / 2;
    if (decay > 0 && decay < 1)
        periods = MIN(periods, log(0.5) / log(decay));
    minutes = (uint64_t)MIN(MAX(periods * (double)interval / 60, 1), 1e6);
    site_conf(site, NULL, "PriorityDecayHalfLife=%" PRIu64 "-%02" PRIu64 ":%02" PRIu64 ":00",
              minutes / 1440, minutes / 60 % 24, minutes % 60);
    for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
        approximated(settings[i], "slurm.conf: PriorityDecayHalfLife, as use fades there without "
                                  "periods");
}

static double fair_share_weight(struct site *site)
{
    struct old_setting *policy = site_maui(site, "FSPOLICY");
    double by_user = weight(site, "FSUSERWEIGHT", "UFSWEIGHT", 0);
    double by_account = weight(site, "FSGROUPWEIGHT", "GFSWEIGHT", 0) +
                        weight(site, "FSACCOUNTWEIGHT", "AFSWEIGHT", 0);
    double all = weight(site, "FSWEIGHT", "FAIRSHAREWEIGHT", 1);

    site->shares_by_account = by_account > 0;
    set_half_life(site);
    if (!policy || value_is(policy, "NONE") || value_is(policy, "[NONE]") ||
        value_is(policy, "OFF")) {
        carried(policy, "fair share has no weight");
        return 0;
    }
    if (strcasestr(policy->value, "UTILIZED") || strcasestr(policy->value, "PES"))
        approximated(policy, "Slurm counts the slots that jobs hold, times their time");
    carried(policy, "Slurm counts the same: slots held, times time");
    if (by_user > 0 && by_account > 0)
        approximated(site_maui(site, "FSUSERWEIGHT"),
                     "Slurm ranks the accounts first, and then the users within each");
    return all * (by_user + by_account) * PER_CENT;
}

static double job_size_weight(struct site *site)
{
    double by_slots = weight(site, "PROCWEIGHT", NULL, 0);
    double by_nodes = weight(site, "NODEWEIGHT", NULL, 0);
    double sum = 0;

    for (size_t i = 0; i < site->host_count; i++)
        sum += by_slots * site->hosts[i].slots + by_nodes;
    if (sum < 0)
        site_conf(site, NULL, "PriorityFavorSmall=YES");
    return weight(site, "RESWEIGHT", "RESOURCEWEIGHT", 1) * fabs(sum);
}

static void write_weights(struct site *site, const double weights[FACTORS])
{
    static const char *const names[FACTORS] = {
        [AGE] = "Age",     [FAIR_SHARE] = "Fairshare", [PARTITION] = "Partition",
        [JOB_QOS] = "QOS", [ASSOCIATION] = "Assoc",    [JOB_SIZE] = "JobSize"};
    double sum = 0, scale = 1;

    for (int i = 0; i < FACTORS; i++)
        sum += weights[i];
    if (sum > MAX_WEIGHT_SUM)
        scale = MAX_WEIGHT_SUM / sum;
    for (int i = 0; i < FACTORS; i++)
        if (weights[i] > 0)
            site_conf(site, NULL, "PriorityWeight%s=%.0f", names[i], ceil(weights[i] * scale));
}

void priority_plan(struct site *site)
{
    double credentials = weight(site, "CREDWEIGHT", "DIRECTSPECWEIGHT", 1);
    /* Torque's own scheduler serves a queue of higher priority first, however long others wait. */
    double classes = weight(site, "CLASSWEIGHT", NULL, site->has_maui ? 0 : MAX_AGE_MINUTES);
    double weights[FACTORS];

    site_conf(site, NULL, "\nPriorityType=priority/multifactor");
    weights[AGE] = weight(site, "SERVICEWEIGHT", "SERVWEIGHT", 1) *
                   weight(site, "QUEUETIMEWEIGHT", NULL, 1) * MAX_AGE_MINUTES;
    weights[FAIR_SHARE] = fair_share_weight(site);
    weights[PARTITION] = credentials * classes * partition_range(site);
    weights[JOB_QOS] =
        credentials * weight(site, "QOSWEIGHT", NULL, 0) * set_factors(site, QOS, own_priority);
    weights[ASSOCIATION] = credentials * set_factors(site, USER, user_priority);
    weights[JOB_SIZE] = job_size_weight(site);
    write_weights(site, weights);
}
