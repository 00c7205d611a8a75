/* qmgr: creates, changes and shows queues, as Torque's command of that name does. */
#include "commands/common/command.h"
#include "commands/jobs/status.h"
#include "commands/qmgr/file.h"
#include "commands/qmgr/show.h"
#include "lib/request/jobid.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qmgr [-aenz] [-c COMMAND]\n"
    "\n"
    "Runs COMMAND, or else the commands on the standard input: all of them, or none.\n"
    "\n"
    "  create queue NAME [SETTING = VALUE, ...]\n"
    "  set    queue NAME | server  SETTING = VALUE, ...     also += and -=\n"
    "  unset  queue NAME | server  SETTING, ...\n"
    "  delete queue NAME\n"
    "  list   queue [NAME] | server\n"
    "  print  queue [NAME] | server                         as commands to read back\n"
    "  list   node [NAME]                                   also print\n"
    "\n"
    "  -a  stop at an error, as is always done\n"
    "  -e  echo the commands\n"
    "  -n  check the commands, and change nothing\n"
    "  -z  print no errors or notices\n"
    "\n"
    "Words may be cut short, as in qmgr -c 'p s'. qmgr(1) lists the settings.\n";

/* One batch of commands, which holds or fails as a whole. */
static struct batch {
    const char *folder;
    bool dry_run, echo, quiet;
    struct policy_source source; /* as the files were */
    struct store store;
    struct qmgr_editor editor;
    struct builder output;
} batch;

static void warn(const char *text)
{
    if (!batch.quiet)
        command_notice(text);
}

/* NULL if the controller does not answer: qmgr must work before Slurm is up. */
static const struct inventory *inventory(void)
{
    static struct inventory *loaded;
    static bool asked;
    struct errmsg ignored;

    if (asked)
        return loaded;
    asked = true;
    loaded = cluster_inventory(&ignored);
    if (!loaded)
        warn("slurmctld does not answer, so its partitions do not count as queues");
    return loaded;
}

static bool exists_elsewhere(const char *name)
{
    struct policy_source lua_alone = {.lua = batch.source.lua};
    struct errmsg ignored;
    struct policy *policy = policy_create(&lua_alone, &ignored);
    bool in_lua = policy && policy_queue(policy, name);

    policy_destroy(policy);
    if (in_lua)
        return true;
    return inventory() && inventory_partition(inventory(), name);
}

/* Whether nodespec.lua loads by itself. If not, says so. */
static bool check_lua_alone(void)
{
    struct errmsg fault;
    struct policy *policy = policy_create(&(struct policy_source){.lua = batch.source.lua}, &fault);
    bool loads = policy != NULL;

    policy_destroy(policy);
    if (!loads)
        warn(command_printf("%s; until that is mended, the controller takes up no change",
                            fault.text));
    return loads;
}

/* The policy as the store now gives it. A Lua file that is broken anyway must not stop qmgr. */
static struct policy *current_policy(struct errmsg *err)
{
    struct policy_source source = batch.source;
    struct policy *policy;

    source.queues = command_need(store_format(&batch.store));
    policy = policy_create(&source, err);
    if (policy || !source.lua)
        return policy;
    if (check_lua_alone())
        return NULL; /* so the fault is in the commands */
    batch.source.lua = NULL;
    source.lua = NULL;
    return policy_create(&source, err);
}

static int show(const struct qmgr_command *command, struct errmsg *err)
{
    struct policy *policy = current_policy(err);
    int result;

    if (!policy)
        return -1;
    result =
        show_command(&(struct view){&batch.store, policy, inventory}, command, &batch.output, err);
    policy_destroy(policy);
    return result;
}

static int run_command(const struct qmgr_command *command, struct errmsg *err)
{
    if (qmgr_verb_edits(command->verb))
        return qmgr_edit(&batch.editor, command, err);
    if (command->verb == QMGR_LIST || command->verb == QMGR_PRINT)
        return show(command, err);
    if (command->verb == QMGR_HELP)
        builder_printf(&batch.output, "%s", usage);
    return 0;
}

static int commit(struct errmsg *err)
{
    struct policy *policy;
    struct errmsg refusal;

    if (qmgr_finish(&batch.editor, err) < 0)
        return -1;
    policy = current_policy(err);
    if (!policy)
        return -1;
    show_shortfalls(&(struct view){&batch.store, policy, inventory}, &batch.editor.notices);
    policy_destroy(policy);
    if (!batch.dry_run &&
        file_replace(batch.folder, command_need(store_format(&batch.store)), err) < 0)
        return -1;
    if (policy_check_writers(batch.folder, slurm_conf.slurm_user_id, &refusal) < 0)
        warn(refusal.text);
    for (size_t i = 0; i < batch.editor.notices.count; i++)
        warn(batch.editor.notices.item[i]);
    return 0;
}

