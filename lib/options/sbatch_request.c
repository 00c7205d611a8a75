#include "lib/options/sbatch_request.h"

#include "lib/options/script.h"
#include "lib/request/list.h"
#include "lib/request/shape.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define WAY_OUT "; change it, or submit a native job, with sbatch --ignore-pbs and no --nodespec"

struct merger {
    struct pool *pool;
    const char *const *own;
    struct request *request;
    struct errmsg *err;
};

bool sbatch_script_has_pbs(const char *script)
{
    struct script_cursor cursor = {.at = script};

    while (script_next_directive(&cursor, DIRECTIVE_PREFIX, false)) {
        if (text_after(cursor.at - strlen(DIRECTIVE_PREFIX), DIRECTIVE_PREFIX) &&
            cursor.at[strspn(cursor.at, TEXT_BLANKS)] == '-')
            return true;
        cursor.at = strchrnul(cursor.at, '\n');
    }
    return false;
}

bool sbatch_job_is_ours(const char *script, const struct sbatch_options *own)
{
    return own->value[SBATCH_NODESPEC] ||
           (!own->value[SBATCH_IGNORE_PBS] && !own->heterogeneous && sbatch_script_has_pbs(script));
}

static int cannot_mix(const struct merger *merger, enum sbatch_option option, const char *needed)
{
    return errmsg_set(merger->err, STATUS_USAGE,
                      "--%s=%.80s: beside Torque's options it must be %s" WAY_OUT,
                      sbatch_option_name(option), merger->own[option], needed);
}

static int set(const struct merger *merger, enum resource_id id, const char *text)
{
    if (!text)
        return errmsg_nomem(merger->err);
    return resources_set(&merger->request->resources, merger->pool, id, text,
                         (struct origin){ORIGIN_SBATCH, 0}, merger->err);
}

/* Leaves *count alone if the option was not given. */
static int own_count(const struct merger *merger, enum sbatch_option option, uint64_t *count)
{
    if (merger->own[option] &&
        (!text_number(merger->own[option], count) || !*count || *count > SHAPE_MAX_SLOTS))
        return cannot_mix(merger, option, "one whole number");
    return 0;
}

/* Slurm's times are M, M:S, H:M:S, D-H, D-H:M and D-H:M:S, where Torque's end in seconds. */
static const char *as_torque_time(struct pool *pool, const char *text)
{
    static const char *const missing_after_days[] = {":0:0", ":0"};
    const char *dash = strchr(text, '-');
    size_t colons = text_count(text, ':');

    if (!dash)
        return colons ? text : pool_printf(pool, "%s:0", text);
    return pool_printf(pool, "%.*s:%s%s", (int)(dash - text), text, dash + 1,
                       colons < ARRAY_SIZE(missing_after_days) ? missing_after_days[colons] : "");
}

static int merge_time(const struct merger *merger)
{
    const char *text = merger->own[SBATCH_TIME];
    uint64_t seconds = 0; /* to Slurm, no limit */

    if (strcasecmp(text, "unlimited") != 0 && strcasecmp(text, "infinite") != 0 &&
        strcmp(text, "-1") != 0) {
        text = as_torque_time(merger->pool, text);
        if (!text)
            return errmsg_nomem(merger->err);
        if (duration_parse(text, &seconds, merger->err) < 0)
            return cannot_mix(merger, SBATCH_TIME, "a time like 1-12:00:00");
    }
    return set(merger, RES_WALLTIME,
               pool_printf(merger->pool, "%" PRIu64, seconds ? seconds : SECONDS_MAX));
}

/* Runs after the shape is settled: --mem is for each node, and a queue's limits are on the total.
 */
