#include "commands/nodespec/findings.h"

#include "commands/common/command.h"
#include "commands/nodespec/idioms.h"
#include "lib/options/options.h"
#include "lib/options/output.h"
#include "lib/options/script.h"
#include "lib/options/split.h"
#include "lib/request/pathmap.h"
#include "lib/request/shape.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>

struct checker {
    struct pool *pool;
    struct findings *findings;
    char *script;
    struct written_options directives;
    struct options options;
};

static void add(struct checker *checker, unsigned line, bool refused, const char *text)
{
    struct findings *findings = checker->findings;
    size_t at = findings->count;

    if (at == FINDINGS_MAX)
        return;
    for (findings->count++; at && findings->item[at - 1].line > line; at--)
        findings->item[at] = findings->item[at - 1];
    findings->item[at] =
        (struct finding){line, refused, command_need(pool_strdup(checker->pool, text))};
}

static char *line_start(char *script, unsigned line)
{
    while (script && --line)
        script = (script = strchr(script, '\n')) ? script + 1 : NULL;
    return script;
}

/* Makes a directive a comment, with its continuation lines, so that the next fault can show. */
static bool blank_out(char *script, unsigned line)
{
    char *at = line ? line_start(script, line) : NULL;
    bool changed = false;

    for (bool continued = true; at && *at && continued; at += *at == '\n') {
        size_t length = strcspn(at, "\n");

        continued = length && at[length - 1] == '\\';
        changed |= strspn(at, "#") < length;
        at = (char *)memset(at, '#', length) + length;
    }
    return changed;
}

/* Returns whether what is left of the directives could be read. */
static bool read_directives(struct checker *checker)
{
    struct errmsg err;
    unsigned line;

    do {
        checker->directives = (struct written_options){0};
        if (written_from_script(checker->pool, checker->script, DIRECTIVE_PREFIX,
                                &checker->directives, &err) < 0)
            line = checker->directives.fault_line;
        else if (options_read(checker->pool, &checker->directives, &(struct written_options){0},
                              time(NULL), &checker->options, &err) < 0)
            line = checker->options.fault_line;
        else
            return true;
        add(checker, line, true, err.text);
    } while (checker->findings->count < FINDINGS_MAX && blank_out(checker->script, line));
    return false;
}

/* Every variable is taken to have a value, as it may when the script is submitted. */
static void check_output(struct checker *checker, char stream)
{
    const struct written_option *option = checker->options.given[output_option(stream)];
    struct words variables = {0};
    const char *pattern;
    struct errmsg err;
    bool unknown;

    if (!option || checker->options.join == (stream == 'o' ? JOIN_TO_ERROR : JOIN_TO_OUTPUT))
        return;
    if (path_is_windows(option->value)) {
        add(checker, option->origin.line, false,
            "a Windows path needs the path map in nodespec.lua; ask an admin to cover it");
        return;
    }
    command_add(&variables, "HOME=/");
    for (const char *at = option->value; (at = strchr(at, '$'));) {
        at += strspn(at, "${");
        if (!text_after(at, "PBS_") || text_after(at, "PBS_O_"))
            command_add(&variables,
                        pool_printf(checker->pool, "%.*s=/", (int)text_identifier(at), at));
    }
    pattern = output_pattern(
        checker->pool, &checker->options,
        &(struct output_context){"job", "/", "/", variables.item, variables.count, NULL}, stream,
        option->value, &err);
    if (!pattern)
        add(checker, option->origin.line, true, err.text);
    else if (!output_literal(checker->pool, pattern, (size_t)(strrchr(pattern, '/') - pattern), 0,
                             &unknown))
        add(checker, option->origin.line, true, OUTPUT_UNKNOWN_FOLDER);
}

static void check_resources(struct checker *checker)
{
    static const struct {
        enum resource_id id;
        const char *text;
    } changed[] = {
        {RES_NCPUS, "ncpus now gives that many slots on one node, where Torque gave one; check "
                    "that the number is meant"},
        {RES_CPUT,
         "cput now limits each process, not the sum of them; add walltime to bound the job"},
        {RES_OTHER, "other= is recorded and has no effect; ask for a kind of node with feature="},
    };
    const struct resources *resources = &checker->options.request.resources;
    const struct resource *vmem = &resources->item[RES_VMEM];
    struct shape shape;
    struct errmsg err;

    if (shape_from_resources(checker->pool, resources, &shape, &err) < 0)
        add(checker, 0, true, err.text);
    for (size_t i = 0; i < ARRAY_SIZE(changed); i++)
        if (resources->item[changed[i].id].text)
            add(checker, resources->item[changed[i].id].origin.line, false, changed[i].text);
    if (vmem->text && !resources_have_memory(resources))
        add(checker, vmem->origin.line, false,
            "vmem now reserves that much real memory, as no mem is given; add mem= if the job "
            "needs less");
}

static void check_options(struct checker *checker)
{
    const struct options *options = &checker->options;
    const struct written_option *priority = options->given[OPT_PRIORITY];

    check_resources(checker);
    check_output(checker, 'o');
    check_output(checker, 'e');
    if (priority && strtol(priority->value, NULL, 10) > 0)
        add(checker, priority->origin.line, false,
            "a positive -p is recorded and has no effect; give your other jobs a negative one");
    if (options->given[OPT_ALL_VARIABLES] && options->variables.count)
        add(checker, options->given[OPT_VARIABLES]->origin.line, false,
            "-v now wins over -V for a variable that both give; check that its values are meant");
}

static void check_lines(struct checker *checker)
{
    struct script_cursor cursor = {.at = checker->script, .line = 1};

    while (script_next_directive(&cursor, DIRECTIVE_PREFIX, true)) {
        const char *end = strchrnul(cursor.at, '\n'),
                   *hash = memmem(cursor.at, (size_t)(end - cursor.at), " #", 2);
        unsigned line = cursor.line;
        struct words words = {0};
        struct errmsg err;

        if (hash && !cursor.past_header && memmem(hash, (size_t)(end - hash), " -", 2))
            add(checker, line, false,
                "Torque read options after a '#', which now starts a comment; remove the '#' to "
                "keep them");
        if (cursor.past_header && cursor.at[strspn(cursor.at, TEXT_BLANKS)] == '-' &&
            !strstr(checker->script, "<<"))
            add(checker, line, false,
                "this directive follows a command, so qsub skips it as Torque did, but plain "
                "sbatch reads it; move it up or remove it");
        if (split_directive(checker->pool, &cursor, DIRECTIVE_PREFIX, &words, &err) < 0)
            cursor.at = end;
    }
}

static void add_idiom(void *checker, unsigned line, const char *text)
{
    add(checker, line, false, text);
}

static bool is_job_script(const char *content, size_t length)
{
    static const char utf16[] = "#\0P\0B\0S";
    struct script_cursor cursor = {.at = text_skip_mark(content)};

    if (text_is_utf16(content))
        return memmem(content, length, utf16, sizeof utf16 - 1);
    return script_next_directive(&cursor, DIRECTIVE_PREFIX, true) ||
           (text_after(content, "#!") && strstr(content, "PBS"));
}

bool findings_of(struct pool *pool, char *content, size_t length, struct findings *findings)
{
    struct checker checker = {.pool = pool, .findings = findings, .script = content};
    struct errmsg err;

    findings->count = 0;
    if (!is_job_script(content, length))
        return false;
    if (script_clean(content, length, &err) < 0) {
        add(&checker, 0, true, err.text);
        return true;
    }
    if (read_directives(&checker))
        check_options(&checker);
    check_lines(&checker);
    idioms_find(checker.script, add_idiom, &checker);
    return true;
}
