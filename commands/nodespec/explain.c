/* explain.c: nodespec explain, which shows what a qsub would get, and why. */
#include "commands/nodespec/explain.h"

#include "commands/common/command.h"
#include "commands/nodespec/dry_site.h"
#include "commands/nodespec/nodespec.h"
#include "lib/util/text.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

static const char usage[] =
    "usage: nodespec explain [--json] [--policy FILE] [--user NAME] [QSUB_OPTION...] [SCRIPT]\n"
    "Shows what qsub would ask of Slurm, and where each value comes from. It submits nothing.\n"
    "Without SCRIPT, it reads the standard input, unless that is a terminal or empty.\n"
    "\n"
    "  --json         for programs\n"
    "  --policy FILE  try this draft in place of the site's " POLICY_LUA_FILE "\n"
    "  --user NAME    as the policy would treat this user\n";

enum { PICTURE_SLOTS = 32, PICTURE_WIDTH = 64 };

struct explanation {
    bool json;
    const char *draft, *user;
    struct input input;
    struct resolution job;
};

/* One value of the job, and where it came from. */
struct row {
    const char *name, *value;
    const char *origin; /* as programs read it */
    const char *file;   /* with line, if it has one */
    unsigned line;
};

/* Reads "OPTION=VALUE", or "OPTION VALUE", at the start of words. Returns how many words that took.
 */
static int take_value(char **words, const char *option, const char **value)
{
    const char *rest = text_after(words[0], option);

    if (rest && *rest == '=') {
        *value = rest + 1;
        return 1;
    }
    if (!rest || *rest)
        return 0;
    if (!words[1])
        command_die(STATUS_USAGE, "%s: needs a value; see nodespec explain --help", option);
    *value = words[1];
    return 2;
}

static int take_option(char **words, struct explanation *explanation)
{
    int taken;

    if (strcmp(words[0], "--json") == 0) {
        explanation->json = true;
        return 1;
    }
    taken = take_value(words, "--policy", &explanation->draft);
    return taken ? taken : take_value(words, "--user", &explanation->user);
}

/* Takes our own options out of argv, and returns how many words are left for qsub. */
static int take_options(char **argv, struct explanation *explanation)
{
    int count = 1;

    for (char **at = argv + 1; *at;) {
        int taken = take_option(at, explanation);

        if (taken)
            at += taken;
        else
            argv[count++] = *at++;
    }
    argv[count] = NULL;
    return count;
}

static _Noreturn void unknown_user(const char *name)
{
    command_die(STATUS_FAILED, "user %.80s: is not known here; name another with --user", name);
}

/* A NULL name stands for whoever runs this. */
static struct submitter find_submitter(const char *name)
{
    uid_t uid = getuid();
    gid_t gid = getgid();
    struct submitter who;

    if (name) {
        const struct passwd *user = getpwnam(name);

        if (!user)
            unknown_user(name);
        uid = user->pw_uid;
        gid = user->pw_gid;
    }
    if (submitter_look_up(&command_pool, uid, gid, &who) < 0)
        unknown_user(name ? name : command_printf("%u", (unsigned)uid));
    return who;
}

/* The job's PBS_O_WORKDIR. qsub would refuse a folder that is missing, so that is left as given. */
static const char *work_folder(const struct options *options)
{
    const char *given = options_text(options, OPT_WORK_FOLDER);
    const char *folder;
    char *found;

    if (!given)
        given = options_text(options, OPT_START_FOLDER);
    if (given && *given == '/')
        return given;
    found = given ? realpath(given, NULL) : get_current_dir_name();
    folder = found ? command_printf("%s", found) : given;
    free(found);
    return folder;
}

static void resolve(struct explanation *explanation)
{
    const struct options *options = &explanation->input.options;
    struct dry_site site = dry_site_load(explanation->draft);
    struct request request = options->request;
    struct submitter who = {0};
    struct errmsg err;

    request.work_folder = work_folder(options);
    request.script = explanation->input.script;
    request.mail_users = options_text(options, OPT_MAIL_USERS);
    /* Limits of an account are found by the user's name. */
    if (explanation->user || policy_needs_submitter(site.policy) ||
        site.inventory->accounting.association_count)
        who = find_submitter(explanation->user);
    if (resolve_request(site.policy, &command_pool, site.inventory, &who, &request,
                        &explanation->job, &err) < 0)
        command_fail(&err);
    dry_site_release(&site);
}