static int merge_memory(const struct merger *merger)
{
    enum sbatch_option option = merger->own[SBATCH_MEM] ? SBATCH_MEM : SBATCH_MEM_PER_CPU;
    const char *text = pool_printf(merger->pool, "%s%s", merger->own[option],
                                   text_only(merger->own[option], TEXT_DIGITS) ? "m" : "");
    struct resources *resources = &merger->request->resources;
    char shown[UNITS_TEXT_SIZE];
    struct shape shape;
    uint64_t bytes;

    if (!text)
        return errmsg_nomem(merger->err);
    if (size_parse(text, &bytes, shown, merger->err) < 0 || !bytes ||
        bytes / MEGABYTE >= UINT32_MAX)
        return cannot_mix(merger, option, "a size like 4G");
    resources->item[RES_MEM] = resources->item[RES_PMEM] = (struct resource){0};
    if (option == SBATCH_MEM_PER_CPU)
        return set(merger, RES_PMEM, shown);
    if (shape_from_resources(merger->pool, resources, &shape, merger->err) < 0)
        return -1;
    merger->request->node_memory_mb = howmany(bytes, MEGABYTE);
    return set(merger, RES_MEM,
               size_format(size_times(bytes, MAX(shape_node_count(&shape), 1)), shown));
}

/* sbatch's counts, with those it does not give taken from the Torque-style shape. */
struct counts {
    uint64_t nodes; /* 0 for any */
    uint64_t per_node, tasks, cpus;
};

static int settle_counts(const struct merger *merger, const struct shape *shape,
                         struct counts *counts)
{
    const char *const *own = merger->own;
    bool alike = shape->count == 1 && shape->source != RES_PROCS;

    *counts = (struct counts){.per_node = 1, .cpus = 1};
    if (alike)
        counts->per_node = shape->parts[0].ranks;
    if (alike && !own[SBATCH_NTASKS])
        counts->nodes = shape->pieces;
    if (shape->source == RES_PROCS)
        counts->tasks = shape->slots;
    if (own_count(merger, SBATCH_NODES, &counts->nodes) < 0 ||
        own_count(merger, SBATCH_NTASKS_PER_NODE, &counts->per_node) < 0 ||
        own_count(merger, SBATCH_NTASKS, &counts->tasks) < 0 ||
        own_count(merger, SBATCH_CPUS_PER_TASK, &counts->cpus) < 0)
        return -1;
    if (counts->tasks && !counts->nodes && own[SBATCH_NTASKS_PER_NODE])
        counts->nodes = howmany(counts->tasks, counts->per_node);
    if (counts->tasks && counts->nodes && !own[SBATCH_NTASKS_PER_NODE])
        counts->per_node = howmany(counts->tasks, counts->nodes);
    if (counts->tasks && counts->nodes && counts->nodes * counts->per_node != counts->tasks)
        return errmsg_set(merger->err, STATUS_USAGE,
                          "%" PRIu64 " tasks do not divide evenly among %" PRIu64
                          " nodes, as they must beside Torque's options" WAY_OUT,
                          counts->tasks, counts->nodes);
    if (!counts->tasks && !counts->nodes)
        counts->nodes = 1;
    return 0;
}

static int write_shape(const struct merger *merger, const struct counts *counts,
                       const struct part *part, uint32_t gpus)
{
    /* Only select= can say threads, or ask something of tasks that may share a node. */
    bool pro = counts->cpus > 1 || (!counts->nodes && (part->words.count || gpus));
    uint64_t ranks = counts->nodes ? counts->per_node : 1;
    enum resource_id id = counts->nodes ? RES_NODES : RES_PROCS;
    struct builder text = {0};

    builder_printf(&text, "%" PRIu64, counts->nodes ? counts->nodes : counts->tasks);
    if (pro)
        builder_printf(&text, ":ncpus=%" PRIu64 ":mpiprocs=%" PRIu64 ":ompthreads=%" PRIu64,
                       ranks * counts->cpus, ranks, counts->cpus);
    else if (counts->nodes)
        builder_printf(&text, ":ppn=%" PRIu64, ranks);
    for (size_t i = 0; i < part->words.count; i++)
        builder_join(&text, ":", part->words.item[i]);
    if (gpus)
        builder_printf(&text, ":%s=%u", pro ? "ngpus" : "gpus", gpus);
    if (!pro)
        return set(merger, id, builder_finish(&text, merger->pool));
    if (set(merger, RES_SELECT, builder_finish(&text, merger->pool)) < 0)
        return -1;
    return set(merger, RES_PLACE, counts->nodes ? "scatter" : "free");
}

