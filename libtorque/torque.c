/* torque.c: the calls of pbs_ifl.h. Each is one verb of torque-call: see call.h. */
#include "lib/util/text.h"
#include "lib/util/words.h"
#include "libtorque/call.h"
#include "libtorque/failure.h"
#include "libtorque/include/pbs_error.h"
#include "libtorque/include/pbs_ifl.h"
#include "libtorque/reply.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONDITIONS = 64 };

static char default_server[] = "localhost";
char *pbs_server = default_server;

/* The arguments of one call. Running out of memory is remembered. */
struct request {
    struct pool pool;
    struct words words;
    bool failed;
};

static void add(struct request *request, const char *word)
{
    if (words_add(&request->words, &request->pool, word ? word : "") < 0)
        request->failed = true;
}

static struct request request_for(const char *verb, const char *operand)
{
    struct request request = {0};

    add(&request, CALL_PROGRAM);
    add(&request, verb);
    add(&request, operand);
    return request;
}

static int no_memory(void)
{
    return failure_set(PBSE_SYSTEM, "out of memory");
}

/* Releases the request. Returns 0, or the error's number. Release *output with free(), unless
 * output is NULL. */
static int ask(struct request *request, char **output)
{
    struct call call = {0};

    if (!request->failed)
        call_run(request->words.item, &call);
    pool_release(&request->pool);
    if (request->failed)
        return no_memory();
    if (call.status)
        return failure_set(failure_number_of(call.status), call.message);
    failure_forget();
    if (output)
        *output = call.output;
    else
        free(call.output);
    return 0;
}

static struct batch_status *ask_for_list(struct request *request, const struct attrl *wanted)
{
    struct batch_status *list = NULL;
    char *output = NULL;

    if (ask(request, &output) == 0 && reply_parse(output, wanted, &list) < 0)
        no_memory();
    free(output);
    return list;
}

static struct batch_status *describe(const char *verb, const char *id, const struct attrl *wanted)
{
    struct request request = request_for(verb, id);

    return ask_for_list(&request, wanted);
}

static int change(const char *verb, const char *id, const char *argument)
{
    struct request request = request_for(verb, id);

    add(&request, argument);
    return ask(&request, NULL);
}

int pbs_connect(char *server)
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

char *pbs_get_server_list(void)
{
    return pbs_default();
}

/* A connection holds nothing, so this is only a number that callers can size a table by. */
int pbs_query_max_connections(void)
{
    return UCHAR_MAX;
}

struct batch_status *pbs_statjob(int connection, char *id, struct attrl *wanted, char *extend)
{
    bool whole_arrays = extend && strstr(extend, "summarize_arrays");

    (void)connection;
    return describe(whole_arrays ? "jobs" : "elements", id, wanted);
}

static bool are_conditions(const struct attropl *conditions)
{
    size_t count = 0;

    for (const struct attropl *entry = conditions; entry; entry = entry->next) {
        if (!entry->name || !entry->value || entry->op < EQ || entry->op > LT)
            return false;
        count++;
    }
    return count <= MAX_CONDITIONS;
}

static struct batch_status *select_jobs(const struct attropl *conditions,
                                        const struct attrl *wanted)
{
    /* From EQ to LT, as an enum relation. */
    static const char *const relations[] = {"0", "1", "2", "3", "4", "5"};
    struct request request;

    if (!are_conditions(conditions)) {
        failure_set(PBSE_IVALREQ,
                    "give at most 64 conditions, each with a name, a relation and a value");
        return NULL;
    }
    request = request_for("elements", NULL);
    for (const struct attropl *entry = conditions; entry; entry = entry->next) {
        add(&request, entry->name);
        add(&request, entry->resource);
        add(&request, relations[entry->op - EQ]);
        add(&request, entry->value);
    }
    return ask_for_list(&request, wanted);
}

struct batch_status *pbs_selstat(int connection, struct attropl *conditions, char *extend)
{
    (void)connection, (void)extend;
    return select_jobs(conditions, NULL);
}