static bool has_edits(const struct qmgr_command *command)
{
    for (; command; command = command->next)
        if (qmgr_verb_edits(command->verb))
            return true;
    return false;
}

static bool has_quit(const struct qmgr_command *command)
{
    for (; command; command = command->next)
        if (command->verb == QMGR_QUIT)
            return true;
    return false;
}

/* *line is left at the command that failed, or 0. */
static int run_commands(const struct qmgr_command *commands, unsigned *line, struct errmsg *err)
{
    *line = 0;
    if (policy_read(&command_pool, batch.folder, NULL, &batch.source, err) < 0 ||
        store_parse(&batch.store, batch.source.queues, err) < 0)
        return -1;
    for (const struct qmgr_command *command = commands; command; command = command->next) {
        *line = command->line;
        if (run_command(command, err) < 0)
            return -1;
    }
    *line = 0;
    return has_edits(commands) ? commit(err) : 0;
}

/* The lock lasts from reading the file to replacing it, so that no other writer's change is lost.
 */
static int run_under_lock(const struct qmgr_command *commands, unsigned *line, struct errmsg *err)
{
    int lock, result;

    *line = 0;
    if (!has_edits(commands) || batch.dry_run)
        return run_commands(commands, line, err);
    lock = file_lock(batch.folder, err);
    if (lock < 0)
        return -1;
    result = run_commands(commands, line, err);
    close(lock);
    return result;
}

static void echo(const char *text)
{
    size_t length = strlen(text);

    fputs(text, stdout);
    if (length == 0 || text[length - 1] != '\n')
        putchar('\n');
}

/* Returns the exit status. */
static int run_text(const char *text, bool is_dump, bool *quit)
{
    struct qmgr_command *commands;
    const char *output;
    struct errmsg err;
    unsigned line = 0;
    int result;

    if (batch.echo)
        echo(text);
    batch.store = (struct store){.pool = &command_pool};
    batch.editor = (struct qmgr_editor){&batch.store, is_dump, exists_elsewhere, {0}};
    result = qmgr_parse(&command_pool, text, &commands, &line, &err);
    *quit = has_quit(commands);
    if (result == 0)
        result = run_under_lock(commands, &line, &err);
    output = command_need(builder_finish(&batch.output, &command_pool));
    if (result == 0) {
        fputs(output, stdout);
        return 0;
    }
    if (is_dump && line)
        errmsg_prefix(&err, "line %u", line);
    warn(err.text);
    if (is_dump && has_edits(commands))
        warn("nothing was changed");
    return err.status;
}

static int converse(void)
{
    char *line = NULL;
    size_t size = 0;
    bool quit = false;

    while (!quit) {
        fputs("Qmgr: ", stdout);
        if (fflush(stdout) != 0 || getline(&line, &size, stdin) < 0)
            break;
        run_text(line, false, &quit);
    }
    free(line);
    return 0;
}

/* Commands meant for another server must not change this one. */
static void check_server(const char *asked)
{
    struct errmsg ignored;
    struct policy *policy = policy_load(batch.folder, NULL, &ignored);
    const char *own = policy_server(policy, cluster_name());

    if (!jobid_names_server(asked, own))
        command_die(STATUS_USAGE, "%.80s: this server is %s; a command goes in quotes after -c",
                    asked, own);
    policy_destroy(policy);
}

int main(int argc, char **argv)
{
    struct builder given = {0};
    struct errmsg err;
    bool quit, has_command = false;
    char *text;

    command_begin(argc, argv, usage);
    /* Torque's -a asks to stop at an error, which is the rule here. */
    for (int letter; (letter = getopt(argc, argv, "ac:enz")) != -1;) {
        if (letter == '?')
            command_die(STATUS_USAGE, "see qmgr --help");
        if (letter == 'c')
            builder_join(&given, "\n", optarg);
        has_command |= letter == 'c';
        batch.dry_run |= letter == 'n';
        batch.echo |= letter == 'e';
        batch.quiet |= letter == 'z';
    }
    text = command_need(builder_finish(&given, &command_pool));
    status_connect();
    batch.folder = command_need(cluster_config_folder(&command_pool));
    for (int i = optind; i < argc; i++)
        check_server(argv[i]);
    if (!has_command && isatty(STDIN_FILENO))
        return command_end(converse());
    if (!has_command && policy_read_stream(&command_pool, stdin, "the input", &text, &err) < 0)
        command_fail(&err);
    if (!*text)
        warn("there are no commands, so nothing was changed");
    return command_end(run_text(text, !has_command, &quit));
}