/* sbatch's counts change those of a shape with one part, and replace one with several. */
static int merge_shape(const struct merger *merger, bool own_gpus)
{
    struct resources *resources = &merger->request->resources, written = {0};
    const char *const *own = merger->own;
    bool own_counts = own[SBATCH_NODES] || own[SBATCH_NTASKS] || own[SBATCH_NTASKS_PER_NODE] ||
                      own[SBATCH_CPUS_PER_TASK];
    struct part part = {0};
    struct counts counts;
    struct shape shape;

    for (int id = 0; id < RES_COUNT; id++)
        if (resource_is(id, RESOURCE_SHAPE))
            written.item[id] = resources->item[id];
    if (shape_from_resources(merger->pool, &written, &shape, merger->err) < 0)
        return -1;
    if (!own_counts && !(own_gpus && shape.count == 1 && shape.parts[0].gpus))
        return 0;
    if (shape.count > 1 && (own[SBATCH_NODESPEC] || !(own[SBATCH_NODES] || own[SBATCH_NTASKS])))
        return errmsg_set(merger->err, STATUS_USAGE,
                          "sbatch's counts of nodes, tasks and CPUs cannot change a nodespec of "
                          "several parts; drop them, and change the nodespec");
    if (settle_counts(merger, &shape, &counts) < 0)
        return -1;
    if (shape.count == 1)
        part = shape.parts[0];
    if (!counts.nodes && part.gpus && !own_gpus)
        return cannot_mix(merger, SBATCH_NTASKS,
                          "given with --nodes, as GPUs are counted for each node");
    resources_clear_shape(resources);
    resources->item[RES_TPN] = resources->item[RES_PLACE] = (struct resource){0};
    if (part.memory && !resources_have_memory(resources) &&
        set(merger, RES_PMEM,
            pool_printf(merger->pool, "%" PRIu64, howmany(part.memory, part.cpus))) < 0)
        return -1;
    return write_shape(merger, &counts, &part, own_gpus ? 0 : part.gpus);
}

static int merge_names(const struct merger *merger)
{
    static const struct {
        enum sbatch_option option;
        enum resource_id id;
        const char *needed;
    } same[] = {
        {SBATCH_CONSTRAINT, RES_FEATURE, "features joined by '&'"},
        {SBATCH_NODELIST, RES_HOST, "one host"},
        {SBATCH_QOS, RES_QOS, "one name"},
        {SBATCH_RESERVATION, RES_ADVRES, "one name"},
        {SBATCH_WORKERS, RES_WORKERS, "one name"},
    };
    const char *const *own = merger->own;
    struct request *request = merger->request;

    /* The planner cannot give a choice to unlike parts in one job, which sbatch's are. */
    if (list_is_choice(own[SBATCH_CONSTRAINT]))
        return cannot_mix(merger, SBATCH_CONSTRAINT, "features joined by '&'");
    for (size_t i = 0; i < ARRAY_SIZE(same); i++)
        if (own[same[i].option] && set(merger, same[i].id, own[same[i].option]) < 0)
            return cannot_mix(merger, same[i].option, same[i].needed);
    if (own[SBATCH_PARTITION] && !text_is_name(own[SBATCH_PARTITION]))
        return cannot_mix(merger, SBATCH_PARTITION, "one name");
    if (own[SBATCH_PARTITION])
        request->queue = own[SBATCH_PARTITION];
    if (own[SBATCH_JOB_NAME])
        request->name = own[SBATCH_JOB_NAME];
    if (own[SBATCH_ACCOUNT])
        request->account = own[SBATCH_ACCOUNT];
    if (text_equal(own[SBATCH_EXCLUSIVE], ""))
        return set(merger, RES_NACCESSPOLICY, "singlejob");
    if (text_equal(own[SBATCH_EXCLUSIVE], "user"))
        return set(merger, RES_NACCESSPOLICY, "singleuser");
    return 0;
}

