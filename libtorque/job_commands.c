#include "libtorque/job_commands.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "lib/options/table.h"
#include "lib/options/variables.h"
#include "lib/util/text.h"
#include "libtorque/include/pbs_error.h"
#include "libtorque/include/pbs_ifl.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    WORDS_FOR_ATTRIBUTE = 3,
    STATUS_NO_ATTRIBUTE = PBSE_NOATTR % 256,
    STATUS_NO_SCRIPT = PBSE_BADSCRIPT % 256,
};

static bool is_true(const char *value)
{
    return *value && strchr("tTyY1", *value);
}

/* Each of these turns an attribute's value into the option's, or gives NULL for no option. */

static const char *if_true(const char *value)
{
    return is_true(value) ? value : NULL;
}

static const char *if_not_empty(const char *value)
{
    return *value ? value : NULL;
}

static const char *yes_or_no(const char *value)
{
    return is_true(value) ? "y" : "n";
}

/* Torque's DRMAA library writes "y" where its user asks for one file. */
static const char *join_of(const char *value)
{
    return text_equal(value, "y") ? "oe" : value;
}

/* "u" is Torque's word for unspecified. */
static const char *checkpoint_of(const char *value)
{
    return text_equal(value, "u") ? NULL : value;
}

static const char *hold_of(const char *value)
{
    if (!*value || text_equal(value, NO_HOLD))
        return NULL;
    if (!text_equal(value, USER_HOLD))
        command_die(STATUS_BAD_VALUE, ATTR_h ": give u or n; pbs_holdjob() sets other holds");
    return value;
}

static const char *date_of(const char *value)
{
    time_t seconds = (time_t)text_number_or_zero(value);
    struct tm date;
    char text[32];

    if (!text_only(value, TEXT_DIGITS) || !localtime_r(&seconds, &date))
        command_die(STATUS_BAD_VALUE, ATTR_a ": '%.80s' is no time; give seconds since 1970",
                    value);
    strftime(text, sizeof text, "%Y%m%d%H%M.%S", &date);
    return command_printf("%s", text);
}

/* The attribute is decimal, unless it starts with 0. */
static const char *mask_of(const char *value)
{
    if (*value == '0' || !text_only(value, TEXT_DIGITS))
        return value;
    return command_printf("0%llo", (unsigned long long)text_number_or_zero(value));
}

/* An attribute that is not here is looked for among those of -W. */
static const struct attribute_option {
    const char *name;
    enum option_id option;
    const char *(*convert)(const char *value); /* NULL if the value stays as it is */
} attribute_options[] = {
    {ATTR_a, OPT_BEGIN, date_of},
    {ATTR_A, OPT_ACCOUNT, NULL},
    {ATTR_c, OPT_CHECKPOINT, checkpoint_of},
    {ATTR_e, OPT_ERROR, NULL},
    {ATTR_f, OPT_FAULT_TOLERANT, if_true},
    {ATTR_h, OPT_HOLD, hold_of},
    {ATTR_j, OPT_JOIN, join_of},
    {ATTR_k, OPT_KEEP, NULL},
    {ATTR_l, OPT_RESOURCES, NULL},
    {ATTR_m, OPT_MAIL_POINTS, if_not_empty},
    {ATTR_M, OPT_MAIL_USERS, if_not_empty},
    {ATTR_N, OPT_NAME, NULL},
    {ATTR_o, OPT_OUTPUT, NULL},
    {ATTR_p, OPT_PRIORITY, NULL},
    {ATTR_q, OPT_QUEUE, if_not_empty},
    {ATTR_r, OPT_RERUN, yes_or_no},
    {ATTR_S, OPT_SHELL, NULL},
    {ATTR_t, OPT_ARRAY, NULL},
    {ATTR_u, OPT_USER, NULL},
    {ATTR_v, OPT_VARIABLES, if_not_empty},
    {ATTR_args, OPT_ARGUMENTS, NULL},
    {ATTR_init_work_dir, OPT_START_FOLDER, NULL},
    {ATTR_node_exclusive, OPT_EXCLUSIVE, if_true},
    {ATTR_umask, OPT_UMASK, mask_of},
};

static struct attribute_option option_for(const char *name)
{
    struct errmsg err;
    int id;

