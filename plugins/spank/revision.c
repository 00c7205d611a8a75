#include "plugins/spank/revision.h"

#include "plugins/spank/controller.h"

#include <stdio.h>

static void set_count(struct task *task, const char *name, const char *suffix, uint32_t count)
{
    char full[80];

    snprintf(full, sizeof full, "%s%s", name, suffix);
    if (count)
        task_set(task, full, "%u", count);
    else
        spank_unsetenv(task->spank, full);
}

static void tell_srun(struct task *task, const struct extent *extent, const char *suffix)
{
    struct geometry geometry = extent_geometry(extent);

    set_count(task, "SLURM_NTASKS", suffix, geometry.tasks);
    set_count(task, "SLURM_NPROCS", suffix, geometry.tasks);
    set_count(task, "SLURM_NTASKS_PER_NODE", suffix, geometry.tasks_per_node);
    set_count(task, "SLURM_CPUS_PER_TASK", suffix, geometry.cpus_per_task);
    /* Later releases repeat the CPUs of a task here, and srun fails if the two differ. */
    set_count(task, "SLURM_TRES_PER_TASK", suffix, 0);
}

static int take_record(struct task *task, const struct record *record)
{
    const char *text = record_for_node(record, &task->pool, task->err);
    char suffix[40];

    if (!text)
        return -1;
    task->record = *record;
    task_set(task, RECORD_VARIABLE, "%s", text);
    tell_srun(task, &record->extents[0], "");
    for (size_t i = 0; record->extent_count > 1 && i < record->extent_count; i++) {
        snprintf(suffix, sizeof suffix, "_HET_GROUP_%zu", i);
        tell_srun(task, &record->extents[i], suffix);
    }
    return 0;
}

int revision_apply(struct task *task)
{
    const slurm_job_info_t *job = controller_component(0);
    const char *text = job ? record_in_comment(job->admin_comment) : NULL;
    struct record current;
    struct errmsg ignored;

    if (!text || task->record.native || record_parse(&task->pool, text, &current, &ignored) < 0)
        return 0;
    if (current.replanned)
        return take_record(task, &current);
    /* A move that release 0.1 made has changed only the queue. */
    if (!task->record.first_queue)
        task->record.first_queue = task->record.queue;
    task->record.queue = current.queue;
    task->record.partition = current.partition;
    task->record.owns_queue = current.owns_queue;
    return 0;
}
