/* replay.c: nodespec replay, which tries an old site's past jobs on this one. */
#include "lib/oldsite/replay.h"

#include "commands/common/command.h"
#include "commands/nodespec/dry_site.h"
#include "commands/nodespec/nodespec.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fts.h>
#include <getopt.h>
#include <inttypes.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: nodespec replay [--json] [--policy FILE] PATH...\n"
    "Puts each job of Torque's accounting logs through the policy and the planner, as its owner,\n"
    "and submits nothing. Shows how many would be accepted, and the rest by cause.\n"
    "A PATH is a log, a folder such as server_priv/accounting, or - for the standard input.\n"
    "\n"
    "  --json         for programs\n"
    "  --policy FILE  try this draft in place of the site's " POLICY_LUA_FILE "\n";

enum { PROGRESS_LINES = 4096, CAUSES_SHOWN = 30 };

static struct replay replay;
static bool shows_progress;
static uint64_t unreadable;

static int look_up(struct pool *pool, const char *name, struct words *groups)
{
    const struct passwd *user = getpwnam(name);
    struct submitter who;

    if (!user || submitter_look_up(pool, user->pw_uid, user->pw_gid, &who) < 0)
        return -1;
    *groups = who.groups;
    return 0;
}

static void show_progress(const char *file)
{
    char name[41];

    if (!shows_progress)
        return;
    snprintf(name, sizeof name, "%s", basename(file));
    fprintf(stderr, "\r%" PRIu64 " jobs, %" PRIu64 " refused; in %s\033[K", replay.jobs,
            replay.jobs - replay.accepted, text_make_safe(name));
}

static void clear_progress(void)
{
    if (shows_progress)
        fputs("\r\033[K", stderr);
}

static void report_unreadable(const char *file, const char *why)
{
    struct errmsg err;

    unreadable++;
    clear_progress();
    errmsg_format(&err, STATUS_FAILED, "%.400s: %.400s", file, why);
    command_report(&err);
}

static void read_stream(FILE *stream, const char *file)
{
    struct job_log log = {.stream = stream};
    struct errmsg err;
    int result;

    do {
        if (log.line % PROGRESS_LINES == 0)
            show_progress(file);
        result = replay_next(&replay, &log, file, &err);
    } while (result > 0);
    if (result < 0)
        report_unreadable(file, err.text);
    job_log_release(&log);
}

static void read_file(const char *file)
{
    FILE *stream = fopen(file, "re");

    if (!stream) {
        report_unreadable(file, strerror(errno));
        return;
    }
    read_stream(stream, file);
    fclose(stream);
}

