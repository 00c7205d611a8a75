#include "lib/formats/private_values.h"

#include "lib/util/text.h"

int private_values_list(const struct attributes *attributes, struct pool *pool,
                        struct words *variables)
{
    const struct {
        const char *name, *value;
    } values[] = {
        {ENV_STAGEIN, attributes->text[ATTR_STAGEIN]},
        {ENV_STAGEOUT, attributes->text[ATTR_STAGEOUT]},
    };

    for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
        if (!values[i].value)
            continue;
        if (words_add(variables, pool,
                      pool_printf(pool, "%s=%s", values[i].name, values[i].value)) < 0)
            return -1;
    }
    return 0;
}

void private_values_clear(struct attributes *attributes)
{
    attributes->text[ATTR_STAGEIN] = attributes->text[ATTR_STAGEOUT] = NULL;
}
