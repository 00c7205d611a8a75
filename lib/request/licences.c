#include "lib/request/licences.h"

#include "lib/request/licence_list.h"
#include "lib/util/text.h"

#include <string.h>

int licences_of(struct pool *pool, const struct resources *set, const char **slurm, uint32_t *gpus,
                struct errmsg *err)
{
    const char *texts[] = {set->item[RES_GRES].text, set->item[RES_SOFTWARE].text};
    struct builder list = {0};
    int result = 0;

    for (size_t i = 0; i < ARRAY_SIZE(texts) && result == 0; i++)
        if (texts[i])
            result = licence_list_parse(pool, texts[i], &list, gpus, err);
    *slurm = builder_finish(&list, pool);
    if (result < 0)
        return -1;
    if (!*slurm)
        return errmsg_nomem(err);
    if (strlen(*slurm) > SLURM_FIELD_MAX_TEXT)
        return errmsg_set(err, STATUS_EXCEEDS,
                          "gres and software: the list is over the limit of %d bytes; name fewer",
                          SLURM_FIELD_MAX_TEXT);
    return 0;
}
