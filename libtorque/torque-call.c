/* The program behind each call of libtorque: see call.h. */
#include "commands/jobs/control.h"
#include "commands/jobs/listing.h"
#include "commands/jobs/node_choice.h"
#include "commands/jobs/output.h"
#include "commands/jobs/queues.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"
#include "libtorque/call.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] = "usage: torque-call VERB OPERAND [ARGUMENT...]\n"
                            "\n"
                            "Answers one call of libtorque.so. It is not for other use.\n";

/* In each of these, words has the operand, then the arguments, then NULL. */

/* The arguments are conditions: a name, a resource, an enum relation and a value for each. */
static int list_jobs(char **words, bool elements)
{
    struct listing listing = {.elements = elements, .hosts = true, .show = output_job};

    for (char **at = words + 1; at[0] && at[1] && at[2] && at[3]; at += 4) {
        if (!text_only(at[2], "012345"))
            status_usage(usage, "bad relation");
        filter_add(&listing.filter, at[0], *at[1] ? at[1] : NULL, (enum relation)(*at[2] - '0'),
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

static const struct verb {
    const char *name;
    int (*show)(char **words);
    const struct control *control; /* its argument is the holds */
} verbs[] = {
    {"jobs", show_jobs, NULL},     {"elements", show_elements, NULL},
    {"nodes", show_nodes, NULL},   {"queues", show_queues, NULL},
    {"server", show_server, NULL}, {"delete", NULL, &control_delete},
    {"hold", NULL, &control_hold}, {"release", NULL, &control_release},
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
        status_connect();
        output_begin(OUTPUT_LIBRARY, OUTPUT_JOBS);
        if (verbs[i].show)
            return command_end(verbs[i].show(argv + 2));
        if (argc > 3)
            control_read_holds(argv[3]);
        return command_end(control_jobs(verbs[i].control, argv + 2, 1));
    }
    status_usage(usage, NULL);
}
