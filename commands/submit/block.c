#include "commands/submit/block.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "lib/util/json.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    DID_NOT_RUN = 3,
    BY_SIGNAL = 256, /* what qstat adds to a signal's number */
    FIRST_PAUSE_MS = 200,
    MAX_PAUSE_MS = 10000,
    MAX_REPORT_BYTES = 1 << 30,
};

/* qstat's report, or NULL while the controller does not answer. Not sbatch --wait: that gives 0 for
 * a job that was deleted before it ran. */
static json_object *ask_qstat(const char *id, const char *options)
{
    const char *qstat = NODESPEC_BINDIR "/qstat";
    struct words argv = {.item = (const char *[]){qstat, options, "-Fjson", id, NULL}};
    struct words environment = {.item = (const char **)environ};
    int output = child_file("", 0), errors = child_file("", 0);
    int status = child_wait(child_spawn(&argv, &environment, STDIN_FILENO, output, errors));
    FILE *stream = command_need(fdopen(output, "r"));
    struct builder text = {0};
    json_object *report = NULL;
    struct errmsg err;

    close(errors);
    if (status == STATUS_UNKNOWN_JOB)
        command_die(DID_NOT_RUN, "block: Slurm has forgotten job %s, so how it ended is not known",
                    id);
    rewind(stream);
    builder_read(&text, stream, MAX_REPORT_BYTES);
    if (status == 0 && text.length && !text.failed)
        report = json_parse(text.text, MAX_REPORT_BYTES, &err);
    builder_discard(&text);
    fclose(stream);
    return report;
}

static json_object *member(json_object *object, const char *key)
{
    json_object *value;

    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

static bool has_ended(json_object *report)
{
    json_object *jobs = member(report, "Jobs");
    struct json_object_iter job;

    if (!jobs || json_object_object_length(jobs) == 0)
        return false;
    json_object_object_foreachC (jobs, job) {
        const char *state = json_object_get_string(member(job.val, "job_state"));

        /* X is an element that has ended. */
        if (!text_equal(state, "F") && !text_equal(state, "X"))
            return false;
    }
    return true;
}

static int status_of(const char *id, json_object *job)
{
    json_object *given = member(job, "Exit_status");
    int status = json_object_get_int(given);

    /* A job that was deleted while it waited has the status of a signal, but no host. */
    if (!given || status < 0 || !member(job, "exec_host")) {
        command_notice(command_printf("job %s was deleted, or could not be run; see tracejob", id));
        return DID_NOT_RUN;
    }
    return status >= BY_SIGNAL ? 128 + status % 128 : status;
}

static int first_failure(json_object *report)
{
    json_object *jobs = member(report, "Jobs");
    struct json_object_iter job;

    json_object_object_foreachC (jobs, job) {
        int status = strstr(job.key, "[]") ? 0 : status_of(job.key, job.val);

        if (status)
            return status;
    }
    return 0;
}

static json_object *await_end(const char *id, const char *options)
{
    for (unsigned pause = FIRST_PAUSE_MS;; pause = MIN(pause + pause / 4, MAX_PAUSE_MS)) {
        json_object *report = ask_qstat(id, options);

        if (has_ended(report))
            return report;
        json_object_put(report);
        usleep(pause * 1000);
    }
}

int block_until_ended(const char *id)
{
    json_object *report = await_end(id, "-fx");
    int status;

    /* An array's elements are listed only once, as there may be many. */
    if (strstr(id, "[]")) {
        json_object_put(report);
        report = await_end(id, "-fxt");
    }
    status = first_failure(report);
    json_object_put(report);
    return status;
}
