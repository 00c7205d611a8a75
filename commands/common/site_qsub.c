#include "commands/common/site_qsub.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "lib/options/script.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Torque runs this one if torque.cfg names none. */
#define DEFAULT_FILTER "/usr/local/sbin/torque_submitfilter"

enum { FILTER_REJECTS = 255 };

const char *site_qsub_path(void)
{
    const char *conf = getenv("SLURM_CONF");
    const char *slash = conf ? strrchr(conf, '/') : NULL;

    if (!conf || !*conf)
        return SLURM_CONFDIR "/" TORQUE_CFG_FILE;
    if (!slash)
        return TORQUE_CFG_FILE;
    return command_printf("%.*s/" TORQUE_CFG_FILE, (int)(slash - conf), conf);
}

static void report_line(const char *path, const struct torque_cfg_line *line)
{
    const char *text = command_printf("%s:%u: %.80s: %s", path, line->number, line->key, line->why);

    if (line->use == CFG_WRONG)
        command_die(STATUS_FAILED, "%s (tell an admin)", text);
    command_notice(text);
}

const struct torque_cfg *site_qsub_settings(void)
{
    static struct torque_cfg cfg;
    static const char *path;
    struct errmsg err;

    if (path)
        return &cfg;
    path = site_qsub_path();
    if (torque_cfg_load(&command_pool, path, &cfg, &err) < 0)
        command_die(err.status, "%s: %s (tell an admin)", path, err.text);
    for (size_t i = 0; i < cfg.line_count; i++)
        if (cfg.lines[i].use == CFG_WRONG || cfg.lines[i].use == CFG_UNKNOWN)
            report_line(path, &cfg.lines[i]);
    return &cfg;
}

const char *site_qsub_filter(void)
{
    const char *filter = site_qsub_settings()->filter;

    if (!filter)
        return access(DEFAULT_FILTER, F_OK) == 0 ? DEFAULT_FILTER : NULL;
    if (access(filter, X_OK) < 0)
        command_die(STATUS_FAILED, "invalid submit filter: %s: %s; ask an admin to correct %s",
                    filter, strerror(errno), site_qsub_path());
    return filter;
}

/* Through sh, as in Torque, so that a filter needs no #! line. It sees all of our variables. */
static pid_t start_filter(const char *script, char **argv, int output)
{
    struct words words = {0}, environment = {.item = (const char **)environ};
    int input = child_file(script, strlen(script));
    pid_t pid;

    command_add(&words, "/bin/sh");
    command_add(&words, "-c");
    command_add(&words, "exec \"$0\" \"$@\"");
    command_add(&words, site_qsub_filter());
    for (char **word = argv + 1; *word; word++)
        command_add(&words, *word);
    lseek(input, 0, SEEK_SET);
    pid = child_spawn(&words, &environment, input, output, STDERR_FILENO);
    close(input);
    return pid;
}

char *site_qsub_run_filter(const char *script, char **argv, size_t *length)
{
    struct builder printed = {0};
    int ends[2], status;
    FILE *stream;
    pid_t pid;

    child_pipe(ends);
    pid = start_filter(script, argv, ends[1]);
    close(ends[1]);
    stream = command_need(fdopen(ends[0], "r"));
    builder_read(&printed, stream, SCRIPT_MAX_SIZE);
    fclose(stream);
    *length = printed.length;
    /* A filter that never stops printing is not waited for: the caller refuses that length. */
    status = *length > SCRIPT_MAX_SIZE ? 0 : child_wait(pid);
    if (status == FILTER_REJECTS)
        command_die(STATUS_FAILED, "the job is administratively rejected by the site's submit "
                                   "filter; any lines above say why");
    if (status != 0)
        command_die(STATUS_FAILED,
                    "the submit filter returned an error code (%d), so nothing is submitted; if no "
                    "line above says why, tell an admin",
                    status);
    return command_need(builder_finish(&printed, &command_pool));
}
