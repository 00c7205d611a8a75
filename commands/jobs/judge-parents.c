/* The program behind parents_check(): qsub links no libslurm, as that would slow every job down. */
#include "commands/jobs/status.h"
#include "lib/jobs/job_parents.h"

#include <stdint.h>

static const char usage[] =
    "usage: judge-parents < DEPENDENCY\n"
    "\n"
    "Looks up the jobs of a dependency for qsub. It is not for other use.\n";

/* A refusal goes to the standard output too, for the caller to report under its own name. */
int main(int argc, char **argv)
{
    struct builder given = {0};
    struct depend depend;
    const char *left = NULL;
    struct errmsg err;

    command_begin(argc, argv, usage);
    builder_read(&given, stdin, SIZE_MAX);
    status_connect();
    if (depend_parse(&command_pool, command_need(builder_finish(&given, &command_pool)), &depend,
                     &err) == 0)
        left = job_parents_judge(&status_reader, &command_pool, &depend, &err);
    fputs(left ? left : err.text, stdout);
    return command_end(left ? 0 : err.status);
}
