#include "commands/submit/places.h"

#include "commands/common/command.h"
#include "commands/common/site_qsub.h"
#include "commands/submit/client.h"
#include "commands/submit/user.h"
#include "lib/formats/environment.h"
#include "lib/options/output.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The controller has the policy in force, which a submit host need not have a copy of. */
static const struct pathmap *path_map(void)
{
    static const char script[] = "#!/bin/sh\n";
    static struct client client = {.program = "sbatch"};

    if (!client.answered) {
        client.environment = child_environment();
        client.input = child_file(script, strlen(script));
        client_negotiate(&client, &(struct question){.wants_paths = true});
    }
    return &client.answer.paths;
}

static const char *map_path(const char *subject, const char *path)
{
    struct errmsg err;

    if (path && path_is_windows(path) &&
        !(path = pathmap_apply(path_map(), &command_pool, path, user_entry()->pw_name, &err)))
        command_die(err.status, "%s: %s", subject, err.text);
    return path;
}

const char *places_map_variable(const char *entry)
{
    const char *equals = strchr(entry, '=');

    for (size_t i = 0; equals && path_is_windows(equals + 1) && i < path_map()->variables.count;
         i++) {
        const char *name = path_map()->variables.item[i];

        if (text_find_variable(&entry, 1, name))
            return command_printf("%s=%s", name, map_path(name, equals + 1));
    }
    return entry;
}

static bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const char *keep(char *text)
{
    const char *kept = text ? command_printf("%s", text) : NULL;

    free(text);
    return kept;
}

static const char *find_folder(const struct options *options, enum option_id id)
{
    const char *path = map_path(option_spelling(id), options_text(options, id));

    if (!path)
        return NULL;
    /* The site may have folders that only the nodes mount. */
    if (*path == '/' && site_qsub_settings()->trusts_paths)
        return path;
    if (!is_folder(path) || access(path, X_OK) < 0)
        command_die(id == OPT_WORK_FOLDER ? STATUS_BAD_ARGUMENT : STATUS_USAGE,
                    "%s: %.200s is not a folder that you can enter; make it, or correct the path",
                    option_spelling(id), path);
    return *path == '/' ? path : command_need((void *)keep(realpath(path, NULL)));
}

void places_find(const struct options *options, struct places *places)
{
    const char *work = find_folder(options, OPT_WORK_FOLDER);

    places->start = find_folder(options, OPT_START_FOLDER);
    places->base = places->start ? places->start : keep(get_current_dir_name());
    if (!places->base)
        command_die(STATUS_FAILED, "cannot find the current folder: %s; change to one that exists",
                    strerror(errno));
    places->work = work ? work : places->base;
}

/* Whether a folder is in that of -d or -w, which only the nodes may be able to see. */
static bool is_in_trusted_folder(const struct options *options, const char *folder)
{
    static const enum option_id ids[] = {OPT_START_FOLDER, OPT_WORK_FOLDER};

    for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
        const char *trusted = options_text(options, ids[i]);

        if (trusted && !is_folder(trusted) && text_after(folder, trusted))
            return site_qsub_settings()->trusts_paths;
    }
    return false;
}

/* Slurm makes no folder, and a job whose output cannot be opened fails without a word. */
static void check_folder(const struct options *options, char stream, const char *pattern,
                         uint32_t index)
{
    size_t length = (size_t)(strrchr(pattern, '/') - pattern) + 1;
    bool unknown;
    const char *folder = output_literal(&command_pool, pattern, length, index, &unknown), *file;

    if (unknown)
        command_die(STATUS_USAGE, "-%c: " OUTPUT_UNKNOWN_FOLDER, stream);
    command_need((void *)folder);
    if (!is_folder(folder) && is_in_trusted_folder(options, folder))
        return;
    if (!is_folder(folder))
        command_die(
            STATUS_USAGE,
            "-%c: the folder %.400s does not exist, so the output would be lost; make it first",
            stream, folder);
    file = output_literal(&command_pool, pattern, strlen(pattern), index, &unknown);
    if (file && access(file, F_OK) == 0 ? access(file, W_OK) < 0 : access(folder, W_OK | X_OK) < 0)
        command_die(STATUS_USAGE,
                    "-%c: you cannot write %.400s, so the output would be lost; name another place "
                    "with -%c",
                    stream, file ? file : folder, stream);
}

static void check_output(const struct options *options, char stream, const char *pattern)
{
    enum { NAME_MAX_TEXT = 240 }; /* of the 255 that file systems take, with room for the ids */
    const char *slash = strrchr(pattern, '/'), *mark = strstr(pattern, "%a");

    if (strlen(slash + 1) > NAME_MAX_TEXT)
        command_die(STATUS_USAGE,
                    "-%c: the file's name would be over the limit of %d bytes; shorten it, or the "
                    "job's name",
                    stream, NAME_MAX_TEXT);
    check_folder(options, stream, pattern, options->array.last);
    for (uint32_t index = 0; mark && mark < slash && index < options->array.last; index++)
        if (options->array.has[index])
            check_folder(options, stream, pattern, index);
}

const char *places_output(const struct options *options, const struct places *places,
                          const struct words *variables, char stream)
{
    struct output_context context = {
        options->request.name, places->base, places->work, NULL, 0, is_folder};
    struct words known = child_environment();
    const char *pattern, *path;
    struct errmsg err;

    if (options->join != JOIN_NONE)
        stream = options->join == JOIN_TO_OUTPUT ? 'o' : 'e';
    for (size_t i = 0; i < variables->count; i++)
        command_add(&known, variables->item[i]);
    context.variables = known.item;
    context.variable_count = known.count;
    path = map_path(command_printf("-%c", stream), options_text(options, output_option(stream)));
    if (!(pattern = output_pattern(&command_pool, options, &context, stream, path, &err)))
        command_fail(&err);
    check_output(options, stream, pattern);
    return pattern;
}
