#include "commands/jobs/listing.h"
#include "commands/jobs/maui/maui.h"
#include "lib/jobs/nodes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] = "usage: showq [-r | -i | -b] [-u USER]\n"
                            "\n"
                            "Lists the active, idle and blocked jobs.\n"
                            "  -r        only the running jobs, in detail\n"
                            "  -i        only the idle jobs, in the order of their priority\n"
                            "  -b        only the blocked jobs, each with the reason\n"
                            "  -u USER   only that user's jobs\n";

struct row {
    int64_t rank; /* the lowest is shown first */
    size_t position;
    const char *text;
};

/* The jobs of one standing. */
static struct section {
    struct row *rows;
    size_t count, capacity;
    double proc_hours;
} sections[STANDING_ENDED];

static bool in_detail;
static enum standing chosen;

static const char *remaining_of(const struct job *job)
{
    uint64_t walltime = job_walltime(job);

    return walltime ? maui_duration((int64_t)walltime - (int64_t)job->elapsed) : "INFINITY";
}

/* Maui's measure of how long a job has waited, for its length. */
static double expansion_factor(const struct job *job)
{
    time_t until = job->started ? job->started_at : status_reader.now;
    uint64_t walltime = job_walltime(job);

    return walltime ? 1 + (double)(until - job->submitted_at) / (double)walltime : 1;
}

static const char *brief_row(const struct job *job)
{
    return command_printf("%-18s %8s %10s %5" PRIu64 " %11s  %19s", maui_id(job),
                          maui_text(job->user), maui_state(job), maui_procs(job),
                          job->started ? remaining_of(job) : maui_walltime(job),
                          maui_date(job->started ? job->started_at : job->submitted_at));
}

/* A job's efficiency would take a call to each of its nodes: qstat -f has its usage. */
static const char *active_row(const struct job *job)
{
    return command_printf("%18s  %c %3.3s %6s %8.1f %2.2s %9s %8s %8s %5" PRIu64 " %11s  %19s",
                          maui_id(job), job->state, maui_text(job->partition), "------",
                          expansion_factor(job), maui_text(job->qos), maui_text(job->user),
                          maui_text(job_group(job)), maui_text(job->first_host), maui_procs(job),
                          remaining_of(job), maui_date(job->started_at));
}

static const char *idle_row(const struct job *job)
{
    return command_printf("%18s %11" PRIu32 " %8.1f %2.2s %9s %8s %6" PRIu64 " %11s %9s  %19s",
                          maui_id(job), job->priority, expansion_factor(job), maui_text(job->qos),
                          maui_text(job->user), maui_text(job_group(job)), maui_procs(job),
                          maui_walltime(job), maui_text(job->queue), maui_date(job->submitted_at));
}

static const char *blocked_row(const struct job *job)
{
    return command_printf("%18s %8s  %s", maui_id(job), maui_text(job->user), maui_reason(job));
}

static const struct layout {
    const char *title, *times; /* of the brief listing */
    const char *heading;       /* of the detailed one */
    const char *(*row)(const struct job *job);
} layouts[] = {
    [STANDING_ACTIVE] = {"ACTIVE JOBS--------------------", "  REMAINING            STARTTIME",
                         "           JobName  S Par  Effic  XFactor  Q      User    Group    MHost "
                         "Procs   Remaining            StartTime",
                         active_row},
    [STANDING_IDLE] = {"IDLE JOBS----------------------", "    WCLIMIT            QUEUETIME",
                       "           JobName    Priority  XFactor  Q      User    Group  Procs     "
                       "WCLimit     Class      SystemQueueTime",
                       idle_row},
    [STANDING_BLOCKED] = {"BLOCKED JOBS----------------", "    WCLIMIT            QUEUETIME",
                          "           JobName     User  Reason", blocked_row},
};

/* Active jobs go by when they end, idle ones by priority, and blocked ones by their ids. */
static int64_t rank_of(const struct job *job, enum standing standing)
{
    uint64_t walltime = job_walltime(job);

    if (standing == STANDING_IDLE)
        return -(int64_t)job->priority;
    if (standing == STANDING_BLOCKED)
        return 0;
    return walltime ? (int64_t)walltime - (int64_t)job->elapsed : INT64_MAX;
}

static void collect(const struct job *job)
{
    enum standing standing = maui_standing(job);
    struct section *section = &sections[standing];

    if (standing == STANDING_ENDED || (in_detail && standing != chosen))
        return;
    if (section->count == section->capacity) {
        section->capacity = 2 * section->capacity + 64;
        section->rows =
            command_need(reallocarray(section->rows, section->capacity, sizeof *section->rows));
    }
    section->rows[section->count] =
        (struct row){rank_of(job, standing), section->count,
                     in_detail ? layouts[standing].row(job) : brief_row(job)};
    section->count++;
    section->proc_hours += (double)maui_procs(job) * (double)job_walltime(job) / 3600;
}

