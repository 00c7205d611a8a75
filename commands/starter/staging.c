#include "commands/starter/staging.h"

#include "commands/common/command.h"
#include "lib/start/process.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The brief has HOST:PATH only for a path that this node does not share. */
static bool is_remote(const char *path)
{
    return *path != '/';
}

/* The files that a path names, which may be a pattern. */
static struct words files_named(const char *path)
{
    struct words files = {0};
    glob_t found;

    /* An array element's id has brackets, which only look like a pattern. */
    if (is_remote(path) || access(path, F_OK) == 0 || glob(path, 0, NULL, &found) != 0) {
        command_add(&files, path);
        return files;
    }
    for (size_t i = 0; i < found.gl_pathc; i++)
        command_add(&files, command_printf("%s", found.gl_pathv[i]));
    globfree(&found);
    return files;
}

/* Several files need a folder. The slash makes cp and scp fail if it is none, where they would
 * write one file over another. */
static const char *destination_of(const struct words *files, const char *to)
{
    bool is_remote_home = is_remote(to) && !strchr(to, ':')[1];

    return files->count > 1 && !is_remote_home ? command_printf("%s/", to) : to;
}

/* Where cp would put a file. */
static const char *target_of(const char *from, const char *to)
{
    const char *name = is_remote(from) ? strchr(from, ':') + 1 : from;
    struct stat status;

    if (!is_remote(to) && stat(to, &status) == 0 && S_ISDIR(status.st_mode))
        return command_printf("%s/%s", to, basename(name));
    return to;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_in_place(const char *from, const char *to)
{
    return is_same_file(from, to) || is_same_file(from, target_of(from, to));
}

static int copy(const struct brief *brief, const char *option, const char *from, const char *to)
{
    bool is_local = !is_remote(from) && !is_remote(to);
    /* -H copies what a link leads to, as scp does. The link itself would lead nowhere. */
    char *program = command_printf("%s", is_local ? "/bin/cp,-rpH" : brief->rcpcmd);
    struct words argv = {0};
    struct errmsg err;
    int status;

    if (is_local && is_in_place(from, to))
        return 0;
    while (program)
        command_add(&argv, strsep(&program, ","));
    command_add(&argv, from);
    command_add(&argv, to);
    status = process_run(&(struct process){.argv = argv.item, .output = STDERR_FILENO}, &err);
    if (status == 0)
        return 0;
    command_notice(command_printf("%s: %s could not copy %.300s to %.300s on %s", option,
                                  argv.item[0], from, to, brief->node));
    return -1;
}

int staging_copy_in(const struct brief *brief)
{
    for (size_t i = 0; i + 1 < brief->stage_in.count; i += 2) {
        struct words sources = files_named(brief->stage_in.item[i + 1]);
        const char *here = destination_of(&sources, brief->stage_in.item[i]);

        for (size_t j = 0; j < sources.count; j++) {
            if (copy(brief, "stagein", sources.item[j], here) < 0) {
                command_notice("the job was not run; correct -W stagein, and submit it again");
                return -1;
            }
        }
    }
    return 0;
}

/* scp cannot say whether both ends are one file, on a file system that is shared after all. Then
 * they most likely have one path. Folders stay, as they may hold more than was copied. */
static void remove_copy(const char *here, const char *there)
{
    const char *path = is_remote(there) ? strchr(there, ':') + 1 : there;

    if (!is_in_place(here, path))
        unlink(here);
}

static void remove_staged_in(const struct brief *brief)
{
    for (size_t i = 0; i + 1 < brief->stage_in.count; i += 2) {
        struct words sources = files_named(brief->stage_in.item[i + 1]);

        for (size_t j = 0; j < sources.count; j++)
            remove_copy(target_of(sources.item[j], brief->stage_in.item[i]), sources.item[j]);
    }
}

int staging_copy_out(const struct brief *brief)
{
    struct words copied = {0}; /* pairs, as in the brief */
    int result = 0;

    for (size_t i = 0; i + 1 < brief->stage_out.count; i += 2) {
        struct words files = files_named(brief->stage_out.item[i]);
        const char *there = destination_of(&files, brief->stage_out.item[i + 1]);

        for (size_t j = 0; j < files.count; j++) {
            if (copy(brief, "stageout", files.item[j], there) < 0)
                result = -1;
            command_add(&copied, files.item[j]);
            command_add(&copied, there);
        }
    }
    /* One file may be named twice, so none goes until all have arrived. */
    if (result < 0)
        return -1;
    for (size_t i = 0; i < copied.count; i += 2)
        remove_copy(copied.item[i], copied.item[i + 1]);
    remove_staged_in(brief);
    return 0;
}
