#include "commands/submit/sbatch_job.h"

#include "commands/common/command.h"
#include "commands/submit/exports.h"
#include "commands/submit/scheduling.h"
#include "lib/util/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const *arguments_of(const struct sbatch_job *job)
{
    return (const char *const *)job->argv + 1;
}

void sbatch_job_begin(int argc, char **argv, struct sbatch_job *job)
{
    static const enum sbatch_option need_no_script[] = {SBATCH_WRAP, SBATCH_HELP, SBATCH_USAGE,
                                                        SBATCH_VERSION};
    struct sbatch_options command = {0};
    const char *const *operand;

    *job = (struct sbatch_job){.argv = argv, .has_script = true, .script = ""};
    job->option_count = sbatch_options_from_words(arguments_of(job), (size_t)argc - 1, &command);
    job->operand_count = (size_t)argc - 1 - job->option_count;
    operand = arguments_of(job) + job->option_count;
    job->path = text_equal(operand[0], "--") ? operand[1] : operand[0];
    for (size_t i = 0; i < ARRAY_SIZE(need_no_script); i++)
        if (command.value[need_no_script[i]])
            job->has_script = false;
    for (char **entry = environ; *entry; entry++)
        command_add(&job->environment, *entry);
}

int sbatch_job_read_own(struct sbatch_job *job, struct errmsg *err)
{
    if (sbatch_options_from_script(&command_pool, job->script, &job->own, err) < 0)
        return -1;
    sbatch_options_from_environment(job->environment.item, job->environment.count, &job->own);
    sbatch_options_from_words(arguments_of(job), job->option_count, &job->own);
    return 0;
}

bool sbatch_job_script_is_file(const struct sbatch_job *job)
{
    struct stat status;

    return job->path && stat(job->path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Without #PBS -o or -e, the output goes where sbatch puts it. */
static void add_places(struct sbatch_job *job, const struct options *options, struct words *argv)
{
    const char *const *own = job->own.value;
    const char *folder = own[SBATCH_CHDIR];
    enum option_id names_output = options->join == JOIN_TO_ERROR ? OPT_ERROR : OPT_OUTPUT;
    struct places places;

    places_find(options, &places);
    if (folder) {
        places.base = *folder == '/' ? folder : command_printf("%s/%s", places.base, folder);
        places.work = places.base;
    } else if (places.start) {
        command_add(argv, command_printf("--chdir=%s", places.start));
    }
    if (!own[SBATCH_OUTPUT] && options->given[names_output])
        command_add(argv, command_printf("--output=%s",
                                         places_output(options, &places, &job->environment, 'o')));
    if (!own[SBATCH_ERROR] && options->join == JOIN_NONE && options->given[OPT_ERROR])
        command_add(argv, command_printf("--error=%s",
                                         places_output(options, &places, &job->environment, 'e')));
}

void sbatch_job_translate(struct sbatch_job *job, struct options *options, struct words *argv)
{
    /* -k has no effect under sbatch, so it must not move the output. */
    options->keep_output = options->keep_error = false;
    /* As sbatch names it. */
    if (!options->request.name && job->path)
        options->request.name = basename(job->path);
    if (!options->request.name)
        options->request.name = job->own.value[SBATCH_WRAP] ? "wrap" : "sbatch";
    exports_named(options, &job->environment);
    if (options->depend.count)
        command_add(argv, "--kill-on-invalid-dep=yes");
    scheduling_arguments(options, &job->own, argv);
    add_places(job, options, argv);
}
