#include "commands/jobs/control.h"
#include "lib/jobs/job_control.h"
#include "lib/util/text.h"

static const char usage[] = "usage: canceljob ID...\n"
                            "\n"
                            "Deletes jobs, as qdel does.\n";

int main(int argc, char **argv)
{
    const struct job_action action = job_action_delete();
    int status = 0;

    command_begin(argc, argv, usage);
    if (argc < 2 || *argv[1] == '-')
        status_usage(usage, "give the jobs");
    status_connect();
    for (int i = 1; i < argc; i++) {
        if (control_jobs(&action, &argv[i], 1) == 0)
            printf("job '%s' cancelled\n", text_make_safe(text_trim(argv[i])));
        else
            status = STATUS_FAILED;
    }
    return command_end(status);
}
