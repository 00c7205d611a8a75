#include "commands/jobs/maui/maui.h"
#include "lib/jobs/job_census.h"
#include "lib/jobs/job_hosts.h"
#include "lib/jobs/job_limit.h"
#include "lib/jobs/job_needs.h"
#include "lib/slurm/cluster.h"

#include <inttypes.h>
#include <unistd.h>

static const char usage[] =
    "usage: checkjob [-v] ID...\n"
    "\n"
    "Shows a job and why it waits: for each part the nodes that match, the limit that holds it,\n"
    "and when it should start.\n"
    "  -v   accepted; all is shown without it\n";

enum { MAX_SHOWN_PARTS = 200 };

/* PrivateData can keep these from a user, who then sees the rest. */
static struct cluster {
    bool asked;
    const struct inventory *inventory; /* NULL on failure */
    struct node_table nodes;
    struct errmsg failure;
} cluster;

static void load_cluster(void)
{
    if (cluster.asked)
        return;
    cluster.asked = true;
    if (node_table_load(&cluster.nodes, &cluster.failure) == 0)
        cluster.inventory = cluster_inventory(&cluster.failure);
}

static void show_resources(const struct job *job)
{
    struct job_needs needs;
    struct errmsg err;

    if (job_needs(job, &needs, &err) < 0)
        command_fail(&err);
    fputs("Resources:", stdout);
    for (enum resource_id id = 0; id < RES_COUNT; id++)
        if (needs.resources.item[id].text && !resource_is(id, RESOURCE_SITE))
            printf(" %s=%s", resource_name(id), maui_text(needs.resources.item[id].text));
    putchar('\n');
}

static void show_head(const struct job *job)
{
    time_t waited_until = job->started ? job->started_at : status_reader.now;

    printf("\nchecking job %s\n\n", maui_id(job));
    printf("AName: %s\n", maui_text(job->name));
    printf("State: %s\n", maui_state(job));
    printf("Creds:  user:%s  group:%s", maui_text(job->user), maui_text(job_group(job)));
    if (job->account)
        printf("  account:%s", maui_text(job->account));
    printf("  class:%s  qos:%s\n", maui_text(job->queue),
           job->qos ? maui_text(job->qos) : "DEFAULT");
    printf("WallTime: %s of %s\n", maui_duration((int64_t)job->elapsed), maui_walltime(job));
    printf("SubmitTime: %s\n", maui_date(job->submitted_at));
    if (job->started || job->state != 'C')
        printf("  (Time Queued  Total: %s)\n", maui_duration(waited_until - job->submitted_at));
    if (job->started)
        printf("StartTime: %s\n", maui_date(job->started_at));
    printf("\nTotal Tasks: %" PRIu64 "\n", maui_procs(job));
    show_resources(job);
}

static void show_hosts(const struct job *job)
{
    struct job_hosts hosts;
    struct errmsg err;

    if (job_hosts(job, &hosts, &err) < 0)
        command_fail(&err);
    if (hosts.count)
        puts("\nAllocated Nodes:");
    for (size_t i = 0; i < hosts.count; i++)
        printf("[%s:%" PRIu32 "]%s", hosts.item[i].name, hosts.item[i].slots,
               i % 4 == 3 || i + 1 == hosts.count ? "\n" : "");
}

static void show_part(size_t index, const struct part_census *census, const struct words *choice)
{
    const struct part *part = &census->part;
    uint32_t matching = census->free + census->busy + census->down + census->reserved;

    printf("\nReq[%zu]  TaskCount: %" PRIu64, index, (uint64_t)part->count * part->cpus);
    if (!census->may_share)
        printf("  NodeCount: %" PRIu32 "  TasksPerNode: %" PRIu32, part->count, part->cpus);
    if (part->gpus)
        printf("  GPUs: %" PRIu32, part->gpus);
    fputs("  Features: ", stdout);
    for (size_t i = 0; i < part->words.count; i++)
        printf("[%s]", maui_text(part->words.item[i]));
    if (choice->count)
        printf("[%s]", maui_text(command_need(words_join(choice, &command_pool, "|"))));
    puts(part->words.count || choice->count ? "" : "[NONE]");
    printf("  Matching nodes: %" PRIu32 " (%" PRIu32 " free, %" PRIu32 " busy, %" PRIu32
           " down, %" PRIu32 " reserved)",
           matching, census->free, census->busy, census->down, census->reserved);
    if (!census->may_share && census->free < part->count)
        printf("; needs %" PRIu32 " more free", part->count - census->free);
    putchar('\n');
}

static const char *queue_properties(const struct job *job)
{
    struct errmsg ignored;
    const struct policy *policy = status_policy(&ignored);
    const struct queue *defined = policy ? policy_queue(policy, job->queue) : NULL;
    struct queue queue = defined ? *defined : queue_open(job->queue);

    return policy ? queue_rules(&queue, policy_server_settings(policy)).properties : NULL;
}

static void show_parts(const struct job *job)
{
    struct errmsg err = cluster.failure;
    struct job_census census;

    if (!cluster.inventory || job_census(job, cluster.inventory, queue_properties(job),
                                         &cluster.nodes, &census, &err) < 0) {
        printf("\nIts nodes cannot be counted: %s\n", err.text);
        return;
    }
    for (size_t i = 0; i < census.count && i < MAX_SHOWN_PARTS; i++)
        show_part(i, &census.parts[i], &census.choice);
    if (census.count > MAX_SHOWN_PARTS)
        printf("\n... and %zu more parts\n", census.count - MAX_SHOWN_PARTS);
}

static void show_limit(const struct job *job)
{
    const char *reason = job_limit_reason(job);
    struct builder setting = {0};

    if (!reason)
        return;
    if (cluster.inventory)
        job_limit_describe(job, reason, cluster.inventory, &setting);
    printf("Limit: %s", maui_text(reason));
    if (setting.length)
        printf(" (%s)", maui_text(builder_finish(&setting, &command_pool)));
    putchar('\n');
}

static void show_wait(const struct job *job)
{
    load_cluster();
    show_parts(job);
    printf("\nReason: %s\n", maui_reason(job));
    show_limit(job);
    if (job->expected_start)
        printf("Expected start: in %s, on %s\n",
               maui_duration(job->expected_start - status_reader.now),
               maui_date(job->expected_start));
    else if (maui_standing(job) == STANDING_IDLE)
        puts("Expected start: the scheduler has not planned it yet");
    else
        puts("Expected start: none while it is blocked");
}

static void show(const struct job *job)
{
    int status;

    show_head(job);
    if (job_is_waiting(job))
        show_wait(job);
    else if (job->started)
        show_hosts(job);
    if (job_exit_status(job, &status))
        printf("\nCompletion Code: %d  Time: %s\n", status, maui_date(job->ended_at));
    if (job->state == 'C' && *maui_reason(job))
        printf("Reason: %s\n", maui_reason(job));
    putchar('\n');
}

int main(int argc, char **argv)
{
    int option;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "v")) != -1) {
        if (option == '?')
            status_usage(usage, NULL);
    }
    if (optind == argc)
        status_usage(usage, "no job is named");
    status_connect();
    return command_end(maui_show_jobs(argv + optind, (size_t)(argc - optind), show));
}
