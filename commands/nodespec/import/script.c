#include "commands/nodespec/import/script.h"

#include <inttypes.h>

void script_begin(struct builder *script, const char *purpose)
{
    builder_printf(script,
                   "#!/bin/bash\n"
                   "# %s\n"
                   "# From nodespec import. Run it as root on the controller's host; it is safe to "
                   "run again.\n"
                   ". \"$(dirname \"$0\")/functions.bash\" || exit\n\n",
                   purpose);
}

struct qos_limits script_limits(const struct credential *credential)
{
    struct qos_limits limits = {0};

    for (int scope = 0; scope < LIMIT_SCOPES; scope++)
        for (int unit = 0; unit < LIMIT_UNITS; unit++)
            lower_limit(&limits.amount[scope][unit], credential->limits.amount[scope][unit]);
    return limits;
}

const char *script_other_limits(const struct credential *credential)
{
    struct builder text = {0};

    if (credential->cpu_minutes)
        builder_printf(&text, " GrpTRESRunMins=cpu=%" PRIu64, credential->cpu_minutes);
    if (credential->wall_minutes)
        builder_printf(&text, " MaxWall=%" PRIu64, credential->wall_minutes);
    return finish(&text);
}
