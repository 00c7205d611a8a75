#include "lib/options/sbatch_options.h"

#include "lib/options/split.h"
#include "lib/util/text.h"

#include <string.h>

static const struct {
    const char *name;
    char letter;
    const char *variable;
} table[SBATCH_OPTION_COUNT] = {
    [SBATCH_ACCOUNT] = {"account", 'A', "SBATCH_ACCOUNT"},
    [SBATCH_ARRAY] = {"array", 'a', "SBATCH_ARRAY_INX"},
    [SBATCH_BATCH] = {"batch", 0, NULL},
    [SBATCH_BEGIN] = {"begin", 'b', NULL},
    [SBATCH_CHDIR] = {"chdir", 'D', NULL},
    [SBATCH_CONSTRAINT] = {"constraint", 'C', "SBATCH_CONSTRAINT"},
    [SBATCH_CPUS_PER_TASK] = {"cpus-per-task", 'c', NULL},
    [SBATCH_DEPENDENCY] = {"dependency", 'd', NULL},
    [SBATCH_ERROR] = {"error", 'e', "SBATCH_ERROR"},
    [SBATCH_EXCLUDE] = {"exclude", 'x', NULL},
    [SBATCH_EXCLUSIVE] = {"exclusive", 0, "SBATCH_EXCLUSIVE"},
    [SBATCH_EXPORT] = {"export", 0, "SBATCH_EXPORT"},
    [SBATCH_GPUS] = {"gpus", 'G', "SBATCH_GPUS"},
    [SBATCH_GPUS_PER_NODE] = {"gpus-per-node", 0, "SBATCH_GPUS_PER_NODE"},
    [SBATCH_GPUS_PER_TASK] = {"gpus-per-task", 0, NULL},
    [SBATCH_GRES] = {"gres", 0, "SBATCH_GRES"},
    [SBATCH_HELP] = {"help", 'h', NULL},
    [SBATCH_IGNORE_PBS] = {"ignore-pbs", 0, "SBATCH_IGNORE_PBS"},
    [SBATCH_JOB_NAME] = {"job-name", 'J', "SBATCH_JOB_NAME"},
    [SBATCH_LICENSES] = {"licenses", 'L', NULL},
    [SBATCH_MAIL_TYPE] = {"mail-type", 0, NULL},
    [SBATCH_MAIL_USER] = {"mail-user", 0, NULL},
    [SBATCH_MEM] = {"mem", 0, "SBATCH_MEM_PER_NODE"},
    [SBATCH_MEM_PER_CPU] = {"mem-per-cpu", 0, "SBATCH_MEM_PER_CPU"},
    [SBATCH_MINCPUS] = {"mincpus", 0, NULL},
    [SBATCH_NICE] = {"nice", 0, NULL},
    [SBATCH_NODEFILE] = {"nodefile", 'F', NULL},
    [SBATCH_NODELIST] = {"nodelist", 'w', NULL},
    [SBATCH_NODES] = {"nodes", 'N', NULL},
    [SBATCH_NODESPEC] = {"nodespec", 0, NULL},
    [SBATCH_NO_REQUEUE] = {"no-requeue", 0, "SBATCH_NO_REQUEUE"},
    [SBATCH_NTASKS] = {"ntasks", 'n', NULL},
    [SBATCH_NTASKS_PER_NODE] = {"ntasks-per-node", 0, NULL},
    [SBATCH_OUTPUT] = {"output", 'o', "SBATCH_OUTPUT"},
    [SBATCH_OVERCOMMIT] = {"overcommit", 'O', NULL},
    [SBATCH_PARSABLE] = {"parsable", 0, NULL},
    [SBATCH_PARTITION] = {"partition", 'p', "SBATCH_PARTITION"},
    [SBATCH_QOS] = {"qos", 'q', "SBATCH_QOS"},
    [SBATCH_REQUEUE] = {"requeue", 0, "SBATCH_REQUEUE"},
    [SBATCH_RESERVATION] = {"reservation", 0, "SBATCH_RESERVATION"},
    [SBATCH_TEST_ONLY] = {"test-only", 0, NULL},
    [SBATCH_TIME] = {"time", 't', "SBATCH_TIMELIMIT"},
    [SBATCH_TMP] = {"tmp", 0, NULL},
    [SBATCH_USAGE] = {"usage", 0, NULL},
    [SBATCH_VERSION] = {"version", 'V', NULL},
    [SBATCH_WAIT] = {"wait", 'W', "SBATCH_WAIT"},
    [SBATCH_WORKERS] = {"workers", 0, NULL},
    [SBATCH_WRAP] = {"wrap", 0, NULL},
};

/* To find the script among the arguments: the options whose value, if any, is never the next word.
 */
