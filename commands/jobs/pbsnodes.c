#include "commands/jobs/node_choice.h"
#include "commands/jobs/output.h"
#include "commands/jobs/status.h"
#include "lib/util/text.h"

#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "usage: pbsnodes [-a] [-x] [NODE | :PROPERTY]...\n"
    "       pbsnodes -l [-n] [STATE] [NODE | :PROPERTY]...\n"
    "       pbsnodes [-o | -c | -r] [-N NOTE] NODE | :PROPERTY...\n"
    "\n"
    "Shows nodes, or takes them out of use and back.\n"
    "  -a        all nodes, which is also the default\n"
    "  -x        as XML\n"
    "  -l        one line for each node in STATE: all, up, free, active, job-exclusive, down,\n"
    "            offline or state-unknown; by default, for each that cannot take jobs\n"
    "  -n        add the node's note\n"
    "  -o        set offline: its jobs run on, and no new ones start\n"
    "  -c, -r    put back into use\n"
    "  -N NOTE   set the note; '' or n removes it\n";

#define UNUSABLE (NODE_DOWN | NODE_OFFLINE | NODE_UNKNOWN)

/* A node is in a state if it has any of these conditions, or with `none`, if it has none of them.
 * The first is the default. */
static const struct state {
    const char *name;
    unsigned conditions;
    bool none;
} states[] = {
    {NULL, UNUSABLE, false},
    {"all", 0, true},
    {"up", UNUSABLE, true},
    {"free", UNUSABLE | NODE_FULL, true},
    {"active", NODE_FULL, false},
    {"job-exclusive", NODE_FULL, false},
    {"down", NODE_DOWN, false},
    {"offline", NODE_OFFLINE, false},
    {"state-unknown", NODE_UNKNOWN, false},
    {"busy", 0, false},
    {"job-sharing", 0, false},
    {"reserve", 0, false},
    {"time-shared", 0, false},
};

struct options {
    bool list, notes, xml, changes;
    enum node_action action;
    const char *note;
    const struct state *state;
};

static struct options read_options(int argc, char **argv)
{
    struct options options = {.state = states};
    bool offline = false, online = false;

    for (int option; (option = getopt(argc, argv, "aclnN:orx")) != -1;) {
        if (option == '?')
            status_usage(usage, NULL);
        if (option == 'N')
            options.note = text_equal(optarg, "n") ? "" : optarg;
        options.list |= option == 'l';
        options.notes |= option == 'n';
        options.xml |= option == 'x';
        offline |= option == 'o';
        online |= option == 'c' || option == 'r';
    }
    options.changes = offline || online || options.note;
    if (offline || online)
        options.action = offline ? NODE_SET_OFFLINE : NODE_SET_ONLINE;
    if ((offline && online) || options.list + options.xml + options.changes > 1)
        status_usage(usage, "conflicting options");
    if (options.changes && optind == argc)
        status_usage(usage, "no node is named");
    for (size_t i = 1; options.list && options.state == states && i < ARRAY_SIZE(states); i++) {
        if (text_equal(argv[optind], states[i].name))
            options.state = &states[i];
    }
    optind += options.state != states;
    return options;
}

static void list_nodes(const struct node_choice *choice, const struct options *options)
{
    char state[NODE_STATE_SIZE];

    for (size_t i = 0; i < choice->count; i++) {
        const node_info_t *node = choice->item[i];
        const char *note = options->notes ? node_note(node) : NULL;

        if (!(node_conditions(node) & options->state->conditions) != options->state->none)
            continue;
        if (note)
            printf("%-20s %-26s %s\n", node->name, node_state(node, state),
                   text_make_safe(command_printf("%s", note)));
        else
            printf("%-20s %s\n", node->name, node_state(node, state));
    }
}

static void change_nodes(struct node_choice *choice, const struct options *options)
{
    struct errmsg err;

    for (size_t i = 0; i < choice->count; i++) {
        if (node_change(choice->item[i], options->action, options->note, &err) < 0)
            command_die(err.status, "%s: %s", choice->item[i]->name, err.text);
    }
}

int main(int argc, char **argv)
{
    static struct node_choice choice;
    struct options options;

    command_begin(argc, argv, usage);
    options = read_options(argc, argv);
    status_connect();
    node_choice_load(&choice, argv + optind, (size_t)(argc - optind));
    output_begin(options.xml ? OUTPUT_XML : OUTPUT_LINES, OUTPUT_NODES);
    if (options.changes)
        change_nodes(&choice, &options);
    else if (options.list)
        list_nodes(&choice, &options);
    else
        node_choice_output(&choice);
    return command_end(output_end(choice.status));
}