static struct row make_row(const struct explanation *explanation, const char *name,
                           const char *value, struct origin origin)
{
    static const char *const origins[] = {[ORIGIN_OPTION] = "option",
                                          [ORIGIN_DIRECTIVE] = "directive",
                                          [ORIGIN_SBATCH] = "option",
                                          [ORIGIN_QUEUE_DEFAULT] = "queue default",
                                          [ORIGIN_SERVER_DEFAULT] = "server default",
                                          [ORIGIN_HOOK] = "hook"};
    const char *script = explanation->input.path ? explanation->input.path : "STDIN";
    const char *policy = explanation->draft ? explanation->draft : POLICY_LUA_FILE;

    return (struct row){name, value, origins[origin.kind],
                        origin.kind == ORIGIN_DIRECTIVE ? script : policy, origin.line};
}

static struct row option_row(const struct explanation *explanation, const char *name,
                             enum option_id id, const char *value, const char *otherwise)
{
    const struct written_option *given = explanation->input.options.given[id];

    if (given)
        return make_row(explanation, name, value, given->origin);
    return (struct row){.name = name, .value = value, .origin = otherwise};
}

static struct row account_row(const struct explanation *explanation)
{
    const struct resolution *job = &explanation->job;
    bool has_own = explanation->input.options.given[OPT_ACCOUNT] != NULL;

    if (job->decision.account_line)
        return make_row(explanation, "account", job->account,
                        (struct origin){ORIGIN_HOOK, job->decision.account_line});
    if (!job->request.account)
        return (struct row){.name = "account", .value = job->account, .origin = "queue default"};
    return option_row(explanation, "account", has_own ? OPT_ACCOUNT : OPT_PROJECT, job->account,
                      "option");
}

static struct row queue_row(const struct explanation *explanation)
{
    const struct decision *decision = &explanation->job.decision;

    if (decision->queue_line)
        return make_row(explanation, "queue", decision->queue,
                        (struct origin){ORIGIN_HOOK, decision->queue_line});
    if (decision->first_queue)
        return (struct row){.name = "queue", .value = decision->queue, .origin = "route"};
    return option_row(explanation, "queue", OPT_QUEUE, decision->queue, "server default");
}

enum { MAX_ROWS = RES_COUNT + 8 };

/* Leaves a row with no value where there is nothing to say. */
static void fill_rows(const struct explanation *explanation, struct row rows[MAX_ROWS])
{
    const struct resolution *job = &explanation->job;
    const struct resource *item = job->request.resources.item;

    const char *const from_queue[][2] = {
        {"partition", item[RES_PARTITION].text ? NULL : job->record.partition},
        {"qos", item[RES_QOS].text ? NULL : job->decision.qos},
        {"neednodes", job->decision.rules.properties}};

    *rows++ = option_row(explanation, "name", OPT_NAME, job->request.name, "script name");
    *rows++ = option_row(explanation, "first_queue", OPT_QUEUE, job->decision.first_queue,
                         "server default");
    *rows++ = queue_row(explanation);
    *rows++ = account_row(explanation);
    for (size_t i = 0; i < ARRAY_SIZE(from_queue); i++)
        *rows++ = (struct row){from_queue[i][0], from_queue[i][1], "queue default", NULL, 0};
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        *rows++ = make_row(explanation, resource_name(id), item[id].text, item[id].origin);
}

static void print_line(const char *line)
{
    char *safe = command_printf("%s", line);

    text_make_safe(safe);
    puts(safe);
}

/* A box for each node, or for each piece that Slurm places freely, with a mark for each slot. */
static void print_picture(const struct extent *extent)
{
    const char *inside = command_printf("%u x #", extent->cpus);
    uint32_t shown;

    if (extent->cpus > 0 && extent->cpus <= PICTURE_SLOTS)
        inside = command_printf("%.*s", (int)extent->cpus, "################################");
    shown = MIN(extent->units, PICTURE_WIDTH / (uint32_t)(strlen(inside) + strlen(" []")));
    printf("   ");
    for (uint32_t i = 0; i < shown; i++)
        printf(extent->floating ? " (%s)" : " [%s]", inside);
    if (shown < extent->units)
        printf(" and %u more", extent->units - shown);
    printf("\n");
}

static void print_component(const struct component *component, size_t index)
{
    const struct extent *extent = &component->extent;

    printf("  %zu: %u x %u slot%s, %s", index, extent->units, extent->cpus,
           extent->cpus == 1 ? "" : "s",
           extent->floating ? "on any nodes" : "each on its own node");
    if (extent->gpus)
        printf(", %u GPU each", extent->gpus);
    if (component->features)
        printf(", with %s", component->features);
    if (component->hosts)
        printf(", on %s", component->hosts);
    if (component->excluded)
        printf(", not on %s", component->excluded);
    printf("\n");
    print_picture(extent);
}

