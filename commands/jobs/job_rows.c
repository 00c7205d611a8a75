#include "commands/jobs/job_rows.h"

#include "commands/jobs/status.h"
#include "lib/jobs/job_hosts.h"
#include "lib/jobs/job_needs.h"
#include "lib/jobs/job_reason.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define NOTHING " -- "

enum { NAME_WIDTH = 16, HOSTS_WIDTH = 74, WEEK = 7 * 86400 };

/* What becomes of a text that is too long for its column. */
enum overflow { KEEP_ALL, KEEP_START, KEEP_END };

static struct row_style row_style;

void job_rows_begin(struct row_style style)
{
    row_style = style;
}

static char *safe_copy(const struct job *job, const char *text)
{
    return text_make_safe(command_need(pool_strdup(job->pool, text)));
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Columns are counted in characters, of which UTF-8 gives some several bytes. */
static size_t count_characters(const char *text)
{
    size_t count = 0;

    for (; *text; text++) {
        if (!continues_character(*text))
            count++;
    }
    return count;
}

static char *skip_characters(char *text, size_t count)
{
    for (; count && *text; count--) {
        text++;
        while (continues_character(*text))
            text++;
    }
    return text;
}

/* Scripts split rows at blanks, so a cell is never empty and holds none. */
static void print_cell(const struct job *job, const char *value, size_t width,
                       enum overflow overflow)
{
    char *text = safe_copy(job, *value ? value : "--");
    size_t length = count_characters(text);

    for (char *blank = strchr(text, ' '); blank; blank = strchr(blank, ' '))
        *blank = '_';
    if (length > width && overflow == KEEP_START) {
        *skip_characters(text, width) = '\0';
    } else if (length > width && overflow == KEEP_END) {
        fputs("...", stdout);
        text = skip_characters(text, length - width + strlen("..."));
    }
    fputs_unlocked(text, stdout);
    for (; length < width; length++)
        putchar_unlocked(' ');
}

static void print_column(const struct job *job, const char *value, size_t width,
                         enum overflow overflow)
{
    print_cell(job, value, width, overflow);
    putchar_unlocked(' ');
}

void job_row_brief(const struct job *job)
{
    const struct dialect *dialect = row_style.dialect;
    const struct brief_table *table = row_style.wide ? &dialect->wide_brief : &dialect->brief;
    static bool begun;
    char used[UNITS_TEXT_SIZE] = "0";

    if (!begun)
        puts(table->heading);
    begun = true;
    if (job->started)
        duration_format(job->elapsed, used);
    print_column(job, job->full_id, table->id_width, KEEP_ALL);
    print_column(job, job->name, table->name_width, row_style.long_names ? KEEP_ALL : KEEP_END);
    print_column(job, job->user, table->user_width, KEEP_START);
    printf("%8s %c ", used, dialect_state(dialect, job));
    print_cell(job, job->queue, table->queue_width, KEEP_START);
    putchar_unlocked('\n');
}

static void print_count(int width, uint64_t count)
{
    if (count)
        printf("%*" PRIu64 " ", width, count);
    else
        printf("%*s ", width, NOTHING);
}

static const char *text_of(const struct job_needs *needs, enum resource_id id,
                           const char *otherwise)
{
    return needs->resources.item[id].text ? needs->resources.item[id].text : otherwise;
}

static void print_hosts(const struct job *job)
{
    struct errmsg err;
    const char *hosts = job_exec_host(job, &err);
    size_t column = 0;

    if (!hosts)
        command_fail(&err);
    fputs(row_style.one_line ? "   " : "\n   ", stdout);
    if (!*hosts)
        fputs(NOTHING, stdout);
    while (*hosts) {
        /* One host, with the '+' before it. */
        size_t length = 1 + strcspn(hosts + 1, "+");

        if (!row_style.one_line && column && column + length > HOSTS_WIDTH) {
            fputs("\n   ", stdout);
            column = 0;
        }
        fwrite(hosts, 1, length, stdout);
        hosts += length;
        column += length;
    }
}

static void print_comment(const struct job *job)
{
    struct builder words = {0};
    char *comment;

    job_reason(job, &words);
    comment = command_need(builder_finish(&words, job->pool));
    printf("%s   %s", row_style.one_line ? "" : "\n", *comment ? text_make_safe(comment) : NOTHING);
}

static void print_wide_heading(const struct job *job)
{
    printf("\n%s: \n%87s       Req'd       %s\n"
           "Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   "
           "Memory      Time    S   %s\n"
           "----------------------- ----------- -------- ---------------- ------ ----- ------ "
           "--------- --------- - ---------\n",
           safe_copy(job, job->server), "Req'd", row_style.expected_starts ? "Est" : "Elap",
           row_style.expected_starts ? "Start" : "Time");
}

/* The further off, the less exact: 13:05 today, Fri-13:05 this week, and then Dec-25. */
static const char *expected_start(const struct job *job, char text[UNITS_TEXT_SIZE])
{
    struct tm start, today;

    if (!job->expected_start || !localtime_r(&job->expected_start, &start) ||
        !localtime_r(&job->reader->now, &today))
        return NOTHING;
    if (job->expected_start - job->reader->now >= WEEK)
        strftime(text, UNITS_TEXT_SIZE, "%b-%d", &start);
    else if (start.tm_yday != today.tm_yday)
        strftime(text, UNITS_TEXT_SIZE, "%a-%H:%M", &start);
    else
        strftime(text, UNITS_TEXT_SIZE, "%H:%M", &start);
    return text;
}

static const char *last_column(const struct job *job, char text[UNITS_TEXT_SIZE])
{
    /* Torque blanks the time of a finished job. PBS Pro shows it, as its history is for that. */
    bool has_time = job->started && (job->state != 'C' || row_style.dialect->has_history);

    if (row_style.expected_starts)
        return expected_start(job, text);
    return has_time ? duration_format(job->elapsed, text) : NOTHING;
}

void job_row_wide(const struct job *job)
{
    enum overflow long_text = row_style.wide ? KEEP_ALL : KEEP_START;
    static bool begun;
    char last[UNITS_TEXT_SIZE];
    struct job_needs needs;
    struct errmsg err;

    if (job_needs(job, &needs, &err) < 0)
        command_fail(&err);
    if (!begun)
        print_wide_heading(job);
    begun = true;
    print_column(job, job->full_id, 23, KEEP_ALL);
    print_column(job, job->user, 11, long_text);
    print_column(job, job->queue, 8, long_text);
    print_column(job, job->name, NAME_WIDTH, row_style.long_names ? KEEP_ALL : long_text);
    print_count(6, 0);
    print_count(5, needs.nodes);
    print_count(6, needs.slots);
    printf("%9s %9s %c %9s", text_of(&needs, RES_MEM, text_of(&needs, RES_VMEM, NOTHING)),
           text_of(&needs, RES_WALLTIME, NOTHING), dialect_state(row_style.dialect, job),
           last_column(job, last));
    if (row_style.hosts)
        print_hosts(job);
    if (row_style.comments)
        print_comment(job);
    putchar('\n');
}