static int merge(const struct merger *merger, struct options *options)
{
    static const enum sbatch_option overwritten[] = {SBATCH_BATCH, SBATCH_MINCPUS, SBATCH_NODEFILE,
                                                     SBATCH_OVERCOMMIT};
    const char *const *own = merger->own;
    struct resource *item = merger->request->resources.item;
    bool own_gpus = own[SBATCH_GPUS] || own[SBATCH_GPUS_PER_NODE] || own[SBATCH_GPUS_PER_TASK] ||
                    (own[SBATCH_GRES] && strstr(own[SBATCH_GRES], "gpu"));

    for (size_t i = 0; i < ARRAY_SIZE(overwritten); i++)
        if (own[overwritten[i]])
            return cannot_mix(merger, overwritten[i], "left out");
    merger->request->one_job = own_gpus || own[SBATCH_GRES] || own[SBATCH_EXCLUDE];
    if (own_gpus)
        item[RES_GPUS] = (struct resource){0};
    if (own[SBATCH_LICENSES])
        item[RES_GRES] = item[RES_SOFTWARE] = (struct resource){0};
    if (own[SBATCH_ARRAY]) {
        if (array_parse(merger->pool, own[SBATCH_ARRAY], true, &options->array, merger->err) < 0)
            return errmsg_prefix(merger->err, "--array");
        merger->request->array_size = options->array.size;
        merger->request->attributes.text[ATTR_ARRAY_REQUEST] = own[SBATCH_ARRAY];
    }
    if (merge_names(merger) < 0 || merge_shape(merger, own_gpus) < 0)
        return -1;
    if (own[SBATCH_TIME] && merge_time(merger) < 0)
        return -1;
    return own[SBATCH_MEM] || own[SBATCH_MEM_PER_CPU] ? merge_memory(merger) : 0;
}

/* These are about how qsub starts a script, and sbatch has its own way. */
static int note_unused(struct pool *pool, const struct options *options, struct words *notices,
                       struct errmsg *err)
{
    const struct written_option *refused = options_with_flag(options, OPTION_SBATCH_REFUSES);

    if (refused)
        return errmsg_set(err, STATUS_USAGE, "sbatch cannot honour #PBS %s; submit with qsub",
                          option_spelling(refused->id));
    for (int id = 0; id < OPT_COUNT; id++) {
        const char *notice;

        if (!options->given[id] || !option_is(id, OPTION_SBATCH_IGNORES))
            continue;
        notice = pool_printf(pool, "#PBS %s has no effect under sbatch; qsub honours it",
                             option_spelling(id));
        if (words_add(notices, pool, notice) < 0)
            return errmsg_nomem(err);
    }
    return 0;
}

/* --nodespec takes a nodespec, or a list of resources as -l does. */
static const char *nodespec_as_list(struct pool *pool, const char *value)
{
    return value[text_identifier(value)] == '=' ? value : pool_printf(pool, "nodes=%s", value);
}

int sbatch_request_read(struct pool *pool, const char *script, const struct sbatch_options *own,
                        time_t now, struct options *options, struct words *notices,
                        struct errmsg *err)
{
    const char *nodespec = own->value[SBATCH_NODESPEC];
    struct written_options directives = {0}, command = {0};

    if (own->heterogeneous)
        return errmsg_set(err, STATUS_USAGE,
                          "--nodespec describes the whole job; drop the other components, and join "
                          "parts with '+'");
    if (!own->value[SBATCH_IGNORE_PBS] &&
        written_from_script(pool, script, DIRECTIVE_PREFIX, &directives, err) < 0)
        return errmsg_prefix(err, "line %u", directives.fault_line);
    if (nodespec && written_add(pool, &command, OPT_RESOURCES, nodespec_as_list(pool, nodespec),
                                (struct origin){ORIGIN_SBATCH, 0}, err) < 0)
        return -1;
    if (options_read(pool, &directives, &command, now, options, err) < 0)
        return options->fault_line ? errmsg_prefix(err, "line %u", options->fault_line) : -1;
    if (note_unused(pool, options, notices, err) < 0)
        return -1;
    return merge(&(struct merger){pool, own->value, &options->request, err}, options);
}