static int compare_rows(const void *a, const void *b)
{
    const struct row *left = a, *right = b;

    if (left->rank != right->rank)
        return left->rank < right->rank ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

static void print_rows(struct section *section)
{
    putchar('\n');
    if (section->count)
        qsort(section->rows, section->count, sizeof *section->rows, compare_rows);
    for (size_t i = 0; i < section->count; i++)
        puts(section->rows[i].text);
    putchar('\n');
}

/* Of the nodes that are up or still in use. All is 0 where PrivateData hides them. */
struct load {
    uint64_t procs, busy_procs, nodes, busy_nodes;
};

static struct load cluster_load(void)
{
    struct node_table table = {0};
    struct load load = {0};
    struct errmsg ignored;

    if (node_table_load(&table, &ignored) < 0)
        return load;
    for (size_t i = 0; i < table.count; i++) {
        uint16_t busy = compat_node_busy_cpus(table.item[i]);

        if (!busy && node_conditions(table.item[i]))
            continue;
        load.procs += table.item[i]->cpus_efctv;
        load.busy_procs += busy;
        load.nodes++;
        if (busy)
            load.busy_nodes++;
    }
    return load;
}

static void print_share(uint64_t busy, uint64_t all, const char *what)
{
    if (all)
        printf(" %5" PRIu64 " of %4" PRIu64 " %-17s (%.2f%%)", busy, all, what,
               100.0 * (double)busy / (double)all);
    putchar('\n');
}

static void print_section(enum standing standing)
{
    puts(layouts[standing].title);
    printf("JOBNAME            USERNAME      STATE  PROC %s\n", layouts[standing].times);
    print_rows(&sections[standing]);
}

static void print_brief(void)
{
    size_t active = sections[STANDING_ACTIVE].count, idle = sections[STANDING_IDLE].count;
    size_t blocked = sections[STANDING_BLOCKED].count;
    struct load load = cluster_load();

    print_section(STANDING_ACTIVE);
    printf("%6zu Active Job%c  ", active, active == 1 ? ' ' : 's');
    print_share(load.busy_procs, load.procs, "Processors Active");
    printf("%20s", "");
    print_share(load.busy_nodes, load.nodes, "Nodes Active");
    putchar('\n');
    print_section(STANDING_IDLE);
    printf("%zu Idle Job%s\n\n", idle, idle == 1 ? "" : "s");
    print_section(STANDING_BLOCKED);
    printf("Total Jobs: %zu   Active Jobs: %zu   Idle Jobs: %zu   Blocked Jobs: %zu\n",
           active + idle + blocked, active, idle, blocked);
}

static void print_detail(void)
{
    struct section *section = &sections[chosen];
    struct load load;

    puts(layouts[chosen].heading);
    print_rows(section);
    if (chosen == STANDING_BLOCKED) {
        printf("Jobs: %zu\n", section->count);
        return;
    }
    load = cluster_load();
    if (chosen == STANDING_ACTIVE) {
        printf("%3zu Jobs    ", section->count);
        print_share(load.busy_procs, load.procs, "Processors Active");
        return;
    }
    printf("Jobs: %zu  Total Backlog:  %.2f ProcHours", section->count, section->proc_hours);
    if (load.procs)
        printf("  (%.2f Hours)", section->proc_hours / (double)load.procs);
    putchar('\n');
}

static void choose(enum standing standing)
{
    if (in_detail && chosen != standing)
        status_usage(usage, "give only one of -r, -i and -b");
    in_detail = true;
    chosen = standing;
}

int main(int argc, char **argv)
{
    struct listing listing = {.elements = true, .show = collect};
    int option, status;

    command_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "ribu:")) != -1) {
        if (option == 'r')
            choose(STANDING_ACTIVE);
        else if (option == 'i')
            choose(STANDING_IDLE);
        else if (option == 'b')
            choose(STANDING_BLOCKED);
        else if (option == 'u')
            status_filter(&listing.filter, "User_List", NULL, IS_EQ, optarg);
        else
            status_usage(usage, NULL);
    }
    if (optind < argc)
        status_usage(usage, "it takes no job; for one, use checkjob");
    status_connect();
    status = listing_run(&listing, NULL, 0);
    if (in_detail)
        print_detail();
    else
        print_brief();
    return command_end(status);
}