#define SHORT_FLAGS "hHIOQsvVW"
static const char *const long_flags[] = {
    "consolidate-segments",
    "contiguous",
    "exclusive",
    "get-user-env",
    "help",
    "hold",
    "ignore-pbs",
    "nice",
    "no-kill",
    "no-requeue",
    "oom-kill-step",
    "overcommit",
    "oversubscribe",
    "parsable",
    "propagate",
    "quiet",
    "reboot",
    "requeue",
    "spread-job",
    "spread-segments",
    "stepmgr",
    "test-only",
    "usage",
    "use-min-nodes",
    "verbose",
    "version",
    "wait",
};

const char *sbatch_option_name(enum sbatch_option option)
{
    return table[option].name;
}

/* sbatch takes any unambiguous start of a name, and has refused the ambiguous ones. */
static int find_long(const char *name, size_t length)
{
    static const char alias[] = "tasks-per-node";
    int found = -1;

    if (length == strlen(alias) && strncmp(name, alias, length) == 0)
        return SBATCH_NTASKS_PER_NODE;
    for (int i = 0; i < SBATCH_OPTION_COUNT; i++)
        if (strncmp(table[i].name, name, length) == 0 && (found < 0 || !table[i].name[length]))
            found = i;
    return found;
}

/* name may be cut short. option is its row, or -1 if it has none. */
static bool is_long_flag(const char *name, size_t length, int option)
{
    for (size_t i = 0; i < ARRAY_SIZE(long_flags); i++) {
        if (option >= 0 && strcmp(long_flags[i], table[option].name) == 0)
            return true;
        if (option < 0 && strncmp(long_flags[i], name, length) == 0)
            return true;
    }
    return false;
}

/* Each returns how many words it used. next may be NULL. */
static size_t read_long(const char *name, const char *next, struct sbatch_options *options)
{
    size_t length = strcspn(name, "="), used = 1;
    int option = find_long(name, length);
    const char *value = "";

    if (name[length] == '=') {
        value = name + length + 1;
    } else if (next && !is_long_flag(name, length, option)) {
        value = next;
        used = 2;
    }
    if (option >= 0)
        options->value[option] = value;
    return used;
}

static void set_short(struct sbatch_options *options, char letter, const char *value)
{
    for (int i = 0; i < SBATCH_OPTION_COUNT; i++)
        if (table[i].letter == letter)
            options->value[i] = value;
}

static size_t read_short(const char *letters, const char *next, struct sbatch_options *options)
{
    for (; *letters && strchr(SHORT_FLAGS, *letters); letters++)
        set_short(options, *letters, "");
    /* The value of -k is optional, so it is never the next word. */
    if (!*letters || *letters == 'k')
        return 1;
    if (!letters[1] && next) {
        set_short(options, *letters, next);
        return 2;
    }
    set_short(options, *letters, letters + 1);
    return 1;
}

size_t sbatch_options_from_words(const char *const *words, size_t count,
                                 struct sbatch_options *options)
{
    size_t at = 0;

    while (at < count && strcmp(words[at], "--") != 0) {
        const char *word = words[at], *next = at + 1 < count ? words[at + 1] : NULL;

        if (strcmp(word, ":") == 0 || strcasecmp(word, "hetjob") == 0 ||
            strcasecmp(word, "packjob") == 0) {
            options->heterogeneous = true;
            at++;
        } else if (text_after(word, "--")) {
            at += read_long(word + 2, next, options);
        } else if (word[0] == '-' && word[1]) {
            at += read_short(word + 1, next, options);
        } else {
            break;
        }
    }
    return at;
}

int sbatch_options_from_script(struct pool *pool, const char *script,
                               struct sbatch_options *options, struct errmsg *err)
{
    static const char prefix[] = "#SBATCH";
    struct script_cursor cursor = {.at = script, .line = 1};
    struct words words = {0};

    while (script_next_directive(&cursor, prefix, false)) {
        const char *start = cursor.at - strlen(prefix);

        /* sbatch reads neither an indented line nor one in lower case. */
        if (!text_after(start, prefix) || (start > script && start[-1] != '\n'))
            cursor.at = strchrnul(cursor.at, '\n');
        else if (split_directive(pool, &cursor, prefix, &words, err) < 0)
            return errmsg_prefix(err, "line %u", cursor.line);
    }
    sbatch_options_from_words(words.item, words.count, options);
    return 0;
}

void sbatch_options_from_environment(const char *const *entries, size_t count,
                                     struct sbatch_options *options)
{
    for (size_t e = 0; e < count; e++) {
        if (!entries[e] || !text_after(entries[e], "SBATCH_"))
            continue;
        for (int i = 0; i < SBATCH_OPTION_COUNT; i++) {
            const char *value =
                table[i].variable ? text_find_variable(entries + e, 1, table[i].variable) : NULL;

            if (value)
                options->value[i] = value;
        }
    }
}
