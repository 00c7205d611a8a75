/* import.c: nodespec import, which turns an old server's configuration into ours and Slurm's. */
#include "commands/nodespec/import.h"

#include "commands/common/command.h"
#include "commands/nodespec/nodespec.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

static const char usage[] =
    "usage: nodespec import [--slurm-conf] DUMP [NODES]\n"
    "Prints a " POLICY_LUA_FILE
    " for DUMP, the output of the old server's qmgr -c 'print server'.\n"
    "A comment at its end has the slurm.conf lines for the partitions and for NODES, the old\n"
    "server's nodes file. Either file may be - for the standard input. It needs no cluster.\n"
    "\n"
    "  --slurm-conf  print only the slurm.conf lines\n";

static const char *read_text(const char *path)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    struct errmsg err;
    char *text;

    if (!stream)
        command_die(STATUS_FAILED, "%.200s: cannot be read: %s", path, strerror(errno));
    if (policy_read_stream(&command_pool, stream, path, &text, &err) < 0)
        command_fail(&err);
    if (!*text)
        command_die(STATUS_FAILED, "%.200s: is empty; save it from the old server again", path);
    if (stream != stdin)
        fclose(stream);
    return text;
}

static _Noreturn void fail_at(const char *path, unsigned line, const struct errmsg *err)
{
    command_die(err->status, "%.200s:%u: %s", path, line, err->text);
}

static void tell(const struct words *notices)
{
    for (size_t i = 0; i < notices->count; i++)
        command_notice(notices->item[i]);
}

static void read_dump(struct old_site *site, const char *path)
{
    struct qmgr_editor editor = {.store = &site->store, .lenient = true};
    struct qmgr_command *command;
    struct errmsg err;
    unsigned line;

    if (qmgr_parse(&command_pool, read_text(path), &command, &line, &err) < 0)
        fail_at(path, line, &err);
    for (; command; command = command->next) {
        bool is_node = command->object == QMGR_NODE &&
                       (command->verb == QMGR_CREATE || command->verb == QMGR_SET);

        if (command->verb <= QMGR_UNSET && (is_node ? old_nodes_edit(&site->nodes, command, &err)
                                                    : qmgr_edit(&editor, command, &err)) < 0)
            fail_at(path, command->line, &err);
    }
    tell(&editor.notices);
}

int import_main(int argc, char **argv)
{
    static const struct option options[] = {{"slurm-conf", no_argument, NULL, 's'}, {0}};
    struct old_site site = {.store.pool = &command_pool, .nodes.pool = &command_pool};
    struct policy *policy;
    bool conf_only = false;
    struct errmsg err;
    unsigned line;
    int letter;

    command_begin(argc, argv, usage);
    while ((letter = getopt_long(argc, argv, "", options, NULL)) == 's')
        conf_only = true;
    if (letter != -1 || optind == argc || argc - optind > 2)
        command_die(STATUS_USAGE,
                    "import takes a dump and a nodes file; see nodespec import --help");
    if (argv[optind + 1] &&
        old_nodes_parse(&site.nodes, read_text(argv[optind + 1]), &line, &err) < 0)
        fail_at(argv[optind + 1], line, &err);
    read_dump(&site, argv[optind]);
    tell(&site.nodes.notices);
    site.policy = policy = policy_create(
        &(struct policy_source){.queues = command_need(store_format(&site.store))}, &err);
    if (!policy)
        command_die(err.status, "%.200s: %s", argv[optind], err.text);
    if (!conf_only) {
        import_print_lua(&site);
        printf("\n--[==[ For slurm.conf:\n");
    }
    import_print_slurm_conf(&site);
    if (!conf_only)
        printf("]==]\n");
    policy_destroy(policy);
    old_nodes_release(&site.nodes);
    return 0;
}
