#include "commands/submit/lost_job.h"

#include "commands/common/child.h"
#include "commands/common/command.h"
#include "lib/formats/record.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a job's first component has the record. */
static void read_line(char *line, pid_t session, time_t since, struct lost_job *job)
{
    uint64_t its_session = text_number_or_zero(list_next(&line, "|"));
    uint64_t submitted = text_number_or_zero(list_next(&line, "|"));
    uint64_t number = text_number_or_zero(list_next(&line, "|"));
    const char *text = line ? record_in_comment(line) : NULL;
    struct record record;
    struct errmsg err;

    if (its_session != (uint64_t)session || submitted < (uint64_t)since || !text)
        return;
    if (record_parse(&command_pool, text, &record, &err) == 0)
        *job = (struct lost_job){(uint32_t)number, record.server};
}

bool lost_job_find(pid_t session, time_t since, struct lost_job *job)
{
    static const char *const fixed[] = {
        "--noheader", "--all", "--me", "--states=all",
        "--Format=AllocSID:0|,SubmitTime:0|,ArrayJobID:0|,admin_comment:0"};
    struct words argv = {0}, environment = child_environment();
    int output = child_file("", 0), status;
    FILE *stream = command_need(fdopen(output, "r"));
    char *line = NULL;
    size_t size = 0;

    command_add(&argv, SLURM_BINDIR "squeue");
    for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
        command_add(&argv, fixed[i]);
    command_add(&environment, "SLURM_TIME_FORMAT=%s");
    status = child_wait(child_spawn(&argv, &environment, STDIN_FILENO, output, output));
    *job = (struct lost_job){0};
    rewind(stream);
    while (getline(&line, &size, stream) > 0)
        read_line(line, session, since, job);
    free(line);
    fclose(stream);
    return status == 0;
}
