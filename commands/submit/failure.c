#include "commands/submit/failure.h"

#include "lib/formats/exchange.h"
#include "lib/util/text.h"

#include <errno.h>
#include <string.h>

#define FULL "Slurm holds as many jobs as it can; submit again later"

/* What Slurm says, and what that means here. */
static const struct {
    const char *said;
    int status;
    const char *meaning;
} refusals[] = {
    {"--" OPTION_REQUEST, STATUS_FAILED,
     "the SPANK plugin is not loaded on this host; ask an admin to add spank_nodespec.so to "
     "plugstack.conf"},
    {"Job dependency problem", STATUS_BAD_DEPENDENCY,
     "depend: Slurm does not know a job or element that it names; check the ids with qstat -t"},
    {"Invalid job array", STATUS_BAD_ARRAY,
     "the array is larger than Slurm allows; keep it within max_array_tasks, which scontrol "
     "show config gives"},
    {"Invalid license", STATUS_EXCEEDS,
     "gres or software: Slurm has no such licence, or not that many; scontrol show licenses lists "
     "them"},
    {"Access denied to requested reservation", STATUS_DENIED,
     "advres: the reservation is not open to you; scontrol show reservations says to whom it is"},
    {"Requested reservation is invalid", STATUS_DENIED,
     "advres: there is no such reservation; scontrol show reservations lists them"},
    {"Invalid qos", STATUS_DENIED,
     "qos: there is no such QOS, or it is not yours to use; sacctmgr show qos lists them"},
    {"Invalid account", STATUS_DENIED,
     "-A: the account is not yours, or not open to this queue; sshare -U lists yours, "
     "and if you have none, an admin must add you"},
    {"group not permitted", STATUS_DENIED,
     "-q: the queue's partition is not open to your groups; choose another queue"},
    {"Required partition not available", STATUS_QUEUE_DISABLED,
     "-q: the queue's partition takes no jobs now; choose another queue, or submit again later"},
    {"MaxSubmit", STATUS_USER_QUEUE_FULL,
     "you have as many jobs as the site allows, counting each kind of part as one; submit again "
     "when some have ended"},
    {"violates accounting/QOS policy", STATUS_EXCEEDS,
     "the job is past a limit of its QOS or account; ask for less, as sacctmgr show qos or "
     "sacctmgr show assoc allows"},
    {"other parameter too long", STATUS_USAGE,
     "a value is longer than Slurm takes: 1024 bytes for a comment or a job's properties, and 4096 "
     "for a path; shorten it"},
    {"unable to accept job", STATUS_USER_QUEUE_FULL, FULL},
    {"job queue full", STATUS_USER_QUEUE_FULL, FULL},
};

static const char *const no_reply[] = {"Socket timed out", "Zero Bytes were", "receive failure",
                                       "Message receive", "Connection reset"};
static const char *const unreachable[] = {"Unable to contact slurm controller", "in standby mode",
                                          "Communication connection failure"};

static bool has_text(const struct words *lines, const char *text)
{
    for (size_t i = 0; i < lines->count; i++)
        if (strstr(lines->item[i], text))
            return true;
    return false;
}

static bool has_any(const struct words *lines, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (has_text(lines, texts[i]))
            return true;
    return false;
}

/* Slurm names a limit, such as QOSMaxCpuPerJobLimit, on a line of its own. */
static const char *limit_named(const struct words *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const char *error = strstr(lines->item[i], "error: ");

        if (error && text_only(error + strlen("error: "), TEXT_LETTERS))
            return error + strlen("error: ");
    }
    return NULL;
}

enum failure_kind failure_explain(const struct words *lines, struct errmsg *err)
{
    const char *limit = limit_named(lines);

    for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
        if (!has_text(lines, refusals[i].said))
            continue;
        if (limit)
            errmsg_set(err, refusals[i].status, "%s (Slurm: %.80s)", refusals[i].meaning, limit);
        else
            errmsg_set(err, refusals[i].status, "%s", refusals[i].meaning);
        return FAILURE_REFUSED;
    }
    /* Workflow tools look for Torque's "cannot connect to server" or "Connection refused". */
    if (has_any(lines, no_reply, ARRAY_SIZE(no_reply))) {
        errmsg_set(err, STATUS_FAILED,
                   "cannot connect to server (errno=%d) Connection refused: the Slurm controller "
                   "did not reply in time",
                   ECONNREFUSED);
        return FAILURE_NO_REPLY;
    }
    if (has_any(lines, unreachable, ARRAY_SIZE(unreachable))) {
        errmsg_set(err, STATUS_FAILED,
                   "cannot connect to server (errno=%d) Connection refused: the Slurm controller "
                   "does not answer, so nothing is submitted; submit again later",
                   ECONNREFUSED);
        return FAILURE_UNREACHABLE;
    }
    return FAILURE_UNKNOWN;
}

bool failure_is_retried(const char *line)
{
    return strstr(line, "sleeping and retrying") != NULL;
}
