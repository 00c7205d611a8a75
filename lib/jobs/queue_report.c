#include "lib/jobs/queue_report.h"

#include "lib/formats/environment.h"
#include "lib/policy/listed.h"
#include "lib/request/units.h"
#include "lib/slurm/compat.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

_Static_assert(REPORT_MAX_FIELDS > STORE_MAX_ENTRIES + RES_COUNT + 16,
               "a report has room for every setting of a queue");

void tally_add(struct tally *tally, char state, uint64_t count)
{
    /* Torque counts a suspended job as running. */
    if (state == 'S')
        state = 'R';
    for (size_t i = 0; TALLY_STATES[i]; i++)
        if (TALLY_STATES[i] == state)
            tally->in_state[i] += count;
    tally->total += count;
}

int queue_bound_walltime(const struct queue *queue, const struct inventory *inventory,
                         struct pool *pool, struct resource *most)
{
    const struct partition *partition;
    char text[UNITS_TEXT_SIZE];
    struct errmsg ignored;

    if (queue->routing)
        return 0;
    partition = queue_partition(queue, inventory, &ignored);
    if (!partition || !partition->max_seconds)
        return 0;
    if (most->text && most->amount <= partition->max_seconds)
        return 0;
    most->amount = partition->max_seconds;
    most->text = pool_strdup(pool, duration_format(most->amount, text));
    return most->text ? 0 : -1;
}

static void add_counts(struct report *report, const struct tally *tally)
{
    static const char *const names[] = {"Transit", "Queued",  "Held",    "Waiting",
                                        "Running", "Exiting", "Complete"};
    struct builder counts = {0};

    report_printf(report, "total_jobs", NULL, "%" PRIu64, tally->total);
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        builder_printf(&counts, "%s:%" PRIu64 " ", names[i], tally->in_state[i]);
    report_built(report, "state_count", &counts);
}

/* qmgr's file can be edited by hand, and each half of a name becomes an element in XML. */
static bool can_name_element(const char *name)
{
    return text_identifier(name) > 0 && text_is_name(name);
}

static void add_entry(struct report *report, const struct store_entry *entry)
{
    char *resource = pool_strdup(report->pool, entry->name);
    const char *text = words_join(&entry->values, report->pool, ",");
    const char *name = strsep(&resource, ".");

    if (!name || !text) {
        report->failed = true;
        return;
    }
    if (!can_name_element(name) || (resource && !can_name_element(resource)))
        return;
    /* A dump can hold an old server's counts and version. Those of today are there already. */
    if (!report_find(report, name, resource))
        report_add(report, name, resource, text);
}

/* Lists an entry in its place if there is one, and otherwise last. */
static int list_text(struct section *listed, struct pool *pool, const char *name, const char *text,
                     struct errmsg *err)
{
    struct store holder = {.pool = pool};
    struct words values = {0};

    if (!text)
        return 0;
    if (words_add(&values, pool, text) < 0)
        return errmsg_nomem(err);
    return section_put(&holder, listed, name, values, err) ? 0 : -1;
}

/* XML nests the resources of one setting in one element, so those must come together. */
static void add_entries(struct report *report, const struct section *listed)
{
    for (const struct store_entry *first = listed->entries; first; first = first->next) {
        size_t length = strcspn(first->name, ".");

        if (first->name[length] != '.') {
            add_entry(report, first);
            continue;
        }
        if (report_find(report, pool_strndup(report->pool, first->name, length),
                        first->name + length + 1))
            continue;
        for (const struct store_entry *entry = first; entry; entry = entry->next)
            if (strncasecmp(entry->name, first->name, length + 1) == 0)
                add_entry(report, entry);
    }
}

int queue_report(const struct policy *policy, const struct inventory *inventory,
                 const struct queue_summary *summary, struct pool *pool, struct report *report,
                 struct errmsg *err)
{
    const struct queue *queue = &summary->queue;
    struct resource walltime = queue->max.item[RES_WALLTIME];
    const char *nodes = queue->defaults.item[RES_NODES].text; /* neednodes may have given it */
    struct section listed;

    if (queue_bound_walltime(queue, inventory, pool, &walltime) < 0)
        return errmsg_nomem(err);
    if (listed_settings(policy, queue->name, pool, &listed, err) < 0)
        return -1;
    if (list_text(&listed, pool, "resources_max.walltime", walltime.text, err) < 0 ||
        list_text(&listed, pool, "resources_default.nodes", nodes, err) < 0)
        return -1;
    /* Torque ends with these two, and shows them even where they were never set. */
    section_remove(&listed, "enabled");
    section_remove(&listed, "started");

    report_begin(report, pool, queue->name);
    report_add(report, "queue_type", NULL, queue->routing ? "Route" : "Execution");
    add_counts(report, &summary->tally);
    add_entries(report, &listed);
    report_flag(report, "enabled", queue->enabled);
    report_flag(report, "started", queue->started);
    return report_end(report, err);
}

int server_report(const struct policy *policy, const struct inventory *inventory,
                  const struct queue_summary *summary, struct pool *pool, struct report *report,
                  struct errmsg *err)
{
    uint32_t max_array_size = summary->queue.max_array_size;
    struct errmsg ignored;
    struct section listed;
    struct queue usual;

    if (listed_settings(policy, NULL, pool, &listed, err) < 0)
        return -1;
    report_begin(report, pool, summary->queue.name);
    report_add(report, "server_state", NULL, "Active");
    if (!section_find(&listed, "scheduling"))
        report_flag(report, "scheduling", !summary->queue.paused);
    add_counts(report, &summary->tally);
    if (policy_find_queue(policy, inventory, NULL, &usual, &ignored) == 0)
        report_add(report, "default_queue", NULL, usual.name);
    report_add(report, "pbs_version", NULL, TORQUE_VERSION);
    if (slurm_conf.min_job_age)
        report_printf(report, "keep_completed", NULL, "%" PRIu32, slurm_conf.min_job_age);
    if (max_array_size)
        report_printf(report, "max_job_array_size", NULL, "%" PRIu32, max_array_size);
    add_entries(report, &listed);
    return report_end(report, err);
}
