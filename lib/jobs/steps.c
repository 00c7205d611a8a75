#include "lib/jobs/steps.h"

#include "lib/jobs/bounded.h"
#include "lib/request/units.h"
#include "lib/slurm/compat.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

bool steps_are_measured(void)
{
    const char *type = slurm_conf.job_acct_gather_type;

    return type && !strstr(type, "none");
}

/* libslurm fetches these figures too, but only into a struct that it keeps private. */
static bool run_sstat(const void *jobs, FILE *answer)
{
    if (dup2(fileno(answer), STDOUT_FILENO) < 0)
        return false;
    execlp(SLURM_BINDIR "sstat", "sstat", "--allsteps", "--noheader", "--parsable2", "--noconvert",
           "--format=JobID,TRESUsageInTot,TRESUsageInMax", (const char *)jobs, (char *)NULL);
    return false;
}

/* sstat writes a day as "1-", where Torque has "1:". */
static uint64_t read_milliseconds(char *text)
{
    char *dash = strchr(text, '-');
    struct errmsg ignored;
    uint64_t seconds;

    if (dash)
        *dash = ':';
    return duration_parse(text, &seconds, &ignored) < 0 ? 0 : seconds * 1000;
}

/* Raises the step's figures to those in a list such as "cpu=00:01:02,mem=4096,vmem=8192". */
static void read_figures(char *list, struct step_usage *step)
{
    while (list) {
        char *value = strsep(&list, ",");
        const char *name = strsep(&value, "=");
        uint64_t number = text_number_or_zero(value);

        if (value && text_equal(name, "cpu")) {
            number = read_milliseconds(value);
            step->cpu_milliseconds = MAX(step->cpu_milliseconds, number);
        } else if (text_equal(name, "mem")) {
            step->memory = MAX(step->memory, number);
        } else if (text_equal(name, "vmem")) {
            step->virtual_memory = MAX(step->virtual_memory, number);
        }
    }
}

static bool is_among(const char *number, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (numbers[i] == text_number_or_zero(number))
            return true;
    }
    return false;
}

int steps_parse(struct pool *pool, char *text, const uint32_t *numbers, size_t count,
                struct steps *steps, struct errmsg *err)
{
    time_t now = time(NULL);
    size_t lines = 1;

    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            lines++;
    }
    *steps = (struct steps){.item = pool_array(pool, lines, sizeof *steps->item)};
    if (!steps->item)
        return errmsg_nomem(err);
    while (text) {
        char *line = strsep(&text, "\n");
        char *name = strsep(&line, "|");
        const char *number = strsep(&name, ".");
        struct step_usage step = {.from = now, .to = now + 1};

        /* An array's last element has the array's number, under which Slurm lists them all. */
        if (!line || !is_among(number, numbers, count))
            continue;
        /* These two have run beside every other step. */
        if (text_equal(name, "batch") || text_equal(name, "extern"))
            step.from = 0;
        /* The sum is of what the tasks hold now, which can be less than the peak of just one. */
        while (line)
            read_figures(strsep(&line, "|"), &step);
        steps->item[steps->count++] = step;
    }
    return 0;
}

int steps_from_nodes(struct pool *pool, const uint32_t *numbers, size_t count, int seconds,
                     struct steps *steps, struct errmsg *err)
{
    struct bounded_answer answer;
    struct builder list = {0};
    const char *jobs;

    for (size_t i = 0; i < count; i++)
        builder_printf(&list, "%s%" PRIu32, i ? "," : "--jobs=", numbers[i]);
    jobs = builder_finish(&list, pool);
    if (!jobs)
        return errmsg_nomem(err);
    if (bounded_ask(pool, run_sstat, jobs, seconds, &answer, err) < 0)
        return -1;
    return steps_parse(pool, answer.bytes, numbers, count, steps, err);
}

/* Slurm keeps whole seconds. Of the events in one second, ends are taken first, so that steps which
 * follow each other are not added up. For the same reason each step that begins and ends within the
 * second is counted alone. */
enum event_kind { STEP_ENDS, STEP_FLASHES, STEP_BEGINS };

struct event {
    time_t when;
    enum event_kind kind;
    const struct step_usage *step;
};

static int compare_events(const void *a, const void *b)
{
    const struct event *left = a, *right = b;

    if (left->when != right->when)
        return left->when < right->when ? -1 : 1;
    return (int)left->kind - (int)right->kind;
}

int steps_sum(struct pool *pool, struct steps steps, struct step_usage *sum, struct errmsg *err)
{
    struct event *events = pool_array(pool, 2 * steps.count, sizeof *events);
    uint64_t memory = 0, virtual_memory = 0;
    size_t count = 0;

    if (!events)
        return errmsg_nomem(err);
    *sum = (struct step_usage){0};
    for (const struct step_usage *step = steps.item; step < steps.item + steps.count; step++) {
        sum->cpu_milliseconds += step->cpu_milliseconds;
        if (step->to > step->from) {
            events[count++] = (struct event){step->from, STEP_BEGINS, step};
            events[count++] = (struct event){step->to, STEP_ENDS, step};
        } else {
            events[count++] = (struct event){step->from, STEP_FLASHES, step};
        }
    }
    qsort(events, count, sizeof *events, compare_events);
    for (const struct event *event = events; event < events + count; event++) {
        if (event->kind != STEP_ENDS) {
            memory += event->step->memory;
            virtual_memory += event->step->virtual_memory;
        }
        sum->memory = MAX(sum->memory, memory);
        sum->virtual_memory = MAX(sum->virtual_memory, virtual_memory);
        if (event->kind != STEP_BEGINS) {
            memory -= event->step->memory;
            virtual_memory -= event->step->virtual_memory;
        }
    }
    return 0;
}
