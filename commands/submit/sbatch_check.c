/* sbatch_check.c: looks at a job for the SPANK plugin inside plain sbatch. It takes sbatch's
 * arguments, and answers as lib/formats/sbatch_check.h says. */
#include "lib/formats/sbatch_check.h"
#include "commands/common/command.h"
#include "commands/common/input.h"
#include "commands/submit/sbatch_job.h"
#include "lib/options/sbatch_request.h"
#include "lib/options/script.h"

#include <unistd.h>

/* sbatch reads the copy. It gets all, even what is too long to be a job of ours. */
static FILE *copy_of_input(void)
{
    FILE *copy = fdopen(SBATCH_CHECK_COPY, "w+");
    char block[BUFSIZ];

    if (!copy)
        return NULL;
    while (!feof(stdin) && !ferror(stdin) && !ferror(copy))
        fwrite(block, 1, fread(block, 1, sizeof block, stdin), copy);
    if (ferror(stdin) || fflush(copy) != 0 || ferror(copy))
        command_die(STATUS_FAILED, "cannot read the script from the standard input");
    rewind(copy);
    return copy;
}

static FILE *open_script(const struct sbatch_job *job)
{
    if (!job->has_script)
        return NULL;
    if (!job->path)
        return copy_of_input();
    return sbatch_job_script_is_file(job) ? fopen(job->path, "re") : NULL;
}

/* What cannot be read is for sbatch to judge, as it may be a native job. */
static bool is_ours(struct sbatch_job *job)
{
    FILE *stream = open_script(job);
    struct errmsg err;
    size_t length;
    char *text;

    if (!stream)
        return false;
    text = input_slurp(&command_pool, stream, &length, &err);
    fclose(stream);
    if (!text || script_clean(text, length, &err) < 0)
        return false;
    job->script = text;
    return sbatch_job_read_own(job, &err) == 0 && sbatch_job_is_ours(text, &job->own);
}

int main(int argc, char **argv)
{
    struct words notices = {0}, translated = {0};
    struct sbatch_job job;
    struct options options;
    struct errmsg err;

    sbatch_job_begin(argc, argv, &job);
    if (!is_ours(&job))
        return SBATCH_CHECK_NATIVE;
    if (sbatch_request_read(&command_pool, job.script, &job.own, time(NULL), &options, &notices,
                            &err) < 0)
        command_fail(&err);
    /* Only its checks count: the controller translates the job. */
    sbatch_job_translate(&job, &options, &translated);
    return SBATCH_CHECK_OURS;
}
