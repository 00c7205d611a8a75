#include "lib/start/descendants.h"

#include "lib/util/text.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct entry {
    pid_t pid, parent;
    bool is_zombie;
    uint64_t own_ticks, children_ticks;
};

/* The node's processes, in the order of their ids. */
struct table {
    struct entry *entries;
    size_t count, capacity;
};

/* proc(5) numbers the fields of /proc/PID/stat. */
enum { STATE = 3, PARENT = 4, USER_TIME = 14, SYSTEM_TIME, CHILDREN_USER_TIME, LAST_TIME };

static bool read_entry(pid_t pid, struct entry *entry)
{
    char path[64], line[1024] = "", *rest;
    FILE *stream;

    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    stream = fopen(path, "re");
    if (!stream)
        return false;
    line[fread(line, 1, sizeof line - 1, stream)] = '\0';
    fclose(stream);
    /* The name before it is in brackets, and may hold anything. */
    rest = strrchr(line, ')');
    if (!rest || !rest[1])
        return false;
    rest += 2;
    *entry = (struct entry){.pid = pid, .is_zombie = *rest == 'Z'};
    for (int field = STATE; field <= LAST_TIME && rest; field++) {
        uint64_t number = text_number_or_zero(strsep(&rest, " "));

        if (field == PARENT)
            entry->parent = (pid_t)number;
        else if (field >= CHILDREN_USER_TIME)
            entry->children_ticks += number;
        else if (field >= USER_TIME)
            entry->own_ticks += number;
    }
    return true;
}

static bool make_room(struct table *table)
{
    size_t capacity = 2 * table->capacity + 256;
    struct entry *entries;

    if (table->count < table->capacity)
        return true;
    entries = reallocarray(table->entries, capacity, sizeof *entries);
    if (!entries)
        return false;
    table->entries = entries;
    table->capacity = capacity;
    return true;
}

static int compare_ids(const void *a, const void *b)
{
    return ((const struct entry *)a)->pid - ((const struct entry *)b)->pid;
}

static struct table read_table(void)
{
    struct table table = {0};
    DIR *listing = opendir("/proc");

    if (!listing)
        return table;
    for (const struct dirent *name = readdir(listing); name; name = readdir(listing)) {
        pid_t pid = (pid_t)text_number_or_zero(name->d_name);

        if (pid && make_room(&table) && read_entry(pid, &table.entries[table.count]))
            table.count++;
    }
    closedir(listing);
    if (table.count)
        qsort(table.entries, table.count, sizeof *table.entries, compare_ids);
    return table;
}

static bool descends_from(const struct table *table, const struct entry *entry, pid_t ancestor)
{
    /* Ids can be used again while we read, so the parents could form a ring. */
    for (size_t steps = 0; entry && steps < table->count; steps++) {
        struct entry parent = {.pid = entry->parent};

        if (entry->parent == ancestor)
            return true;
        entry = bsearch(&parent, table->entries, table->count, sizeof parent, compare_ids);
    }
    return false;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

struct descendants descendants_measure(void)
{
    struct table table = read_table();
    struct descendants result = {0};
    double tick = 1.0 / (double)sysconf(_SC_CLK_TCK);
    pid_t self = getpid();
    struct rusage waited_for;

    getrusage(RUSAGE_CHILDREN, &waited_for);
    result.cpu_seconds = seconds_of(waited_for.ru_utime) + seconds_of(waited_for.ru_stime);
    for (size_t i = 0; i < table.count; i++) {
        const struct entry *entry = &table.entries[i];
        double own = (double)entry->own_ticks * tick;

        if (!descends_from(&table, entry, self))
            continue;
        result.cpu_seconds += own + (double)entry->children_ticks * tick;
        if (own > result.most_cpu_seconds)
            result.most_cpu_seconds = own;
    }
    free(table.entries);
    return result;
}

size_t descendants_signal(int signal, pid_t spared)
{
    struct table table = read_table();
    pid_t self = getpid();
    size_t alive = 0;

    for (size_t i = 0; i < table.count; i++) {
        const struct entry *entry = &table.entries[i];

        if (entry->pid == spared || !descends_from(&table, entry, self))
            continue;
        if (kill(entry->pid, signal) == 0 && !entry->is_zombie)
            alive++;
    }
    free(table.entries);
    return alive;
}

/* Waits for the children that have ended. Returns whether there are others. */
static bool has_children(void)
{
    pid_t ended;

    do
        ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

void descendants_kill(void)
{
    /* One may fork as we look, and one that hangs on a file system never dies. */
    enum { ROUNDS = 100, PAUSE_MICROSECONDS = 10000 };

    for (int round = 0; round < ROUNDS && has_children(); round++) {
        descendants_signal(SIGKILL, 0);
        usleep(PAUSE_MICROSECONDS);
    }
}
