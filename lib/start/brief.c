#include "lib/start/brief.h"

#include "lib/formats/fields.h"
#include "lib/util/builder.h"

#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

enum { BRIEF_MAX_TEXT = 1 << 20 };

#define ROW(kind, member)                                                                          \
    {                                                                                              \
        (#member), kind, offsetof(struct brief, member)                                            \
    }
#define STREAM_ROW(key, kind, stream, member)                                                      \
    {                                                                                              \
        key, kind, offsetof(struct brief, streams[stream].member)                                  \
    }

static const struct field table[] = {
    ROW(FIELD_FLAG, is_first),
    ROW(FIELD_FLAG, is_sister),
    ROW(FIELD_FLAG, is_interactive),
    ROW(FIELD_FLAG, has_sisters),
    ROW(FIELD_FLAG, watches_memory),
    ROW(FIELD_TEXT, program),
    ROW(FIELD_TEXT, node),
    ROW(FIELD_NUMBER, slurm_id),
    ROW(FIELD_NUMBER, uid),
    ROW(FIELD_NUMBER, gid),
    ROW(FIELD_NUMBER, cpus),
    ROW(FIELD_NUMBER, memory_mb),
    ROW(FIELD_NUMBER, limits.cpu_seconds),
    ROW(FIELD_NUMBER, limits.process_cpu_seconds),
    ROW(FIELD_NUMBER, limits.address_space),
    ROW(FIELD_NUMBER, limits.file_size),
    ROW(FIELD_NUMBER, limits.nice),
    ROW(FIELD_TEXT, id),
    ROW(FIELD_TEXT, user),
    ROW(FIELD_TEXT, group),
    ROW(FIELD_TEXT, name),
    ROW(FIELD_TEXT, resources),
    ROW(FIELD_TEXT, queue),
    ROW(FIELD_TEXT, account),
    ROW(FIELD_TEXT, script),
    ROW(FIELD_TEXT, home),
    ROW(FIELD_LIST, variables),
    ROW(FIELD_TEXT, mom_priv),
    ROW(FIELD_TEXT, own_prologue),
    ROW(FIELD_TEXT, own_epilogue),
    ROW(FIELD_NUMBER, prologalarm),
    ROW(FIELD_NUMBER, session),
    ROW(FIELD_NUMBER, started_at),
    ROW(FIELD_NUMBER, walltime),
    ROW(FIELD_NUMBER, ends_at),
    ROW(FIELD_NUMBER, rounding),
    ROW(FIELD_NUMBER, warning_signal),
    ROW(FIELD_NUMBER, warning_seconds),
    ROW(FIELD_FLAG, mails_only_aborts),
    ROW(FIELD_TEXT, umask),
    ROW(FIELD_FLAG, skips_profile),
    ROW(FIELD_TEXT, tmpdir),
    ROW(FIELD_FLAG, owns_tmpdir),
    ROW(FIELD_TEXT, progress),
    STREAM_ROW("output", FIELD_TEXT, STREAM_OUTPUT, path),
    STREAM_ROW("output_spool", FIELD_TEXT, STREAM_OUTPUT, spool),
    STREAM_ROW("output_mode", FIELD_NUMBER, STREAM_OUTPUT, mode),
    STREAM_ROW("errors", FIELD_TEXT, STREAM_ERRORS, path),
    STREAM_ROW("errors_spool", FIELD_TEXT, STREAM_ERRORS, spool),
    STREAM_ROW("errors_mode", FIELD_NUMBER, STREAM_ERRORS, mode),
    ROW(FIELD_LIST, stage_in),
    ROW(FIELD_LIST, stage_out),
    ROW(FIELD_TEXT, rcpcmd),
    ROW(FIELD_FLAG, prologue_began),
    ROW(FIELD_FLAG, prologue_failed),
    ROW(FIELD_FLAG, task_ended),
    ROW(FIELD_NUMBER, wait_status),
    ROW(FIELD_NUMBER, ended_at),
    ROW(FIELD_NUMBER, used_cpu_seconds),
    ROW(FIELD_NUMBER, used_memory_kb),
    ROW(FIELD_NUMBER, status),
    ROW(FIELD_FLAG, is_requeued),
    {0},
};

char *brief_encode(struct pool *pool, const struct brief *brief)
{
    return fields_encode(pool, table, brief);
}

int brief_decode(struct pool *pool, const char *text, struct brief *brief, struct errmsg *err)
{
    *brief = (struct brief){0};
    return fields_decode(pool, table, text, brief, err);
}

int brief_load(struct pool *pool, const char *path, struct brief *brief, struct errmsg *err)
{
    FILE *stream = fopen(path, "re");
    struct builder content = {0};
    const char *text;

    if (!stream)
        return errmsg_set(err, STATUS_FAILED, "cannot read %.300s: %s", path, strerror(errno));
    builder_read(&content, stream, BRIEF_MAX_TEXT);
    fclose(stream);
    text = builder_finish(&content, pool);
    if (!text)
        return errmsg_nomem(err);
    return brief_decode(pool, text, brief, err);
}

int brief_add(const char *path, const struct brief *news)
{
    struct pool pool = {0};
    const char *text = brief_encode(&pool, news);
    int fd = open(path, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    int result = -1;

    if (text && fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text))
        result = 0;
    if (fd >= 0)
        close(fd);
    pool_release(&pool);
    return result;
}
