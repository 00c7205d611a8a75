#include "commands/submit/scheduling.h"

#include "commands/common/command.h"
#include "commands/common/parents.h"
#include "lib/options/job_fields.h"

void scheduling_arguments(const struct options *options, const struct sbatch_options *own,
                          struct words *argv)
{
    struct job_fields fields = job_fields_of(options);

    job_fields_yield(&fields, own);
    if (fields.dependency)
        fields.dependency = parents_check(&options->depend);
    if (fields.dependency && !*fields.dependency)
        fields.dependency = NULL;
    if (job_fields_to_arguments(&fields, &command_pool, argv) < 0)
        command_need(NULL);
}
