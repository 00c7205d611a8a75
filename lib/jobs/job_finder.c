#include "lib/jobs/job_finder.h"

/* About where one call for all jobs gets cheaper than a call for each, on a busy cluster. */
enum { MANY_JOBS = 50 };

int job_finder_load(struct finder *finder, struct job_scope scope, struct errmsg *err)
{
    if (finder->has_all)
        return 0;
    scope.hosts = finder->hosts;
    if (job_table_load(&finder->table, scope, err) < 0)
        return -1;
    finder->has_all = scope.kind == SCOPE_ALL;
    return 0;
}

int job_finder_load_for(struct finder *finder, uint32_t number, struct errmsg *err)
{
    struct job_scope scope = {.kind = SCOPE_JOB, .number = number};

    if (finder->expected >= MANY_JOBS)
        scope.kind = SCOPE_ALL;
    return job_finder_load(finder, scope, err);
}
