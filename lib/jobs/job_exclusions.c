#include "lib/jobs/job_exclusions.h"

#include "lib/formats/own_exclusions.h"
#include "lib/util/text.h"

/* Whether the lists are still the ones from submission, with the planner's nodes in them. */
static bool are_as_planned(const struct tending *tending, slurm_job_info_t *const *components,
                           size_t count)
{
    if (tending->divides_exclusions)
        return false;
    if (count == 1)
        return tending->owners_exclusions != NULL;
    /* The planner never gives all components the same list, as scontrol does. */
    for (size_t i = 1; i < count; i++)
        if (!text_equal(components[i]->exc_nodes, components[0]->exc_nodes))
            return true;
    return false;
}

static const char *owners_at_submission(const struct tending *tending,
                                        slurm_job_info_t *const *components, size_t index)
{
    const char *noted = exclusions_in_note(components[index]->admin_comment);

    if (index > 0 && noted)
        return noted;
    /* Release 0.1 did not record the owner's. */
    return tending->owners_exclusions ? tending->owners_exclusions : "";
}

struct exclusions job_exclusions(struct pool *pool, const struct tending *tending,
                                 slurm_job_info_t *const *components, size_t count, size_t index)
{
    const char *list = components[index]->exc_nodes;
    const char *ours = exclusions_of_ours(list);

    if (*ours || !are_as_planned(tending, components, count))
        return (struct exclusions){.owners = exclusions_of_owner(pool, list), .ours = ours};
    return (struct exclusions){
        .owners = owners_at_submission(tending, components, index),
        .ours = list ? list : "",
    };
}
