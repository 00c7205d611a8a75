#include "lib/request/licence_list.h"

#include "lib/request/list.h"
#include "lib/request/parts.h"
#include "lib/util/text.h"

#include <string.h>

int licence_list_parse(struct pool *pool, const char *text, struct builder *list, uint32_t *gpus,
                       struct errmsg *err)
{
    char *rest = pool_strdup(pool, text), *item;

    if (!rest)
        return errmsg_nomem(err);
    while ((item = list_next(&rest, "%"))) {
        const char *name = list_next(&item, ":+@");
        bool is_gpu = strcasecmp(name, "gpu") == 0 || strcasecmp(name, "gpus") == 0;
        uint32_t count = 1;

        if (!text_is_name(name))
            return errmsg_set(
                err, STATUS_BAD_VALUE,
                "'%.80s' is not a licence; write NAME or NAME:COUNT, with '%%' between several",
                name);
        if (item && list_count(name, text_trim(item), 1, is_gpu ? SHAPE_MAX_CPUS : SHAPE_MAX_SLOTS,
                               STATUS_BAD_VALUE, &count, err) < 0)
            return -1;
        if (is_gpu)
            *gpus = count;
        else
            builder_printf(list, "%s%s:%u", list->length ? "," : "", name, count);
    }
    return 0;
}
