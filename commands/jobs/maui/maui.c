#include "commands/jobs/maui/maui.h"

#include "lib/jobs/job_limit.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_reason.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>

enum { HOUR = 3600, DAY = 24 * HOUR };

enum standing maui_standing(const struct job *job)
{
    if (job->state == 'C')
        return STANDING_ENDED;
    if (!job_is_waiting(job))
        return STANDING_ACTIVE;
    if (job->state != 'Q' || job->holds || job_limit_reason(job))
        return STANDING_BLOCKED;
    return STANDING_IDLE;
}

static const char *held_state(unsigned holds)
{
    if (holds & HOLD_SYSTEM)
        return "SystemHold";
    return holds & HOLD_USER ? "UserHold" : "Hold";
}

const char *maui_state(const struct job *job)
{
    switch (job->state) {
    case 'R':
    case 'E':
        return "Running";
    case 'S':
        return "Suspended";
    case 'C':
        return job->outcome == OUTCOME_SCRIPT ? "Completed" : "Removed";
    case 'H':
        return held_state(job->holds);
    case 'W':
        return "Deferred";
    default:
        return "Idle";
    }
}

const char *maui_id(const struct job *job)
{
    return command_printf("%.*s", (int)strcspn(job->full_id, "."), job->full_id);
}

uint64_t maui_procs(const struct job *job)
{
    struct job_needs needs;
    struct errmsg err;

    if (job_needs(job, &needs, &err) < 0)
        command_fail(&err);
    return needs.slots ? needs.slots : 1;
}

const char *maui_reason(const struct job *job)
{
    struct builder text = {0};

    job_reason(job, &text);
    return text_make_safe(command_need(builder_finish(&text, &command_pool)));
}

/* As Maui does, it gives hours two digits unless they lead and are not 0. */
const char *maui_duration(int64_t seconds)
{
    const char *sign = seconds < 0 ? "-" : "";
    int64_t length = imaxabs(seconds), days = length / DAY;
    int hours = (int)(length % DAY / HOUR), minutes = (int)(length % HOUR / 60);

    if (days)
        return command_printf("%s%" PRId64 ":%02d:%02d:%02d", sign, days, hours, minutes,
                              (int)(length % 60));
    return command_printf("%s%0*d:%02d:%02d", sign, hours ? 1 : 2, hours, minutes,
                          (int)(length % 60));
}

const char *maui_walltime(const struct job *job)
{
    uint64_t seconds = job_walltime(job);

    return seconds ? maui_duration((int64_t)seconds) : "INFINITY";
}

const char *maui_date(time_t time)
{
    char text[32] = "-";
    struct tm parts;

    if (time && localtime_r(&time, &parts))
        strftime(text, sizeof text, "%a %b %e %T", &parts);
    return command_printf("%s", text);
}

const char *maui_text(const char *text)
{
    return text && *text ? text_make_safe(command_printf("%s", text)) : "-";
}

int maui_show_jobs(char *const *ids, size_t count, void (*show)(const struct job *job))
{
    struct finder finder = {.expected = count, .hosts = true};
    int status = 0;

    for (size_t i = 0; i < count; i++) {
        struct slurm_job found;
        struct errmsg err;
        struct jobid id;

        if (jobid_parse(ids[i], &id, &err) < 0) {
            status = command_report(&err);
        } else if (!finder_find(&finder, id, &found)) {
            errmsg_format(&err, STATUS_FAILED,
                          "cannot locate job '%.200s'; for one that has ended, see tracejob",
                          ids[i]);
            status = command_report(&err);
        } else {
            struct job job = status_job(&found);

            show(&job);
        }
    }
    job_table_release(&finder.table);
    return status;
}
