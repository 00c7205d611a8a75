/* lint.c: nodespec lint, which walks a tree of old scripts and reports on each. */
#include "commands/common/command.h"
#include "commands/common/input.h"
#include "commands/nodespec/findings.h"
#include "commands/nodespec/nodespec.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: nodespec lint [--json] PATH...\n"
    "Reads the job scripts in these files and folders. Gives the file, line and fix for all that "
    "qsub\n"
    "would refuse or that behaves differently than under Torque, and then totals. It needs no\n"
    "cluster, so it checks no queue, property or folder: nodespec explain does that for one "
    "script.\n"
    "Exits 1 if a script would be refused or a file cannot be read.\n";

enum { PROGRESS_EVERY = 200, SNIFF_SIZE = 512 };

struct lint {
    struct json_work work;
    json_object *findings; /* NULL for text */
    bool shows_progress;
    uint64_t files, scripts, refused, different, unreadable;
};

static void clear_progress(const struct lint *lint)
{
    if (lint->shows_progress)
        fputs("\r\033[K", stderr);
}

static void report(struct lint *lint, const char *path, unsigned line, const char *kind,
                   const char *text)
{
    char *shown = text_make_safe(command_printf("%s", path));

    if (lint->findings) {
        json_object *object = json_put(&lint->work, lint->findings, NULL, json_object_new_object());

        json_put_string(&lint->work, object, "file", shown);
        json_put_number(&lint->work, object, "line", line);
        json_put_string(&lint->work, object, "kind", kind);
        json_put_string(&lint->work, object, "message", text);
        return;
    }
    clear_progress(lint);
    printf("%s%s%.0u: %s: %s\n", shown, line ? ":" : "", line, kind, text);
}

static void unreadable(struct lint *lint, const char *path, int error)
{
    report(lint, path, 0, "unreadable",
           command_printf("%s; check the path and your right to read it", strerror(error)));
    lint->unreadable++;
}

/* A home folder holds far more data than scripts, and a script's first lines tell it from data. */
static bool looks_like_text(FILE *stream)
{
    char start[SNIFF_SIZE + 1] = "";
    size_t length = fread(start, 1, SNIFF_SIZE, stream);

    rewind(stream);
    return strlen(start) == length || text_after(start, "#!") || text_is_utf16(start);
}

static void check_content(struct lint *lint, const char *path, FILE *stream)
{
    struct findings findings;
    struct pool pool = {0};
    struct errmsg err;
    size_t length;
    char *content = input_slurp(&pool, stream, &length, &err);
    bool refused = false;

    if (!content) {
        unreadable(lint, path, errno);
    } else if (findings_of(&pool, content, length, &findings)) {
        for (size_t i = 0; i < findings.count; i++) {
            report(lint, path, findings.item[i].line,
                   findings.item[i].refused ? "refused" : "differs", findings.item[i].text);
            refused |= findings.item[i].refused;
        }
        lint->scripts++;
        lint->refused += refused;
        lint->different += findings.count && !refused;
    }
    pool_release(&pool);
}

static void check_file(struct lint *lint, const char *path)
{
    FILE *stream = fopen(path, "re");

    if (++lint->files % PROGRESS_EVERY == 0 && lint->shows_progress)
        fprintf(stderr, "\r%llu files", (unsigned long long)lint->files);
    if (!stream) {
        unreadable(lint, path, errno);
        return;
    }
    if (looks_like_text(stream))
        check_content(lint, path, stream);
    fclose(stream);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void walk(struct lint *lint, const struct words *paths)
{
    FTS *tree =
        fts_open((char *const *)paths->item, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    FTSENT *entry;

    if (!tree)
        command_die(STATUS_FAILED, "cannot read the paths: %s; check them", strerror(errno));
    while ((entry = fts_read(tree))) {
        if (entry->fts_info == FTS_D && entry->fts_level && strcmp(entry->fts_name, ".git") == 0)
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            check_file(lint, entry->fts_path);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS ||
                 entry->fts_info == FTS_ERR)
            unreadable(lint, entry->fts_path, entry->fts_errno);
        else if (!entry->fts_level && entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            unreadable(lint, entry->fts_path, entry->fts_info == FTS_SLNONE ? ENOENT : ENOTSUP);
    }
    fts_close(tree);
    clear_progress(lint);
}

static void print_totals(struct lint *lint, json_object *root)
{
    const struct {
        const char *name;
        uint64_t count;
    } totals[] = {
        {"scripts", lint->scripts},
        {"fine", lint->scripts - lint->refused - lint->different},
        {"refused", lint->refused},
        {"different", lint->different},
        {"other_files", lint->files - lint->scripts},
        {"unreadable", lint->unreadable},
    };

    for (size_t i = 0; i < ARRAY_SIZE(totals); i++) {
        if (root)
            json_put(&lint->work, root, totals[i].name,
                     json_object_new_int64((int64_t)totals[i].count));
        else
            printf("%s%s: %llu", i ? ", " : "", totals[i].name,
                   (unsigned long long)totals[i].count);
    }
    puts(root ? command_need(json_finish(&lint->work, root)) : "");
}

int lint_main(int argc, char **argv)
{
    struct lint lint = {.work.pool = &command_pool, .shows_progress = isatty(STDERR_FILENO)};
    struct words paths = {0};
    json_object *root = NULL;

    command_begin(argc, argv, usage);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0)
            root = root ? root : command_need(json_object_new_object());
        else if (argv[i][0] == '-')
            command_die(STATUS_USAGE,
                        "lint: %.80s: unknown option; it takes --json, and ./ before a path that "
                        "starts with '-'",
                        argv[i]);
        else
            command_add(&paths, argv[i]);
    }
    if (!paths.count)
        command_die(STATUS_USAGE, "lint: no path is given; name the files or folders to read");
    if (root)
        lint.findings =
            command_need(json_put(&lint.work, root, "findings", json_object_new_array()));
    walk(&lint, &paths);
    print_totals(&lint, root);
    return lint.refused || lint.unreadable ? STATUS_FAILED : 0;
}