/* Logs are named by their day, so this is the order of time. */
static int oldest_first(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void read_path(char *path)
{
    FTS *tree = fts_open((char *[]){path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, oldest_first);

    if (!tree) {
        report_unreadable(path, strerror(errno));
        return;
    }
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        /* A pipe, such as <(zcat ...), is read only where it is named. */
        bool is_named_pipe = entry->fts_info == FTS_DEFAULT && entry->fts_level == 0;

        if (entry->fts_info == FTS_F || is_named_pipe)
            read_file(entry->fts_path);
        else if (entry->fts_info == FTS_SLNONE)
            report_unreadable(entry->fts_path, "links to nothing");
        else if (entry->fts_errno)
            report_unreadable(entry->fts_path, strerror(entry->fts_errno));
    }
    fts_close(tree);
}

static const char *counted(uint64_t count, const char *noun)
{
    return command_printf("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_cause(const struct cause *cause)
{
    printf("\n%s: %s\n", counted(cause->jobs, "job"), cause->why);
    printf("    users:   %s%s\n",
           (char *)command_need(words_join(&cause->users, &command_pool, ", ")),
           cause->has_more_users ? " and more" : "");
    printf("    example: %s of %s, -q %s%s%s\n", cause->id, cause->user, cause->queue,
           *cause->resources ? " -l " : "", cause->resources);
    printf("             (%s:%" PRIu64 ")\n", cause->file, cause->line);
    if (cause->fix)
        printf("    fix:     %s\n", cause->fix);
}

static void print_text(void)
{
    const struct causes *causes = &replay.causes;
    uint64_t not_shown = causes->other_jobs;

    printf("%" PRIu64 " of %s would be accepted", replay.accepted, counted(replay.jobs, "job"));
    if (replay.jobs) {
        /* Rounded down, so that 100% means all. */
        uint64_t tenths = 1000 * replay.accepted / replay.jobs;

        printf(" (%" PRIu64 ".%" PRIu64 "%%)", tenths / 10, tenths % 10);
    }
    printf(".\n");
    if (replay.damaged)
        printf("Skipped: %s. The first is %s.\n", counted(replay.damaged, "damaged line"),
               replay.first_damage.text);
    if (replay.unknown_users)
        printf("Not known on this host: %s, who had only the group that the log gives.\n",
               counted(replay.unknown_users, "user"));
    for (size_t i = 0; i < causes->count; i++) {
        if (i < CAUSES_SHOWN)
            print_cause(causes->item[i]);
        else
            not_shown += causes->item[i]->jobs;
    }
    if (not_shown)
        printf("\n%s: other causes; --json lists up to %d\n", counted(not_shown, "job"),
               CAUSES_MAX);
}

/* json_put_number() would leave a 0 out. */
static void put_count(struct json_work *work, json_object *parent, const char *key, uint64_t count)
{
    json_put(work, parent, key, json_object_new_int64((int64_t)count));
}

static void put_cause(struct json_work *work, json_object *list, const struct cause *cause)
{
    json_object *object = json_put(work, list, NULL, json_object_new_object());
    json_object *example;

    put_count(work, object, "jobs", cause->jobs);
    json_put_string(work, object, "cause", cause->why);
    json_put_string(work, object, "fix", cause->fix);
    json_put_words(work, object, "users", &cause->users);
    example = json_put(work, object, "example", json_object_new_object());
    json_put_string(work, example, "id", cause->id);
    json_put_string(work, example, "user", cause->user);
    json_put_string(work, example, "queue", cause->queue);
    json_put_string(work, example, "resources", cause->resources);
    json_put_string(work, example, "file", cause->file);
    put_count(work, example, "line", cause->line);
}

static void print_json(void)
{
    struct json_work work = {.pool = &command_pool};
    json_object *root = json_object_new_object(), *list;

    put_count(&work, root, "jobs", replay.jobs);
    put_count(&work, root, "accepted", replay.accepted);
    put_count(&work, root, "refused", replay.jobs - replay.accepted);
    put_count(&work, root, "damaged", replay.damaged);
    json_put_string(&work, root, "first_damaged", replay.damaged ? replay.first_damage.text : NULL);
    put_count(&work, root, "unreadable", unreadable);
    put_count(&work, root, "unknown_users", replay.unknown_users);
    list = json_put(&work, root, "causes", json_object_new_array());
    for (size_t i = 0; i < replay.causes.count; i++)
        put_cause(&work, list, replay.causes.item[i]);
    put_count(&work, root, "of_other_causes", replay.causes.other_jobs);
    puts(command_need(json_finish(&work, root)));
}

static void read_options(int argc, char **argv, bool *json, const char **draft)
{
    static const struct option options[] = {
        {"json", no_argument, NULL, 'j'}, {"policy", required_argument, NULL, 'p'}, {0}};

    for (int letter; (letter = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (letter == 'j')
            *json = true;
        else if (letter == 'p')
            *draft = optarg;
        else
            command_die(STATUS_USAGE, "see nodespec replay --help");
    }
    if (optind == argc)
        command_die(STATUS_USAGE, "no log is named; name the old server's server_priv/accounting");
}

int replay_main(int argc, char **argv)
{
    const char *draft = NULL;
    struct dry_site site;
    bool json = false;

    command_begin(argc, argv, usage);
    read_options(argc, argv, &json, &draft);
    site = dry_site_load(draft);
    replay.policy = site.policy;
    replay.inventory = site.inventory;
    replay.look_up = look_up;
    shows_progress = isatty(STDERR_FILENO);
    for (int i = optind; i < argc; i++) {
        if (strcmp(argv[i], "-") == 0)
            read_stream(stdin, "the standard input");
        else
            read_path(argv[i]);
    }
    clear_progress();
    causes_sort(&replay.causes);
    if (json)
        print_json();
    else
        print_text();
    replay_release(&replay);
    dry_site_release(&site);
    if (replay.damaged && !replay.jobs)
        command_die(STATUS_FAILED, "no job was found; name the files of server_priv/accounting");
    return unreadable ? STATUS_FAILED : 0;
}
