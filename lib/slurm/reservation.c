#include "lib/slurm/reservation.h"

#include "lib/util/text.h"

#include <sys/param.h>

enum {
    HOUR_SECONDS = 3600,
    DAY_SECONDS = 24 * HOUR_SECONDS,
    /* Slurm keeps Duration=infinite as 365 days. */
    ENDLESS_SECONDS = 364 * DAY_SECONDS,
};

/* The longest time from one start to the next; 0 if it does not repeat. */
static time_t longest_period(uint64_t flags)
{
    static const struct {
        uint64_t flag;
        int seconds;
    } periods[] = {
        {RESERVE_FLAG_HOURLY, HOUR_SECONDS},     {RESERVE_FLAG_DAILY, DAY_SECONDS},
        {RESERVE_FLAG_WEEKDAY, 3 * DAY_SECONDS}, {RESERVE_FLAG_WEEKEND, 6 * DAY_SECONDS},
        {RESERVE_FLAG_WEEKLY, 7 * DAY_SECONDS},
    };

    for (size_t i = 0; i < ARRAY_SIZE(periods); i++)
        if (flags & periods[i].flag)
            return periods[i].seconds;
    return 0;
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

static uint64_t longest_job(const reserve_info_t *info, uint16_t over_run, time_t now)
{
    time_t seconds = info->end_time - info->start_time;

    if (seconds >= ENDLESS_SECONDS || (info->flags & RESERVE_FLAG_FLEX) || over_run == INFINITE16)
        return 0;
    /* A job that misses this turn of a reservation that repeats can have all of the next. */
    if (!longest_period(info->flags))
        seconds = info->end_time - MAX(info->start_time, now);
    return (uint64_t)MAX(seconds + 60 * (time_t)over_run, 1);
}

static bool is_lasting(const reserve_info_t *info)
{
    /* One of some cores leaves the rest of their nodes to others. */
    if (info->core_spec_cnt)
        return false;
    /* One that floats stays the same time ahead of now. */
    if (longest_period(info->flags) || (info->flags & RESERVE_FLAG_TIME_FLOAT))
        return true;
    /* Maintenance ends when the admin is done, and jobs should queue meanwhile. */
    if (info->flags & RESERVE_FLAG_MAINT)
        return false;
    return info->end_time - info->start_time >= ENDLESS_SECONDS;
}

struct reservation_terms reservation_terms_of(const reserve_info_t *info, uint16_t over_run,
                                              time_t now)
{
    time_t until_start = MAX(info->start_time - now, 0);
    time_t between_turns = longest_period(info->flags) - (info->end_time - info->start_time);

    return (struct reservation_terms){
        .users = unless_empty(info->users),
        .groups = unless_empty(info->groups),
        .accounts = unless_empty(info->accounts),
        .start = info->start_time,
        .end = info->end_time,
        .takes_whole_nodes = info->node_cnt && !info->core_spec_cnt,
        .is_open = until_start == 0,
        .is_magnetic = info->flags & RESERVE_FLAG_MAGNETIC,
        .any_nodes =
            !info->node_cnt || (info->flags & (RESERVE_FLAG_FLEX | RESERVE_FLAG_ANY_NODES)),
        .longest_job = longest_job(info, over_run, now),
        .is_lasting = is_lasting(info),
        .longest_gap = (uint64_t)MAX(until_start, between_turns),
    };
}
