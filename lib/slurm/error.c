#include "lib/slurm/error.h"

#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <errno.h>

#define DENIED "Unauthorized Request: Slurm does not let you do this; ask an operator"
#define MOVED_ON "Request invalid for state of job: it has just started or ended; see qstat"

enum { FIRST_REFUSAL = 2000, LAST_REFUSAL = 2999 };

/* Without a text of ours, Slurm's is shown. */
static const struct {
    int code, status;
    const char *text;
} answers[] = {
    {ESLURM_INVALID_JOB_ID, STATUS_UNKNOWN_JOB, "Unknown Job Id"},
    {ESLURM_ACCESS_DENIED, STATUS_DENIED, DENIED},
    {ESLURM_USER_ID_MISSING, STATUS_DENIED, DENIED},
    {ESLURM_ALREADY_DONE, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_JOB_FINISHED, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_JOB_PENDING, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_JOB_NOT_PENDING, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_JOB_NOT_RUNNING, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_TRANSITION_STATE_NO_UPDATE, STATUS_BAD_STATE, MOVED_ON},
    {ESLURM_JOB_NOT_SUSPENDED, STATUS_BAD_STATE, NULL},
    {ESLURM_JOB_SUSPENDED, STATUS_BAD_STATE, NULL},
    {ESLURM_DEPENDENCY, STATUS_BAD_DEPENDENCY, NULL},
    {ESLURM_CIRCULAR_DEPENDENCY, STATUS_BAD_DEPENDENCY, NULL},
    {ESLURM_INVALID_TIME_LIMIT, STATUS_EXCEEDS, NULL},
    {ESLURM_ACCOUNTING_POLICY, STATUS_EXCEEDS, NULL},
    {ESLURM_INVALID_ACCOUNT, STATUS_BAD_VALUE, NULL},
    {ESLURM_INVALID_PARTITION_NAME, STATUS_UNKNOWN_QUEUE, NULL},
};

int error_code(int result)
{
    return result == SLURM_ERROR && errno ? errno : result;
}

/* Slurm numbers the controller's own refusals apart from faults on the way to it. */
static bool is_refusal(int code)
{
    if (code == ESLURM_IN_STANDBY_MODE || code == ESLURM_IN_STANDBY_USE_BACKUP)
        return false;
    return code >= FIRST_REFUSAL && code <= LAST_REFUSAL;
}

/* Workflow tools look for "cannot connect to server" or "Connection refused". Without them they
 * take every job that qstat did not list for ended. */
int error_unreachable(const char *cause, struct errmsg *err)
{
    const char *host = slurm_conf.control_cnt ? slurm_conf.control_machine[0] : "(unknown)";

    return errmsg_set(err, STATUS_FAILED,
                      "cannot connect to server %s (errno=%d) Connection refused: %s; try again "
                      "later, or ask an admin whether Slurm's controller runs",
                      host, ECONNREFUSED, cause);
}

int error_check(int result, struct errmsg *err)
{
    int code = error_code(result);

    if (code == SLURM_SUCCESS)
        return 0;
    for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
        if (answers[i].code == code)
            return errmsg_set(err, answers[i].status, "%s",
                              answers[i].text ? answers[i].text : slurm_strerror(code));
    }
    if (!is_refusal(code))
        return error_unreachable(slurm_strerror(code), err);
    return errmsg_set(err, STATUS_FAILED, "request to Slurm's controller failed: %s",
                      slurm_strerror(code));
}

bool error_leaves_doubt(int code)
{
    return code == SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT ||
           code == SLURM_PROTOCOL_SOCKET_ZERO_BYTES_SENT ||
           code == SLURMCTLD_COMMUNICATIONS_RECEIVE_ERROR ||
           code == SLURM_COMMUNICATIONS_RECEIVE_ERROR;
}
