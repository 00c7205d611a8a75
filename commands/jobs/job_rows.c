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

enum { NAME_WIDTH = 16, HOSTS_WIDTH = 74 };

/* What becomes of a text that is too long for its column. */
enum overflow { KEEP_ALL, KEEP_START, KEEP_END };

struct row_style row_style;

static char *safe_copy(const struct job *job, const char *text)
{
    return text_make_safe(command_need(pool_strdup(job->pool, text)));
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static char *skip_characters(char *text, size_t count)
{
    while (count-- && *text) {
        while (continues_character(*++text))
            continue;
    }
    return text;
}

/* Scripts split rows at blanks, so a cell is never empty and holds none. */
static void print_cell(const struct job *job, const char *value, size_t width,
                       enum overflow overflow)
{
    char *text = safe_copy(job, *value ? value : "--");
    size_t length = 0;

    for (char *c = text; *c; c++) {
        length += !continues_character(*c);
        if (*c == ' ')
            *c = '_';
    }
    if (length > width && overflow == KEEP_START) {
        *skip_characters(text, width) = '\0';
    } else if (length > width && overflow == KEEP_END) {
        fputs("...", stdout);
        text = skip_characters(text, length - width + strlen("..."));
    }
    fputs(text, stdout);
    for (; length < width; length++)
        putchar(' ');
}

static void print_column(const struct job *job, const char *value, size_t width,
                         enum overflow overflow)
{
    print_cell(job, value, width, overflow);
    putchar(' ');
}

void job_row_brief(const struct job *job)
{
    static bool begun;
    char used[UNITS_TEXT_SIZE];

    if (!begun)
        puts("Job ID                    Name             User            Time Use S Queue\n"
             "------------------------- ---------------- --------------- -------- - -----");
    begun = true;
    print_column(job, job->full_id, 26, KEEP_ALL);
    print_column(job, job->name, NAME_WIDTH, row_style.long_names ? KEEP_ALL : KEEP_END);
    print_column(job, job->user, 15, KEEP_START);
    printf("%8s %c ", job->started ? duration_format(job->elapsed, used) : "0", job->state);
    print_cell(job, job->queue, 15, KEEP_START);
    putchar('\n');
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
    for (size_t length; *hosts; hosts += length, column += length) {
        length = 1 + strcspn(hosts + 1, "+");
        if (!row_style.one_line && column && column + length > HOSTS_WIDTH) {
            fputs("\n   ", stdout);
            column = 0;
        }
        fwrite(hosts, 1, length, stdout);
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

void job_row_wide(const struct job *job)
{
    static bool begun;
    bool running = job->started && job->state != 'C';
    char elapsed[UNITS_TEXT_SIZE];
    struct job_needs needs;
    struct errmsg err;

    if (job_needs(job, &needs, &err) < 0)
        command_fail(&err);
    if (!begun)
        printf("\n%s: \n%87s       Req'd       Elap\n"
               "Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   "
               "Memory      Time    S   Time\n"
               "----------------------- ----------- -------- ---------------- ------ ----- ------ "
               "--------- --------- - ---------\n",
               safe_copy(job, job->server), "Req'd");
    begun = true;
    print_column(job, job->full_id, 23, KEEP_ALL);
    print_column(job, job->user, 11, KEEP_START);
    print_column(job, job->queue, 8, KEEP_START);
    print_column(job, job->name, NAME_WIDTH, row_style.long_names ? KEEP_ALL : KEEP_START);
    print_count(6, 0);
    print_count(5, needs.nodes);
    print_count(6, needs.slots);
    printf("%9s %9s %c %9s", text_of(&needs, RES_MEM, text_of(&needs, RES_VMEM, NOTHING)),
           text_of(&needs, RES_WALLTIME, NOTHING), job->state,
           running ? duration_format(job->elapsed, elapsed) : NOTHING);
    if (row_style.hosts)
        print_hosts(job);
    if (row_style.comments)
        print_comment(job);
    putchar('\n');
}
