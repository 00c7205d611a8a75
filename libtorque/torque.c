#include "libtorque/torque.h"

#include "lib/slurm/error.h"
#include "lib/util/text.h"
#include "libtorque/call.h"
#include "libtorque/reply.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONDITIONS = 64, WORDS_FOR_CONDITION = 4 };

static char default_server[] = "localhost";
int pbs_errno;
char *pbs_server = default_server;

/* The last entry stands for all other statuses. Clients know only the numbers of Torque's table. */
static const struct error {
    int status, number;
    const char *text;
} errors[] = {
    {STATUS_UNKNOWN_JOB, PBSE_UNKJOBID, "Unknown Job Id"},
    {STATUS_USAGE, PBSE_IVALREQ, "Invalid request"},
    {STATUS_DENIED, PBSE_PERM, "Unauthorized Request"},
    {STATUS_BAD_VALUE, PBSE_BADATVAL, "Bad value"},
    {STATUS_BAD_STATE, PBSE_BADSTATE, "Request invalid for state of job"},
    {STATUS_NOT_HELD, PBSE_BADSTATE, NULL},
    {STATUS_UNKNOWN_QUEUE, PBSE_UNKQUE, "Unknown queue"},
    {STATUS_UNKNOWN_RESOURCE, PBSE_UNKRESC, "Unknown resource"},
    {STATUS_UNKNOWN_NODE, PBSE_UNKNODE, "Unknown node"},
    {-1, PBSE_NOSUP, "This libtorque cannot submit jobs; use qsub"},
    {STATUS_FAILED, PBSE_SYSTEM, "The request to Slurm failed"},
};

static _Thread_local struct {
    int number;
    char message[sizeof((struct call *)NULL)->message];
} last_failure;

static int fail(int number, const char *message)
{
    last_failure.number = number;
    snprintf(last_failure.message, sizeof last_failure.message, "%s", message);
    __atomic_store_n(&pbs_errno, number, __ATOMIC_RELAXED);
    return number;
}

char *pbs_strerror(int error)
{
    if (error == last_failure.number && *last_failure.message)
        return last_failure.message;
    for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
        if (errors[i].number == error)
            return (char *)errors[i].text;
    }
    return error ? "Unknown error" : "No error";
}

/* Returns 0, or the error's number. */
static int ask(const char *const *arguments, const struct attrl *wanted, struct batch_status **list)
{
    const struct error *error = errors;
    struct call call;
    int result;

    call_run(arguments, &call);
    if (call.status) {
        while (error->status != call.status && error->status != STATUS_FAILED)
            error++;
        return fail(error->number, call.message);
    }
    result = list ? reply_parse(call.output, wanted, list) : 0;
    free(call.output);
    return result < 0 ? fail(PBSE_SYSTEM, "out of memory") : 0;
}

static struct batch_status *describe(const char *verb, const char *id, const struct attrl *wanted)
{
    struct batch_status *list = NULL;

    ask((const char *[]){CALL_PROGRAM, verb, id ? id : "", NULL}, wanted, &list);
    return list;
}

static int change(const char *verb, const char *id, const char *holds)
{
    return ask(
        (const char *[]){CALL_PROGRAM, verb, id ? id : "", holds && *holds ? holds : "u", NULL},
        NULL, NULL);
}

int pbs_connect(const char *server)
{
    (void)server;
    return 1;
}

int pbs_disconnect(int connection)
{
    (void)connection;
    return 0;
}

char *pbs_default(void)
{
    char *name = getenv("PBS_DEFAULT");

    return name && *name ? name : default_server;
}

struct batch_status *pbs_statjob(int connection, const char *id, struct attrl *wanted,
                                 const char *extend)
{
    (void)connection;
    return describe(extend && strstr(extend, "summarize_arrays") ? "jobs" : "elements", id, wanted);
}

struct batch_status *pbs_selstat(int connection, struct attrl *conditions, const char *extend)
{
    static const char *const relations[] = {"0", "1", "2", "3", "4", "5"};
    const char *arguments[4 + MAX_CONDITIONS * WORDS_FOR_CONDITION] = {CALL_PROGRAM, "elements",
                                                                       ""};
    struct batch_status *list = NULL;
    size_t count = 3;

    (void)connection, (void)extend;
    for (const struct attrl *entry = conditions; entry; entry = entry->next) {
        if (!entry->name || !entry->value || entry->op < EQ || entry->op > LT ||
            count + WORDS_FOR_CONDITION >= ARRAY_SIZE(arguments)) {
            fail(PBSE_IVALREQ,
                 "give at most 64 conditions, each with a name, a relation and a value");
            return NULL;
        }
        arguments[count++] = entry->name;
        arguments[count++] = entry->resource ? entry->resource : "";
        arguments[count++] = relations[entry->op - EQ];
        arguments[count++] = entry->value;
    }
    ask(arguments, NULL, &list);
    return list;
}

struct batch_status *pbs_statnode(int connection, const char *id, struct attrl *wanted,
                                  const char *extend)
{
    (void)connection, (void)extend;
    return describe("nodes", id, wanted);
}

struct batch_status *pbs_statque(int connection, const char *id, struct attrl *wanted,
                                 const char *extend)
{
    (void)connection, (void)extend;
    return describe("queues", id, wanted);
}

struct batch_status *pbs_statserver(int connection, struct attrl *wanted, const char *extend)
{
    (void)connection, (void)extend;
    return describe("server", NULL, wanted);
}

int pbs_deljob(int connection, const char *id, const char *extend)
{
    (void)connection, (void)extend;
    return change("delete", id, NULL);
}

int pbs_holdjob(int connection, const char *id, const char *holds, const char *extend)
{
    (void)connection, (void)extend;
    return change("hold", id, holds);
}

int pbs_rlsjob(int connection, const char *id, const char *holds, const char *extend)
{
    (void)connection, (void)extend;
    return change("release", id, holds);
}

char *pbs_submit(int connection, struct attrl *attributes, const char *script, const char *queue,
                 const char *extend)
{
    (void)connection, (void)attributes, (void)script, (void)queue, (void)extend;
    fail(PBSE_NOSUP, "");
    return NULL;
}
