#include "libtorque/failure.h"

#include "lib/util/errmsg.h"
#include "lib/util/text.h"
#include "libtorque/include/pbs_error.h"
#include "libtorque/include/pbs_ifl.h"

#include <stdio.h>

int pbs_errno;

/* Those that can occur here. */
static const struct {
    int number;
    const char *text;
} errors[] = {
    {PBSE_UNKJOBID, "Unknown Job Id"},
    {PBSE_NOATTR, "No such attribute"},
    {PBSE_ATTRRO, "The attribute cannot be set"},
    {PBSE_IVALREQ, "Invalid request"},
    {PBSE_PERM, "Unauthorized Request"},
    {PBSE_SYSTEM, "The request to Slurm failed"},
    {PBSE_UNKSIG, "No such signal"},
    {PBSE_BADATVAL, "Bad value"},
    {PBSE_MODATRRUN, "The attribute cannot change while the job runs"},
    {PBSE_BADSTATE, "Request invalid for state of job"},
    {PBSE_UNKQUE, "Unknown queue"},
    {PBSE_QUNOENB, "The queue takes no jobs"},
    {PBSE_QACESS, "The queue is closed to this user"},
    {PBSE_NOSUP, "Not supported"},
    {PBSE_NOSERVER, "The server does not answer"},
    {PBSE_UNKRESC, "Unknown resource"},
    {PBSE_EXCQRESC, "The job is past a limit of its queue"},
    {PBSE_QUENODFLT, "There is no default queue"},
    {PBSE_NORERUN, "The job may not run again"},
    {PBSE_ROUTEREJ, "No queue takes the job"},
    {PBSE_BADSCRIPT, "The script cannot be read"},
    {PBSE_MAXQUED, "The queue is full"},
    {PBSE_BADDEPEND, "Bad dependency"},
    {PBSE_UNKNODE, "Unknown node"},
    {PBSE_MAXUSERQUED, "The user has too many jobs in the queue"},
    {PBSE_BAD_ARRAY_REQ, "Bad array request"},
    {PBSE_NOJOBARRAYS, "The queue takes no arrays"},
};

static _Thread_local struct {
    int number;
    char message[FAILURE_MAX_TEXT];
} last;

int failure_set(int number, const char *message)
{
    last.number = number;
    snprintf(last.message, sizeof last.message, "%s", message);
    __atomic_store_n(&pbs_errno, number, __ATOMIC_RELAXED);
    return number;
}

void failure_forget(void)
{
    last.number = PBSE_NONE;
    *last.message = '\0';
}

int failure_number_of(int status)
{
    switch (status) {
    case STATUS_USAGE:
        return PBSE_IVALREQ;
    case STATUS_BAD_ARGUMENT:
    case STATUS_MIXED_SHAPE:
        return PBSE_BADATVAL;
    case STATUS_NOT_HELD:
        return PBSE_BADSTATE;
    default:
        break;
    }
    /* As in Torque, a command's status is the last byte of the error's number. */
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
        if (errors[i].number % 256 == status)
            return errors[i].number;
    }
    return PBSE_SYSTEM;
}

char *pbse_to_txt(int error)
{
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
        if (errors[i].number == error)
            return (char *)errors[i].text;
    }
    return error ? "Unknown error" : "No error";
}

char *pbs_strerror(int error)
{
    if (error == last.number && *last.message)
        return last.message;
    return pbse_to_txt(error);
}

char *pbs_geterrmsg(int connection)
{
    (void)connection;
    return last.number ? pbs_strerror(last.number) : NULL;
}
