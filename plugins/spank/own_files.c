#include "plugins/spank/own_files.h"

#include "lib/formats/private_values.h"
#include "lib/request/staging.h"
#include "lib/util/text.h"

#include <fnmatch.h>
#include <string.h>

static const char *expand_variables(struct task *task, const char *subject, const char *path)
{
    struct builder result = {0};
    const char *expanded;

    for (const char *dollar = strchr(path, '$'); dollar; dollar = strchr(path, '$')) {
        const char *name = dollar[1] == '{' ? dollar + 2 : dollar + 1;
        size_t length = text_identifier(name);
        const char *key = pool_strndup(&task->pool, name, length);
        const char *value = key && length ? task_get(task, key) : "$";

        if (!value) {
            builder_discard(&result);
            errmsg_set(task->err, STATUS_FAILED,
                       "%s: $%.80s has no value in the job; give it one with -v", subject, key);
            return NULL;
        }
        builder_printf(&result, "%.*s%s", (int)(dollar - path), path, value);
        path = length ? name + length : dollar + 1;
        if (length && dollar[1] == '{' && *path == '}')
            path++;
    }
    builder_printf(&result, "%s", path);
    expanded = builder_finish(&result, &task->pool);
    if (!expanded)
        errmsg_nomem(task->err);
    return expanded;
}

/* Returns NULL and fills task->err on failure. With no base, a relative path stays so. */
static const char *full_path(struct task *task, const char *subject, const char *path,
                             const char *home, const char *base)
{
    if (text_after(path, "~/")) {
        path += strlen("~/");
        base = home;
    }
    path = expand_variables(task, subject, path);
    if (!path || *path == '/' || !base)
        return path;
    path = pool_printf(&task->pool, "%s/%s", base, path);
    if (!path)
        errmsg_nomem(task->err);
    return path;
}

/* What follows folder in path, if path lies in it. */
static const char *inside(const char *path, const char *folder)
{
    const char *rest = folder && *folder ? text_after(path, folder) : NULL;

    if (rest && (*rest == '/' || !*rest || rest[-1] == '/'))
        return rest;
    return NULL;
}

/* The site's usecp entries are like *.example.org:/home,/home. */
static const char *map_by_usecp(struct task *task, const char *host, const char *path)
{
    for (size_t i = 0; i < task->options->usecp.count; i++) {
        char *to = pool_strdup(&task->pool, task->options->usecp.item[i]);
        const char *pattern = strsep(&to, ":"), *from = strsep(&to, ",");
        const char *rest = inside(path, from);

        if (rest && fnmatch(pattern, host, FNM_CASEFOLD) == 0)
            return pool_printf(&task->pool, "%s/%s", to, rest + strspn(rest, "/"));
    }
    return NULL;
}

static bool names_host(const char *name, const char *host)
{
    size_t length = strcspn(name, ".");

    return host && length == strcspn(host, ".") && strncasecmp(name, host, length) == 0;
}

/* The job's output already relies on the submit host's home and work folders being shared. */
static bool is_shared(struct task *task, const struct brief *brief, const char *host,
                      const char *path)
{
    if (names_host(host, brief->node) || names_host(host, "localhost"))
        return true;
    if (!names_host(host, task_get(task, "PBS_O_HOST")) && !names_host(host, task->record.server))
        return false;
    return inside(path, brief->home) || inside(path, task_get(task, "PBS_O_WORKDIR"));
}

/* A path on this node if the file is shared, else HOST:PATH. */
static const char *remote_path(struct task *task, const struct brief *brief, const char *subject,
                               const struct staged_file *file)
{
    const char *here = full_path(task, subject, file->remote, brief->home, brief->home);
    const char *mapped, *there;

    if (!here)
        return NULL;
    mapped = map_by_usecp(task, file->host, here);
    if (mapped)
        return mapped;
    if (is_shared(task, brief, file->host, here))
        return here;
    /* The home folder there may have another path, and it is where scp starts. */
    there = full_path(task, subject, file->remote, NULL, NULL);
    return there ? pool_printf(&task->pool, "%s:%s", file->host, there) : NULL;
}

static int find_staged(struct task *task, const struct brief *brief, const char *subject,
                       const char *variable, struct words *pairs)
{
    const char *text = task_get(task, variable);
    struct staged_files files;

    if (!text)
        return 0;
    if (staging_parse(&task->pool, text, &files, task->err) < 0)
        return errmsg_prefix(task->err, "%s", subject);
    for (size_t i = 0; i < files.count; i++) {
        const char *local = full_path(task, subject, files.item[i].local, brief->home, brief->home);
        const char *remote = local ? remote_path(task, brief, subject, &files.item[i]) : NULL;

        if (!remote)
            return -1;
        if (words_add(pairs, &task->pool, local) < 0 || words_add(pairs, &task->pool, remote) < 0)
            return errmsg_nomem(task->err);
    }
    return 0;
}

/* As in Torque, a relative path starts from the work folder. */
static int find_script(struct task *task, const struct brief *brief, const char *subject,
                       enum resource_id id, const char **path)
{
    const char *text = task->record.resources.item[id].text;
    const char *work = task_get(task, "PBS_O_WORKDIR");

    if (!text)
        return 0;
    *path = full_path(task, subject, text, brief->home, work ? work : brief->home);
    return *path ? 0 : -1;
}

int own_files_find(struct task *task, struct brief *brief)
{
    if (find_script(task, brief, "prologue", RES_PROLOGUE, &brief->own_prologue) < 0)
        return -1;
    if (find_script(task, brief, "epilogue", RES_EPILOGUE, &brief->own_epilogue) < 0)
        return -1;
    if (find_staged(task, brief, "stagein", ENV_STAGEIN, &brief->stage_in) < 0)
        return -1;
    return find_staged(task, brief, "stageout", ENV_STAGEOUT, &brief->stage_out);
}
