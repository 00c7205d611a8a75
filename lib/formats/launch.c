#include "lib/formats/launch.h"

#include "lib/formats/fields.h"
#include "lib/util/text.h"

#include <stddef.h>
#include <string.h>

static const struct field table[] = {
    {"shell", FIELD_LIST, offsetof(struct launch, shells)},
    {"argument", FIELD_LIST, offsetof(struct launch, arguments)},
    {"export", FIELD_LIST, offsetof(struct launch, exports)},
    {"folder", FIELD_TEXT, offsetof(struct launch, folder)},
    {"umask", FIELD_TEXT, offsetof(struct launch, umask)},
    {"script", FIELD_TEXT, offsetof(struct launch, script)},
    {"submit_args", FIELD_TEXT, offsetof(struct launch, submit_args)},
    {0},
};

char *launch_encode(struct pool *pool, const struct launch *launch)
{
    return fields_encode(pool, table, launch);
}

int launch_decode(struct pool *pool, const char *text, struct launch *launch, struct errmsg *err)
{
    *launch = (struct launch){0};
    return fields_decode(pool, table, text, launch, err);
}

const char *launch_skip_wrapper(const char *script)
{
    const char *end = text_after(script, LAUNCH_HEADER) ? strstr(script, WRAPPER_END) : NULL;

    return end ? end + strlen(WRAPPER_END) : script;
}