static void print_row(const struct row *row, int width)
{
    const char *place = row->line ? command_printf(", %s line %u", row->file, row->line) : "";

    print_line(
        command_printf("%-13s %-*s  %s%s", row->name, width, row->value, row->origin, place));
}

static void print_from_hook(const char *name, const struct words *values, int width)
{
    for (size_t i = 0; i < values->count; i++)
        print_row(&(struct row){.name = name, .value = values->item[i], .origin = "hook"}, width);
}

static void print_text(const struct explanation *explanation, const struct row rows[MAX_ROWS])
{
    const struct resolution *job = &explanation->job;
    int width = 0;

    for (const struct row *row = rows; row < rows + MAX_ROWS; row++)
        if (row->value)
            width = MAX(width, (int)strnlen(row->value, 48));
    for (const struct row *row = rows; row < rows + MAX_ROWS; row++)
        if (row->value)
            print_row(row, width);
    print_from_hook("variable", &job->decision.variables, width);
    print_from_hook("notice", &job->decision.notices, width);
    print_from_hook("log", &job->decision.log, width);
    if (job->record.queue_stopped)
        printf("\nThe queue is not started, so the job would wait until it is.\n");
    if (job->plan.count > 1)
        printf("\nA heterogeneous job of %zu components; the script runs on the first:\n",
               job->plan.count);
    else
        printf("\nA plain job of 1 component:\n");
    for (size_t i = 0; i < job->plan.count; i++)
        print_component(&job->plan.components[i], i);
    printf("\nThe same allocation from Slurm:\n");
    print_line(command_printf("  %s", explain_command(&explanation->input, job)));
}

static void put_component(struct json_work *work, json_object *list,
                          const struct component *component)
{
    json_object *object = json_put(work, list, NULL, json_object_new_object());
    const struct extent *extent = &component->extent;

    json_put_number(work, object, "nodes", component->geometry.nodes);
    json_put_number(work, object, "slots", (uint64_t)extent->units * extent->cpus);
    json_put_number(work, object, "ppn", extent->floating ? 0 : extent->cpus);
    json_put_number(work, object, "gpus", (uint64_t)extent->units * extent->gpus);
    json_put_number(work, object, component->memory.per_cpu ? "mb_per_cpu" : "mb_per_node",
                    component->memory.mb);
    json_put_string(work, object, "features", component->features);
    json_put_string(work, object, "hosts", component->hosts);
    json_put_string(work, object, "excluded", component->excluded);
}

static void print_json(const struct explanation *explanation, const struct row rows[MAX_ROWS])
{
    const struct resolution *job = &explanation->job;
    struct json_work work = {.pool = &command_pool};
    json_object *root = json_object_new_object(), *values, *components;

    json_put_string(&work, root, "queue", job->decision.queue);
    json_put(&work, root, "started", json_object_new_boolean(!job->record.queue_stopped));
    values = json_put(&work, root, "values", json_object_new_object());
    for (const struct row *row = rows; row < rows + MAX_ROWS; row++) {
        json_object *object;

        if (!row->value)
            continue;
        object = json_put(&work, values, row->name, json_object_new_object());
        json_put_string(&work, object, "value", row->value);
        json_put_string(&work, object, "origin", row->origin);
        json_put_string(&work, object, "file", row->line ? row->file : NULL);
        json_put_number(&work, object, "line", row->line);
    }
    json_put_words(&work, root, "variables", &job->decision.variables);
    json_put_words(&work, root, "notices", &job->decision.notices);
    json_put_words(&work, root, "log", &job->decision.log);
    components = json_put(&work, root, "components", json_object_new_array());
    for (size_t i = 0; i < job->plan.count; i++)
        put_component(&work, components, &job->plan.components[i]);
    json_put_string(&work, root, "sbatch", explain_command(&explanation->input, job));
    puts(command_need(json_finish(&work, root)));
}

int explain_main(int argc, char **argv)
{
    struct explanation explanation = {0};
    struct row rows[MAX_ROWS] = {0};

    command_begin(argc, argv, usage);
    argc = take_options(argv, &explanation);
    input_read(argc, argv, has_script_on_stdin(argc, argv), &explanation.input);
    resolve(&explanation);
    fill_rows(&explanation, rows);
    if (explanation.json)
        print_json(&explanation, rows);
    else
        print_text(&explanation, rows);
    return 0;
}
