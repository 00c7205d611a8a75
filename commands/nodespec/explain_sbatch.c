#include "commands/nodespec/explain.h"

#include "commands/common/command.h"
#include "lib/options/job_fields.h"
#include "lib/request/licences.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <sys/param.h>

static void add_word(struct builder *line, const char *start, const char *text)
{
    builder_printf(line, " %s", start);
    if (text_only(text, TEXT_LETTERS TEXT_DIGITS "_-.,:/@%+="))
        builder_printf(line, "%s", text);
    else
        builder_quote(line, text);
}

static void add_text(struct builder *line, const char *option, const char *text)
{
    if (text && *text)
        add_word(line, command_printf("--%s=", option), text);
}

static void add_count(struct builder *line, const char *option, uint64_t count)
{
    if (count)
        builder_printf(line, " --%s=%" PRIu64, option, count);
}

static void add_component(struct builder *line, const struct component *component)
{
    const struct extent *extent = &component->extent;

    add_count(line, "nodes", component->geometry.nodes);
    add_count(line, "ntasks", component->geometry.tasks);
    add_count(line, "ntasks-per-node", component->geometry.tasks_per_node);
    add_count(line, "cpus-per-task", component->geometry.cpus_per_task);
    add_count(line, component->memory.per_cpu ? "mem-per-cpu" : "mem", component->memory.mb);
    add_count(line, extent->floating ? "gpus-per-task" : "gpus-per-node", extent->gpus);
    add_text(line, "constraint", component->features);
    add_text(line, "batch", component->batch_features);
    add_text(line, "nodelist", component->hosts);
    if (component->avoided && component->excluded)
        add_text(line, "exclude", command_printf("%s,%s", component->avoided, component->excluded));
    else
        add_text(line, "exclude", component->avoided ? component->avoided : component->excluded);
}

/* These do not carry from one component to the next, or not in every release. */
static void add_shared(struct builder *line, const struct resolution *job)
{
    const struct resource *item = job->request.resources.item;

    add_text(line, "partition", job->record.partition);
    add_text(line, "account", job->account);
    add_text(line, "qos", job->qos);
    add_text(line, "reservation", item[RES_ADVRES].text);
    add_count(line, "time", howmany(item[RES_WALLTIME].amount, 60));
    if (job->plan.sharing != SHARE_ANY)
        builder_printf(line, " --exclusive%s", job->plan.sharing == SHARE_USER ? "=user" : "");
}

static void add_whole_job(struct builder *line, const struct input *input,
                          const struct resolution *job)
{
    struct job_fields fields = job_fields_of(&input->options);
    struct words options = {0};
    const char *licences;
    struct errmsg err;
    uint32_t gpus;

    if (licences_of(&command_pool, &job->request.resources, &licences, &gpus, &err) < 0)
        command_fail(&err);
    fields.name = job->request.name;
    fields.account = NULL; /* each component names it */
    fields.hold |= job->decision.stopped;
    if (job_fields_to_arguments(&fields, &command_pool, &options) < 0)
        command_need(NULL);
    for (size_t i = 0; i < options.count; i++)
        add_word(line, "", options.item[i]);
    add_text(line, "licenses", licences);
}

const char *explain_command(const struct input *input, const struct resolution *job)
{
    const struct component *components = job->plan.components;
    bool interactive = job->request.submitted_by == BY_INTERACTIVE;
    struct builder line = {0};

    builder_printf(&line, "%s", interactive ? "salloc" : "sbatch --ignore-pbs");
    add_whole_job(&line, input, job);
    for (size_t i = 0; i < job->plan.count; i++) {
        if (i)
            builder_printf(&line, " :");
        add_shared(&line, job);
        add_component(&line, &components[i]);
        /* sbatch would carry the last one forward. */
        if (i && components[i - 1].excluded && !components[i].excluded && !components[i].avoided)
            builder_printf(&line, " --exclude=");
    }
    if (input->path && !interactive)
        add_word(&line, *input->path == '-' ? "./" : "", input->path);
    return command_need(builder_finish(&line, &command_pool));
}
