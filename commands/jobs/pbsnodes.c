#include "commands/jobs/node_choice.h"
#include "commands/jobs/output.h"
#include "commands/jobs/status.h"
#include "lib/jobs/node_summary.h"
#include "lib/util/text.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static const char usage[] =
    "usage: pbsnodes [-a] [-x | -F json] [NODE | :PROPERTY]...\n"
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
    "  -N NOTE   set the note; '' or n removes it\n"
    "\n"
    "With -F, or in the dialect pbspro, it answers as PBS Pro does:\n"
    "  -F json   as JSON\n"
    "  -S, -j    one line for each node, with its jobs and what it has free\n"
    "  -v        accepted\n";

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
    bool given[UCHAR_MAX + 1];
    bool changes, summary;
    enum node_action action;
    const char *note;
    const struct state *state;
};

/* Takes the first operand, if it names a state. */
static const struct state *take_state(char **argv)
{
    for (size_t i = 1; i < ARRAY_SIZE(states); i++) {
        if (text_equal(argv[optind], states[i].name)) {
            optind++;
            return &states[i];
        }
    }
    return &states[0];
}

static void check_combination(const struct options *options)
{
    const bool *given = options->given;
    const bool tasks[] = {given['l'], given['x'], options->summary || given['F'], options->changes};
    size_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(tasks); i++) {
        if (tasks[i])
            count++;
    }
    if (count > 1 || (given['o'] && (given['c'] || given['r'])))
        status_usage(usage, "conflicting options");
}

static void read_options(int argc, char **argv, struct options *options)
{
    const bool *given = options->given;
    int option;

    while ((option = getopt(argc, argv, "acF:jlnN:orSvx")) != -1) {
        if (option == '?')
            status_usage(usage, NULL);
        if (option == 'N')
            options->note = text_equal(optarg, "n") ? "" : optarg;
        if (option == 'F')
            output_check_json(optarg);
        options->given[option] = true;
    }
    if (given['o'])
        options->action = NODE_SET_OFFLINE;
    else if (given['c'] || given['r'])
        options->action = NODE_SET_ONLINE;
    options->changes = options->action != NODE_KEEP_STATE || options->note;
    options->summary = given['S'] || given['j'];
    check_combination(options);
    if (options->changes && optind == argc)
        status_usage(usage, "no node is named");
    if (given['l'])
        options->state = take_state(argv);
}

static bool is_in_state(const node_info_t *node, const struct state *state)
{
    bool has_any = (node_conditions(node) & state->conditions) != 0;

    return state->none ? !has_any : has_any;
}

static void list_nodes(const struct node_choice *choice, const struct options *options)
{
    char state[NODE_STATE_SIZE];

    for (size_t i = 0; i < choice->count; i++) {
        const node_info_t *node = choice->item[i];
        const char *note = options->given['n'] ? node_note(node) : NULL;

        if (!is_in_state(node, options->state))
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

static void print_summary_row(const struct report *report)
{
    static const int widths[] = {-15, 6, 5, 6, 12, 7, 7, 7};
    const char *jobs = report_find(report, "jobs", NULL);

    printf("%-15s", report->name);
    for (size_t i = 0; i < ARRAY_SIZE(widths); i++)
        printf(" %*s", widths[i], report->fields[i].value);
    putchar(' ');
    for (const char *c = jobs ? jobs : "--"; *c; c++)
        putchar(*c == ' ' ? ',' : *c);
    putchar('\n');
}

static void show_nodes(struct node_choice *choice, const struct options *options,
                       const struct dialect *dialect)
{
    if (options->summary && !options->given['F']) {
        printf("%59s%12s%8s%8s\n"
               "vnode           state           njobs   run   susp      f/t        f/t     f/t     "
               "f/t   jobs\n"
               "--------------- --------------- ------ ----- ------ ------------ ------- ------- "
               "------- -------\n",
               "mem", "ncpus", "nmics", "ngpus");
        node_choice_show(choice, node_report_summary, print_summary_row);
    } else if (options->summary) {
        node_choice_show(choice, node_report_summary, output_report);
    } else if (dialect->counts_cpus && !options->given['x']) {
        node_choice_show(choice, node_report_resources, output_report);
    } else {
        node_choice_output(choice);
    }
}

static enum output_format format_of(const struct options *options)
{
    if (options->given['F'])
        return OUTPUT_JSON;
    return options->given['x'] ? OUTPUT_XML : OUTPUT_LINES;
}

int main(int argc, char **argv)
{
    static struct node_choice choice;
    static struct options options;
    const struct dialect *dialect;

    status_begin(argc, argv, usage);
    read_options(argc, argv, &options);
    status_connect();
    dialect = options.given['F'] ? &dialect_pbspro : status_dialect();
    status_check_options(options.given, dialect->pbsnodes_options, dialect_pbspro.pbsnodes_options);
    choice.table.with_used_gpus = dialect->counts_cpus;
    choice.table.with_suspended_jobs = options.summary;
    node_choice_load(&choice, argv + optind, (size_t)(argc - optind));
    output_begin(format_of(&options), OUTPUT_NODES);
    if (options.changes)
        change_nodes(&choice, &options);
    else if (options.given['l'])
        list_nodes(&choice, &options);
    else
        show_nodes(&choice, &options, dialect);
    return command_end(output_end(choice.status));
}
