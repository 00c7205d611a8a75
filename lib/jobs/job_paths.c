#include "lib/jobs/job_paths.h"

#include "lib/util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PATTERN_MAX_WIDTH = 10 };

/* Returns false for a letter whose value is not known yet, or not at all. */
static bool fill_in(const struct job *job, char letter, int width, struct builder *path)
{
    if (letter == '%')
        builder_add(path, "%", 1);
    else if (letter == 'A' || (letter == 'j' && job->id.form == JOBID_PLAIN))
        builder_printf(path, "%0*" PRIu32, width, job->id.number);
    else if (letter == 'j' && job->slurm_number)
        builder_printf(path, "%0*" PRIu32, width, job->slurm_number);
    else if (letter == 'a' && job->id.form == JOBID_ELEMENT)
        builder_printf(path, "%0*" PRIu32, width, job->id.index);
    else if (letter == 'u')
        builder_printf(path, "%s", job->user);
    else if (letter == 'x' && job->slurm_name)
        builder_printf(path, "%s", job->slurm_name);
    else
        return false;
    return true;
}

/* Takes one field such as %4j, or else one character, and returns what follows it. */
static const char *expand_next(const struct job *job, const char *pattern, struct builder *path)
{
    if (*pattern == '%') {
        size_t digits = strspn(pattern + 1, TEXT_DIGITS);
        unsigned long width = digits ? strtoul(pattern + 1, NULL, 10) : 0;
        const char *letter = pattern + 1 + digits;

        if (fill_in(job, *letter, (int)MIN(width, PATTERN_MAX_WIDTH), path))
            return letter + 1;
    }
    builder_add(path, pattern, 1);
    return pattern + 1;
}

/* To sbatch, one backslash turns off every % of a pattern. */
static void add_literal(const char *pattern, struct builder *path)
{
    for (const char *c = pattern; *c; c++) {
        if (*c == '\\')
            c++;
        if (!*c)
            return;
        builder_add(path, c, 1);
    }
}

static void expand_pattern(const struct job *job, const char *pattern, struct builder *path)
{
    if (strchr(pattern, '\\')) {
        add_literal(pattern, path);
        return;
    }
    while (*pattern) {
        /* Torque shows an array's path without the index that each element adds. */
        if (job->id.form == JOBID_ARRAY && strcmp(pattern, "-%a") == 0)
            return;
        pattern = expand_next(job, pattern, path);
    }
}

static const char *pattern_of(const struct job *job, enum job_stream stream)
{
    if (stream == JOB_ERRORS && job->error_pattern)
        return job->error_pattern;
    if (job->output_pattern)
        return job->output_pattern;
    return job->id.form == JOBID_PLAIN ? "slurm-%j.out" : "slurm-%A_%a.out";
}

void job_path(const struct job *job, enum job_stream stream, struct builder *path)
{
    const char *pattern = pattern_of(job, stream);

    if (job->interactive || job->from_database)
        return;
    builder_printf(path, "%s:", job->submit_host);
    if (*pattern != '/' && job->work_dir)
        builder_printf(path, "%s/", job->work_dir);
    expand_pattern(job, pattern, path);
}

bool job_joins_streams(const struct job *job)
{
    return !job->from_database &&
           text_equal(pattern_of(job, JOB_OUTPUT), pattern_of(job, JOB_ERRORS));
}
