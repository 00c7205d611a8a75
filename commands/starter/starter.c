/* starter.c: a job's first process. The SPANK plugin puts it in front of the task that Slurm would
 * run, and briefs it in a variable. It always runs as the job's user. */
#include "commands/common/command.h"
#include "commands/starter/finish.h"
#include "commands/starter/job.h"
#include "commands/starter/script.h"
#include "commands/starter/step.h"
#include "lib/formats/ending.h"
#include "lib/start/process.h"
#include "lib/util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void read_brief(struct brief *brief)
{
    const char *text = getenv(ENV_BRIEF), *node = getenv("SLURMD_NODENAME");
    struct errmsg err;

    if (!text && node)
        command_die(ENDING_NO_SCRIPT,
                    "the SPANK plugin is not loaded on %.80s; ask an admin to add "
                    "spank_nodespec.so to plugstack.conf there",
                    node);
    if (!text)
        command_die(STATUS_USAGE, "this program is for the SPANK plugin; submit jobs with qsub");
    if (brief_decode(&command_pool, text, brief, &err) < 0) {
        command_report(&err);
        process_end_with(ENDING_NOT_LAUNCHED);
    }
    unsetenv(ENV_BRIEF);
}

int main(int argc, char **argv)
{
    static char name[] = "nodespec";
    const char *const *command = (const char *const *)argv + 1;
    struct brief brief;

    program_invocation_short_name = name;
    /* The login shell calls this one, after the profile. */
    if (argc == 3 && !getenv(ENV_BRIEF) && text_equal(argv[1], SCRIPT_OPTION))
        script_run(argv[2]);
    read_brief(&brief);
    /* starter-root calls these two, once the job's processes are gone. */
    if (brief.task_ended && text_equal(argv[1], STARTER_EPILOGUES_OPTION))
        return finish_late_epilogues(&brief);
    if (brief.task_ended && argc == 4 && text_equal(argv[1], STARTER_FILES_OPTION))
        return finish_late_files(&brief, (int)text_number_or_zero(argv[2]),
                                 (int)text_number_or_zero(argv[3]));
    if (brief.program) {
        argv[0] = command_printf("%s", brief.program);
        command = (const char *const *)argv;
    }
    if (brief.is_first)
        process_end_with(job_run(&brief, command));
    if (brief.is_sister)
        return job_ready_sister(&brief);
    process_end_with(step_run_task(&brief, command));
}
