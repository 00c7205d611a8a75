#include "commands/submit/guess.h"

#include "commands/common/command.h"
#include "lib/request/shape.h"

static bool are_alike(const struct part *a, const struct part *b)
{
    if (a->cpus != b->cpus || a->gpus != b->gpus || a->memory != b->memory)
        return false;
    for (size_t i = 0; i < a->words.count; i++)
        if (!words_has(&b->words, a->words.item[i]))
            return false;
    return a->words.count == b->words.count;
}

/* Arrays and nodespec-sbatch's jobs become one Slurm job where they can. How select= and procs= are
 * packed depends on the nodes. */
static bool is_typed_nodespec(const struct request *request)
{
    return request->resources.item[RES_NODES].text && !request->array_size &&
           request->submitted_by != BY_WRAPPER;
}

/* As in the planner, like parts that follow each other are one component, with a task a slot. */
const struct geometry *guess_components(const struct request *request, uint32_t *count)
{
    struct geometry *guess;
    struct shape shape;
    struct errmsg err;
    uint32_t used = 0;

    if (!is_typed_nodespec(request))
        return NULL;
    if (shape_from_resources(&command_pool, &request->resources, &shape, &err) < 0)
        return NULL;
    if (shape.placement != PLACE_SCATTER || shape.count > PLAN_MAX_COMPONENTS)
        return NULL;
    guess = command_need(pool_array(&command_pool, shape.count, sizeof *guess));
    for (size_t i = 0; i < shape.count; i++) {
        const struct part *part = &shape.parts[i];

        /* Whether hosts can share a component depends on Slurm's order of nodes. */
        if (i && part->host_first && shape.parts[i - 1].host_first)
            return NULL;
        if (!i || !are_alike(part, &shape.parts[i - 1]))
            used++;
        guess[used - 1].nodes += part->count;
        guess[used - 1].tasks += part->count * part->cpus;
        guess[used - 1].tasks_per_node = part->cpus;
    }
    if (used == 1)
        return NULL;
    *count = used;
    return guess;
}
