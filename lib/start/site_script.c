#include "lib/start/site_script.h"

#include "lib/request/units.h"
#include "lib/start/process.h"
#include "lib/util/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SCRIPT_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:" NODESPEC_BINDIR

static const char *const file_names[] = {
    [SITE_PROLOGUE] = "prologue",
    [SITE_USER_PROLOGUE] = "prologue.user",
    [SITE_PRECANCEL] = "epilogue.precancel",
    [SITE_USER_EPILOGUE] = "epilogue.user",
    [SITE_EPILOGUE] = "epilogue",
};

static bool is_own(enum site_script script)
{
    return script == OWN_PROLOGUE || script == OWN_EPILOGUE;
}

static bool is_roots(enum site_script script)
{
    return script == SITE_PROLOGUE || script == SITE_EPILOGUE;
}

/* Returns false if there is no such script. */
static bool find(const struct brief *brief, enum site_script script, char path[PATH_MAX])
{
    const char *own = script == OWN_PROLOGUE ? brief->own_prologue : brief->own_epilogue;
    bool is_parallel = brief->is_sister && script != SITE_PRECANCEL;

    if (is_own(script)) {
        snprintf(path, PATH_MAX, "%s", own ? own : "");
        return own != NULL;
    }
    if (!brief->mom_priv)
        return false;
    snprintf(path, PATH_MAX, "%s/%s%s", brief->mom_priv, file_names[script],
             is_parallel ? ".parallel" : "");
    /* Torque's own mom_priv lets users pass through. In a closed one, only root has scripts. */
    return access(path, F_OK) == 0;
}

bool site_script_exists(const struct brief *brief, enum site_script script)
{
    char path[PATH_MAX];

    return find(brief, script, path);
}

static bool only_writer_is(const struct stat *status, uid_t owner)
{
    return status->st_uid == owner && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Whoever can change a site's script, or its folder, could run anything as root. */
static int check_site_file(const char *folder, const char *path, struct errmsg *err)
{
    struct stat status;

    if (stat(folder, &status) < 0 || !only_writer_is(&status, 0))
        return errmsg_set(err, STATUS_FAILED,
                          "%.200s is not a folder that root alone can write; ask an admin to "
                          "correct that",
                          folder);
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || !only_writer_is(&status, 0) ||
        access(path, R_OK | X_OK) < 0)
        return errmsg_set(err, STATUS_FAILED,
                          "%.300s must be a program that root alone can write; ask an admin to "
                          "correct its owner and mode",
                          path);
    return 0;
}

static int check_own_file(const char *path, struct errmsg *err)
{
    if (access(path, R_OK | X_OK) < 0)
        return errmsg_set(err, STATUS_FAILED,
                          "cannot run %.300s: %s; name a program of yours, with mode 700", path,
                          strerror(errno));
    return 0;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *resources_used(struct pool *pool, const struct brief *brief)
{
    char cput[UNITS_TEXT_SIZE], walltime[UNITS_TEXT_SIZE];
    int64_t seconds = brief->ended_at > brief->started_at ? brief->ended_at - brief->started_at : 0;

    return pool_printf(pool, "cput=%s,mem=%" PRId64 "kb,vmem=%" PRId64 "kb,walltime=%s",
                       duration_format((uint64_t)brief->used_cpu_seconds, cput),
                       brief->used_memory_kb, brief->used_memory_kb,
                       duration_format((uint64_t)seconds, walltime));
}

static int add_all(struct pool *pool, struct words *words, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (words_add(words, pool, texts[i]) < 0)
            return -1;
    return 0;
}

static int list_arguments(struct pool *pool, const struct brief *brief, enum site_script script,
                          struct words *argv)
{
    const char *all[] = {or_empty(brief->id), or_empty(brief->user), or_empty(brief->group),
                         or_empty(brief->name)};
    const char *prologue[] = {or_empty(brief->resources), or_empty(brief->queue),
                              or_empty(brief->account), or_empty(brief->script)};
    const char *epilogue[] = {pool_printf(pool, "%" PRId64, brief->session),
                              or_empty(brief->resources),
                              resources_used(pool, brief),
                              or_empty(brief->queue),
                              or_empty(brief->account),
                              pool_printf(pool, "%" PRId64, brief->status),
                              or_empty(brief->script)};

    if (add_all(pool, argv, all, ARRAY_SIZE(all)) < 0)
        return -1;
    if (script <= OWN_PROLOGUE)
        return add_all(pool, argv, prologue, ARRAY_SIZE(prologue));
    return add_all(pool, argv, epilogue, ARRAY_SIZE(epilogue));
}

/* None of the job's own variables, which could steer a script that root runs. */
static int list_variables(struct pool *pool, const struct brief *brief, enum site_script script,
                          struct words *environment)
{
    const char *users[] = {pool_printf(pool, "HOME=%s", or_empty(brief->home)),
                           pool_printf(pool, "USER=%s", or_empty(brief->user)),
                           pool_printf(pool, "LOGNAME=%s", or_empty(brief->user))};

    if (words_add(environment, pool, "PATH=" SCRIPT_PATH) < 0)
        return -1;
    if (!is_roots(script) && add_all(pool, environment, users, ARRAY_SIZE(users)) < 0)
        return -1;
    return add_all(pool, environment, brief->variables.item, brief->variables.count);
}

/* Returns its exit status, or -1. */
static int run(struct pool *pool, const struct brief *brief, enum site_script script,
               const char *path, struct errmsg *err)
{
    struct words argv = {0}, environment = {0};
    struct process process = {
        .folder = is_roots(script) ? brief->mom_priv : brief->home,
        .seconds = brief->prologalarm,
    };
    int status;

    if (words_add(&argv, pool, path) < 0 || list_arguments(pool, brief, script, &argv) < 0 ||
        list_variables(pool, brief, script, &environment) < 0)
        return errmsg_nomem(err);
    process.argv = argv.item;
    process.environment = environment.item;
    /* Torque keeps these scripts' words out of the job's files. */
    if (script == SITE_PRECANCEL || (brief->is_sister && script > OWN_PROLOGUE))
        process.output = process.errors = open("/dev/null", O_WRONLY | O_CLOEXEC);
    status = process_run(&process, err);
    if (process.output > 0)
        close(process.output);
    if (status > 0)
        errmsg_set(err, STATUS_FAILED, "%.300s ended with status %d", path, status);
    return status;
}

enum script_result site_script_run(const struct brief *brief, enum site_script script,
                                   struct errmsg *err)
{
    struct pool pool = {0};
    char path[PATH_MAX];
    int status;

    if (!find(brief, script, path))
        return SCRIPT_PASSED;
    /* Another try would find the job's own file just the same. */
    if (is_own(script) && check_own_file(path, err) < 0)
        return SCRIPT_ABORTS;
    if (!is_own(script) && check_site_file(brief->mom_priv, path, err) < 0)
        return SCRIPT_RETRIES;
    status = run(&pool, brief, script, path, err);
    pool_release(&pool);
    if (status == SCRIPT_PASSED || status == SCRIPT_ABORTS)
        return status;
    return SCRIPT_RETRIES;
}