    for (size_t i = 0; i < ARRAY_SIZE(attribute_options); i++) {
        if (text_equal(name, attribute_options[i].name))
            return attribute_options[i];
    }
    id = option_find_attribute(name, &err);
    if (id < 0)
        command_die(STATUS_NO_ATTRIBUTE,
                    "%.80s: a job cannot be given this attribute; leave it out", name);
    return (struct attribute_option){name, (enum option_id)id, NULL};
}

static void add_option(struct words *argv, enum option_id id, const char *value)
{
    const char *attribute = text_after(option_spelling(id), "-W ");

    if (attribute) {
        command_add(argv, "-W");
        command_add(argv, command_printf("%s=%s", attribute, value));
        return;
    }
    command_add(argv, option_spelling(id));
    if (option_takes_value(id))
        command_add(argv, value);
}

/* Torque keeps a job's folders among its variables. */
static void add_folders(struct words *argv, const char *list)
{
    struct words entries = {0};
    const char *work, *start;
    struct errmsg err;

    if (variables_parse(&command_pool, list, &entries, &err) < 0)
        command_die(STATUS_BAD_VALUE, ATTR_v ": %s", err.text);
    work = text_find_variable(entries.item, entries.count, "PBS_O_WORKDIR");
    start = text_find_variable(entries.item, entries.count, "PBS_O_INITDIR");
    if (work)
        add_option(argv, OPT_WORK_FOLDER, work);
    if (start)
        add_option(argv, OPT_START_FOLDER, start);
}

static void add_attribute(struct words *argv, const char *name, const char *resource,
                          const char *value)
{
    struct attribute_option row;

    /* These only describe the submission, and qsub notes its own. */
    if (text_equal(name, ATTR_submit_args) || text_equal(name, ATTR_submit_host))
        return;
    row = option_for(name);
    if (row.option == OPT_RESOURCES && *resource)
        value = command_printf("%s=%s", resource, value);
    if (row.convert)
        value = row.convert(value);
    if (!value)
        return;
    if (row.option == OPT_VARIABLES)
        add_folders(argv, value);
    add_option(argv, row.option, value);
}

static void add_attributes(struct words *argv, char **words)
{
    for (; words[0] && words[1] && words[2]; words += WORDS_FOR_ATTRIBUTE)
        add_attribute(argv, words[0], words[1], words[2]);
}

static struct words command_line(const char *command)
{
    struct words argv = {0};

    command_add(&argv, command_printf(NODESPEC_BINDIR "/%s", command));
    return argv;
}

static int run(const struct words *argv)
{
    /* Only the items are read. */
    const struct words environment = {.item = (const char **)environ};

    return child_wait(child_spawn(argv, &environment, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO));
}

/* A command would take other words for an option, or for all jobs. */
static int run_for_job(struct words *argv, const char *id)
{
    if (!strspn(id, TEXT_DIGITS))
        command_die(STATUS_UNKNOWN_JOB, "Unknown Job Id '%.80s'", id);
    command_add(argv, id);
    return run(argv);
}

int job_command_submit(char **words)
{
    struct words argv = command_line("qsub");
    const char *script = *words[0] == '/' ? words[0] : command_printf("./%s", words[0]);

    if (!*words[0] || access(script, R_OK) < 0)
        command_die(STATUS_NO_SCRIPT, "cannot read the script '%.200s'; check its path", words[0]);
    /* Under Torque it is qsub that reads #PBS lines, and not the server. */
    add_option(&argv, OPT_PREFIX, "");
    add_attributes(&argv, words + 1);
    command_add(&argv, script);
    return run(&argv);
}

int job_command_alter(char **words)
{
    struct words argv = command_line("qalter");

    add_attributes(&argv, words + 1);
    return run_for_job(&argv, words[0]);
}

int job_command_signal(char **words)
{
    struct words argv = command_line("qsig");

    command_add(&argv, "-s");
    command_add(&argv, words[1]);
    return run_for_job(&argv, words[0]);
}

int job_command_move(char **words)
{
    struct words argv = command_line("qmove");

    if (!words[1] || *words[1] == '-')
        command_die(STATUS_UNKNOWN_QUEUE, "give the name of a queue");
    command_add(&argv, words[1]);
    return run_for_job(&argv, words[0]);
}

int job_command_rerun(char **words)
{
    struct words argv = command_line("qrerun");

    return run_for_job(&argv, words[0]);
}
