#include "plugins/job_submit/job_licence.h"

#include "lib/plan/accounting.h"
#include "lib/util/text.h"
#include "plugins/job_submit/descriptor.h"

#include <stdlib.h>
#include <string.h>

/* Whether a list such as "matlab:2,job:1", which may be NULL, has at least one of the licence. */
static bool has_licence(const char *list)
{
    for (const char *item = list; item && *item; item += strspn(item, ",;")) {
        const char *rest = text_after(item, JOB_LICENCE);

        if (rest && strchr(",;", *rest))
            return true;
        if (rest && strchr(":=", *rest) && strtol(rest + 1, NULL, 10) > 0)
            return true;
        item += strcspn(item, ",;");
    }
    return false;
}

void job_licence_take(job_desc_msg_t *job)
{
    if (has_licence(slurm_conf.licenses) && !has_licence(job->licenses))
        descriptor_append(&job->licenses, ',', JOB_LICENCE ":1");
}

bool job_licence_is_dropped(const job_desc_msg_t *change)
{
    return change->licenses && has_licence(slurm_conf.licenses) && !has_licence(change->licenses);
}
