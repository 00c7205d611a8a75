/* The program behind each call of libtorque: see call.h. */
#include "commands/jobs/control.h"
#include "commands/jobs/listing.h"
#include "commands/jobs/node_choice.h"
#include "commands/jobs/output.h"
#include "commands/jobs/queues.h"
#include "lib/jobs/job_control.h"
#include "lib/jobs/job_holds.h"
#include "lib/util/text.h"
#include "libtorque/call.h"
#include "libtorque/job_commands.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "usage: torque-call VERB OPERAND [ARGUMENT...]\n"
                            "\n"
                            "Answers one call of libtorque.so. It is not for other use.\n";

/* In each of these, words has the operand, then the arguments, then NULL. */

/* The arguments are conditions: a name, a resource, an enum relation and a value for each. */
static int list_jobs(char **words, bool elements)
{
    struct listing listing = {
        .elements = elements, .hosts = true, .details = true, .show = output_job};

    for (char **at = words + 1; at[0] && at[1] && at[2] && at[3]; at += 4) {
        if (!text_only(at[2], "012345"))
            status_usage(usage, "bad relation");
        status_filter(&listing.filter, at[0], *at[1] ? at[1] : NULL, (enum relation)(*at[2] - '0'),
                      at[3]);
    }
    return listing_run(&listing, words, 1);
}

static int show_jobs(char **words)
{
    return list_jobs(words, false);
}

static int show_elements(char **words)
{
    return list_jobs(words, true);
}

static int show_nodes(char **words)
{
    static struct node_choice choice;

    node_choice_load(&choice, words, *words[0] != '\0');
    node_choice_output(&choice);
    return choice.status ? STATUS_UNKNOWN_NODE : 0;
}

static int show_queues(char **words)
{
    return queues_show(words, 1, queue_output);
}

static int show_server(char **words)
{
    struct queue_summary summary = server_summary();

    (void)words;
    server_output(&summary);
    return 0;
}

static int delete_job(char **words)
{
    struct job_action action = job_action_delete();

    return control_jobs(&action, words, 1);
}

static int plan_purge(const struct job *job, const void *arguments, struct job_change *change,
                      struct errmsg *err)
{
    /* Only Slurm can forget a finished job, and it soon will. */
    if (job_require_unfinished(job, err) < 0)
        return 0;
    return job_action_delete().plan(job, arguments, change, err);
}

static int purge_job(char **words)
{
    struct job_action action = job_action_delete();

    action.plan = plan_purge;
    return control_jobs(&action, words, 1);
}

/* The argument is the holds. */
static int change_holds(char **words, struct job_action (*action_for)(const unsigned *holds))
{
    unsigned holds = words[1] ? control_read_holds(words[1]) : HOLD_USER;
    struct job_action action = action_for(&holds);

    return control_jobs(&action, words, 1);
}

static int hold_job(char **words)
{
    return change_holds(words, job_action_hold);
}

static int release_job(char **words)
{
    return change_holds(words, job_action_release);
}

static const struct verb {
    const char *name;
    int (*run)(char **words);
    bool runs_command; /* which then talks to Slurm, and prints */
} verbs[] = {
    {"jobs", show_jobs, false},         {"elements", show_elements, false},
    {"nodes", show_nodes, false},       {"queues", show_queues, false},
    {"server", show_server, false},     {"delete", delete_job, false},
    {"purge", purge_job, false},        {"hold", hold_job, false},
    {"release", release_job, false},    {"submit", job_command_submit, true},
    {"alter", job_command_alter, true}, {"signal", job_command_signal, true},
    {"move", job_command_move, true},   {"rerun", job_command_rerun, true},
};

/* Also runs when a failure, ours or libslurm's, ends the program early. */
static void print_status(int status, void *unused)
{
    (void)unused;
    printf(CALL_END "%d\n", status);
}

int main(int argc, char **argv)
{
    command_begin(argc, argv, usage);
    on_exit(print_status, NULL);
    for (size_t i = 0; argc > 2 && i < ARRAY_SIZE(verbs); i++) {
        if (!text_equal(argv[1], verbs[i].name))
            continue;
        if (verbs[i].runs_command)
            return verbs[i].run(argv + 2);
        status_connect();
        output_begin(OUTPUT_LIBRARY, OUTPUT_JOBS);
        return command_end(verbs[i].run(argv + 2));
    }
    status_usage(usage, NULL);
}
