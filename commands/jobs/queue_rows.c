#include "commands/jobs/queues.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static struct {
    bool begun;
    uint64_t running, waiting;
} table;

static uint64_t count_of(const struct tally *tally, const char *states)
{
    uint64_t count = 0;

    for (size_t i = 0; TALLY_STATES[i]; i++)
        count += strchr(states, TALLY_STATES[i]) ? tally->in_state[i] : 0;
    return count;
}

static void print_counts(const struct tally *tally, const char *states)
{
    for (; *states; states++)
        printf(" %5" PRIu64, count_of(tally, (char[]){*states, '\0'}));
}

static const char *maximum(const struct queue *queue, enum resource_id id, const char *otherwise)
{
    const char *text = queue_maximum(queue, id).text;

    return text ? text : otherwise;
}

void queue_row_limits(const struct queue_summary *summary)
{
    const struct queue *queue = &summary->queue;
    uint64_t running = count_of(&summary->tally, "RE"), waiting = count_of(&summary->tally, "TQHW");
    const char *limit = queue->max_running ? command_printf("%" PRIu32, queue->max_running) : "--";

    if (!table.begun)
        printf("\nserver: %s\n\n"
               "Queue            Memory CPU Time Walltime Node  Run Que Lm  State\n"
               "---------------- ------ -------- -------- ----  --- --- --  -----\n",
               status_server());
    table.begun = true;
    table.running += running;
    table.waiting += waiting;
    printf("%-16s %6s %8s %8s %5s %3" PRIu64 " %3" PRIu64 " %2s   %c %c\n", queue->name,
           maximum(queue, RES_MEM, "--  "), maximum(queue, RES_CPUT, "--   "),
           maximum(queue, RES_WALLTIME, "--   "), maximum(queue, RES_NODECT, "-- "), running,
           waiting, limit, queue->enabled ? 'E' : 'D', queue->started ? 'R' : 'S');
}

void queue_row_totals(void)
{
    if (table.begun)
        printf("%58s\n%52" PRIu64 " %5" PRIu64 "\n", "----- -----", table.running, table.waiting);
}

void queue_row_counts(const struct queue_summary *summary)
{
    const struct queue *queue = &summary->queue;

    if (!table.begun)
        puts("Queue              Max    Tot   Ena   Str   Que   Run   Hld   Wat   Trn   Ext T   "
             "Cpt\n"
             "----------------   ---   ----    --    --   ---   ---   ---   ---   ---   --- -   "
             "---");
    table.begun = true;
    printf("%-16s %5" PRIu32 " %6" PRIu64 " %5s %5s", queue->name, summary->queue.max_running,
           summary->tally.total, queue->enabled ? "yes" : "no", queue->started ? "yes" : "no");
    print_counts(&summary->tally, "QRHWTE");
    printf(" %c", queue->routing ? 'R' : 'E');
    print_counts(&summary->tally, "C");
    putchar('\n');
}

void server_row(const struct queue_summary *summary)
{
    printf("Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext   Com Status    \n"
           "----------------   ---   ---   ---   ---   ---   ---   ---   ---   --- ----------\n"
           "%-16s %5" PRIu32 " %5" PRIu64,
           summary->queue.name, summary->queue.max_running, summary->tally.total);
    print_counts(&summary->tally, "QRHWTEC");
    puts(" Active    ");
}