/* The list and its strings are one allocation. */
static char **names_of(const struct batch_status *list)
{
    size_t count = 0, size = 0;
    char **names, *text;

    for (const struct batch_status *job = list; job; job = job->next) {
        count++;
        size += strlen(job->name) + 1;
    }
    names = calloc(1, (count + 1) * sizeof *names + size);
    if (!names) {
        no_memory();
        return NULL;
    }
    text = (char *)(names + count + 1);
    for (char **name = names; list; list = list->next) {
        *name++ = text;
        text = stpcpy(text, list->name) + 1;
    }
    return names;
}

char **pbs_selectjob(int connection, struct attropl *conditions, char *extend)
{
    struct batch_status *list = select_jobs(conditions, &(struct attrl){.name = ATTR_state});
    char **names = pbs_geterrmsg(connection) ? NULL : names_of(list);

    (void)extend;
    pbs_statfree(list);
    return names;
}

char *pbs_locjob(int connection, char *id, char *extend)
{
    struct batch_status *job;
    char *server;

    (void)connection, (void)extend;
    if (!id || !*id) {
        failure_set(PBSE_IVALREQ, "give a job's id");
        return NULL;
    }
    job = describe("jobs", id, &(struct attrl){.name = ATTR_server});
    if (!job)
        return NULL;
    server = strdup(job->attribs ? job->attribs->value : pbs_default());
    if (!server)
        no_memory();
    pbs_statfree(job);
    return server;
}

struct batch_status *pbs_statnode(int connection, char *id, struct attrl *wanted, char *extend)
{
    (void)connection, (void)extend;
    return describe("nodes", id, wanted);
}

struct batch_status *pbs_statque(int connection, char *id, struct attrl *wanted, char *extend)
{
    (void)connection, (void)extend;
    return describe("queues", id, wanted);
}

struct batch_status *pbs_statserver(int connection, struct attrl *wanted, char *extend)
{
    (void)connection, (void)extend;
    return describe("server", NULL, wanted);
}

static void add_attribute(struct request *request, const char *name, const char *resource,
                          const char *value)
{
    add(request, name);
    add(request, resource);
    add(request, value);
}

char *pbs_submit(int connection, struct attropl *attributes, char *script, char *queue,
                 char *extend)
{
    struct request request = request_for("submit", script);
    char *id = NULL;

    (void)connection, (void)extend;
    for (const struct attropl *entry = attributes; entry; entry = entry->next)
        add_attribute(&request, entry->name, entry->resource, entry->value);
    add_attribute(&request, ATTR_q, NULL, queue);
    if (ask(&request, &id) == 0 && id)
        id[strcspn(id, "\n")] = '\0';
    return id;
}

int pbs_alterjob(int connection, char *id, struct attrl *attributes, char *extend)
{
    struct request request = request_for("alter", id);

    (void)connection, (void)extend;
    for (const struct attrl *entry = attributes; entry; entry = entry->next)
        add_attribute(&request, entry->name, entry->resource, entry->value);
    return ask(&request, NULL);
}

int pbs_alterjob_async(int connection, char *id, struct attrl *attributes, char *extend)
{
    return pbs_alterjob(connection, id, attributes, extend);
}

int pbs_deljob(int connection, char *id, char *extend)
{
    bool purges = extend && text_after(extend, DELPURGE);

    (void)connection;
    return change(purges ? "purge" : "delete", id, NULL);
}

int pbs_holdjob(int connection, char *id, char *holds, char *extend)
{
    (void)connection, (void)extend;
    return change("hold", id, holds && *holds ? holds : USER_HOLD);
}

int pbs_rlsjob(int connection, char *id, char *holds, char *extend)
{
    (void)connection, (void)extend;
    return change("release", id, holds && *holds ? holds : USER_HOLD);
}

int pbs_movejob(int connection, char *id, char *queue, char *extend)
{
    (void)connection, (void)extend;
    return change("move", id, queue);
}

int pbs_rerunjob(int connection, char *id, char *extend)
{
    (void)connection, (void)extend;
    return change("rerun", id, NULL);
}

int pbs_sigjob(int connection, char *id, char *signal, char *extend)
{
    (void)connection, (void)extend;
    return change("signal", id, signal);
}

int pbs_sigjobasync(int connection, char *id, char *signal, char *extend)
{
    return pbs_sigjob(connection, id, signal, extend);
}
