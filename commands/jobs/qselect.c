#include "commands/jobs/listing.h"
#include "commands/jobs/status.h"
#include "lib/request/list.h"
#include "lib/request/units.h"
#include "lib/util/text.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: qselect [-u USERS] [-s STATES] [-q QUEUE] [-N NAME] [-A ACCOUNT] [-h HOLDS]\n"
    "               [-l RESOURCE.OP.VALUE,...] [-a [.OP.]DATE] [-p [.OP.]PRIORITY] [-r y|n]\n"
    "\n"
    "Prints the ids of the jobs that meet every condition, an array's elements one by one.\n"
    "  STATES   any of Q, H, W, R, S, E and C\n"
    "  HOLDS    exactly these of u and s; n for none\n"
    "  OP       eq, ne, ge, gt, le or lt\n"
    "\n"
    "In the dialect pbspro an array is one job, and finished jobs, in state F, are left out:\n"
    "  -T, -J   arrays' elements too; only arrays\n"
    "  -x, -H   finished jobs too; only those\n";

/* Options that name an attribute, and the characters that their values may hold. */
static const struct {
    int option;
    const char *name, *characters;
} plain_options[] = {
    {'u', "User_List", NULL},
    {'N', "Job_Name", NULL},
    {'A', "Account_Name", NULL},
    {'h', "Hold_Types", "lnosu"},
};

/* Takes a leading ".gt." off *text. Without one, the relation is equality. */
static enum relation take_relation(char **text)
{
    static const char *const names[] = {".eq.", ".ne.", ".ge.", ".gt.", ".le.", ".lt."};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (strncasecmp(*text, names[i], strlen(names[i])) == 0) {
            *text += strlen(names[i]);
            return (enum relation)i;
        }
    }
    if (**text == '.')
        command_die(STATUS_USAGE, "'%.80s' starts with no relation; write it like .gt.10", *text);
    return IS_EQ;
}

static void add_resources(struct filter *filter, char *list)
{
    for (char *item; (item = list_next(&list, ","));) {
        char *end = item + strcspn(item, ".=");
        char *value = *end == '=' ? end + 1 : end;
        enum relation relation = take_relation(&value);

        if (!*end)
            command_die(STATUS_USAGE, "-l: '%.80s' is no condition; write it like mem.gt.1gb",
                        item);
        *end = '\0';
        status_filter(filter, "Resource_List", item, relation, value);
    }
}

static void add_date(struct filter *filter, char *text)
{
    enum relation relation = take_relation(&text);
    struct errmsg err;
    time_t when;

    if (date_parse(text, time(NULL), &when, &err) < 0)
        command_die(STATUS_USAGE, "-a: %s", err.text);
    status_filter(filter, "Execution_Time", NULL, relation,
                  command_printf("%lld", (long long)when));
}

static void add_priority(struct filter *filter, char *text)
{
    enum relation relation = take_relation(&text);

    if (!text_only(*text == '-' ? text + 1 : text, TEXT_DIGITS))
        command_die(STATUS_USAGE, "-p: '%.80s' is not a number", text);
    status_filter(filter, "Priority", NULL, relation, text);
}

static void add_rerunnable(struct filter *filter, const char *text)
{
    if (!text_equal(text, "y") && !text_equal(text, "n"))
        command_die(STATUS_USAGE, "-r: '%.80s' is neither y nor n", text);
    status_filter(filter, "Rerunable", NULL, IS_EQ, *text == 'y' ? "True" : "False");
}

static void check_letters(int option, const char *text, const char *letters)
{
    if (!text_only(text, letters))
        command_die(STATUS_USAGE, "-%c: '%.80s' is not made of the letters %s", option, text,
                    letters);
}

static void add_plain(struct filter *filter, int option, const char *text)
{
    for (size_t i = 0; i < ARRAY_SIZE(plain_options); i++) {
        const char *characters = plain_options[i].characters;

        if (plain_options[i].option != option)
            continue;
        if (characters)
            check_letters(option, text, characters);
        status_filter(filter, plain_options[i].name, NULL, IS_EQ, text);
        return;
    }
    status_usage(usage, NULL);
}

static void print_id(const struct job *job)
{
    puts(job->full_id);
}

static void follow_dialect(const bool *given, char *states, struct listing *listing)
{
    const struct dialect *dialect = status_dialect();

    status_check_options(given, dialect->qselect_options, dialect_pbspro.qselect_options);
    if (states) {
        check_letters('s', states, dialect->states);
        dialect_read_states(dialect, states);
        status_filter(&listing->filter, "job_state", NULL, IS_EQ, states);
    }
    if (!dialect->has_history)
        return;
    listing->elements = given['T'];
    listing->only_arrays = given['J'];
    listing->with_arrays = !given['J'];
    listing->finished = given['x'] || given['H'] ? FINISHED_HISTORY : FINISHED_IF_NAMED;
    if (given['H'])
        status_filter(&listing->filter, "job_state", NULL, IS_EQ, "C");
}

int main(int argc, char **argv)
{
    struct listing listing = {.elements = true, .show = print_id};
    bool given[UCHAR_MAX + 1] = {false};
    const char *queue = "";
    char *states = NULL;
    int option;

    status_begin(argc, argv, usage);
    while ((option = getopt(argc, argv, "a:A:h:HJl:N:p:q:r:s:Tu:x")) != -1) {
        given[option] = true;
        if (option == 'q')
            queue = optarg;
        else if (option == 's')
            states = optarg;
        else if (option == 'l')
            add_resources(&listing.filter, optarg);
        else if (option == 'a')
            add_date(&listing.filter, optarg);
        else if (option == 'p')
            add_priority(&listing.filter, optarg);
        else if (option == 'r')
            add_rerunnable(&listing.filter, optarg);
        else if (!strchr(dialect_pbspro.qselect_options, option))
            add_plain(&listing.filter, option, optarg);
    }
    if (optind < argc)
        status_usage(usage, "qselect takes only options");
    status_connect();
    follow_dialect(given, states, &listing);
    return command_end(listing_of_queue(&listing, queue));
}
