#include "commands/starter/ask.h"

#include "commands/common/command.h"
#include "lib/start/process.h"
#include "lib/util/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { ANSWER_SECONDS = 60 };

static bool run(const struct brief *brief, const char *verb, const char *argument, int output)
{
    static const char program[] = STARTER_SLURM_PROGRAM;
    char job[32];
    const char *argv[] = {program, job, verb, argument, NULL};
    /* The other nodes' prologues have limits of their own. */
    struct process process = {.argv = argv,
                              .output = output,
                              .seconds = text_equal(verb, VERB_JOIN) ? 0 : ANSWER_SECONDS};
    struct errmsg err;

    snprintf(job, sizeof job, "%" PRId64, brief->slurm_id);
    return process_run(&process, &err) == 0;
}

bool ask(const struct brief *brief, const char *verb, const char *argument)
{
    return run(brief, verb, argument, 0);
}

time_t ask_end_time(const struct brief *brief)
{
    char text[32] = "";
    int ends[2];
    bool answered;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return 0;
    answered = run(brief, VERB_END_TIME, NULL, ends[1]);
    close(ends[1]);
    answered = answered && read(ends[0], text, sizeof text - 1) > 0;
    close(ends[0]);
    return answered ? (time_t)text_number_or_zero(text) : 0;
}
