#include "lib/qmgr/qos_limits.h"

#include "lib/util/builder.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

static const struct {
    const char *field;   /* in sacctmgr */
    const char *setting; /* in qmgr, for the count of jobs */
} scopes[LIMIT_SCOPES] = {
    [LIMIT_TOTAL] = {"GrpTRES", "max_running"},
    [LIMIT_PER_USER] = {"MaxTRESPerUser", "max_user_run"},
    [LIMIT_PER_ACCOUNT] = {"MaxTRESPerAccount", "max_group_run"},
    [LIMIT_PER_JOB] = {"MaxTRESPerJob", NULL},
};

static const char *const units[LIMIT_UNITS] = {
    [LIMIT_JOBS] = "license/job", [LIMIT_CPUS] = "cpu",      [LIMIT_NODES] = "node",
    [LIMIT_MEGABYTES] = "mem",    [LIMIT_GPUS] = "gres/gpu",
};

int qos_limits_scope(const char *setting)
{
    for (int scope = 0; scope < LIMIT_SCOPES; scope++)
        if (scopes[scope].setting && strcasecmp(setting, scopes[scope].setting) == 0)
            return scope;
    return -1;
}

const char *qos_limits_name(struct pool *pool, const char *queue)
{
    char *name;

    if (!queue)
        return QOS_USUAL;
    /* The prefix keeps it apart from the QOS that jobs ask for. Slurm keeps names in lower case. */
    name = pool_printf(pool, "queue_%s", queue);
    for (char *c = name; c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return name;
}

const char *qos_limits_fields(struct pool *pool, const struct qos_limits *limits)
{
    struct builder text = {0};

    for (int scope = 0; scope < LIMIT_SCOPES; scope++) {
        bool started = false;

        for (int unit = 0; unit < LIMIT_UNITS; unit++) {
            uint64_t amount = limits->amount[scope][unit];

            if (amount == 0)
                continue;
            if (!started)
                builder_join(&text, " ", scopes[scope].field);
            builder_printf(&text, "%c%s=%" PRIu64, started ? ',' : '=', units[unit], amount);
            started = true;
        }
    }
    return builder_finish(&text, pool);
}

const char *qos_limits_command(struct pool *pool, const char *qos, const struct qos_limits *limits)
{
    const char *fields = qos_limits_fields(pool, limits);

    if (!fields)
        return NULL;
    return pool_printf(pool, "sacctmgr -i modify qos %s set Flags+=DenyOnLimit%s%s", qos,
                       *fields ? " " : "", fields);
}
