/* States and endings that take a real cluster minutes, or a failure, to reach. */
#include "tests/unit/unit.h"

#include "lib/jobs/job_controller.h"
#include "lib/jobs/job_report.h"

#include <signal.h>

enum { NOW = 1000000 };

static const char *server(void)
{
    return "head";
}

/* The field of a job whose one part is info; "none" if it has no such field. */
static const char *field_of(slurm_job_info_t info, const char *name, const char *resource)
{
    struct job_reader reader = {.default_server = server, .now = NOW};
    slurm_job_info_t *records[] = {&info};
    struct slurm_job source = {.id.number = 7, .records = records, .record_count = 1};
    struct job job;
    struct report report;
    const char *value;

    assert_ok(job_from_controller(&reader, &source, &pool, &job, &err));
    assert_ok(job_report(&job, &report, &err));
    value = report_find(&report, name, resource);
    value = pool_strdup(&pool, value ? value : "none");
    job_reader_release(&reader);
    return value;
}

#define RAN .nodes = "c1", .num_cpus = 1
#define WAITS .job_state = JOB_PENDING, .priority = 1

static const struct {
    slurm_job_info_t info;
    const char *name, *resource, *value;
} fields[] = {
    {{RAN, .job_state = JOB_TIMEOUT, .exit_code = SIGTERM}, "exit_status", NULL, "-11"},
    {{RAN, .job_state = JOB_OOM}, "exit_status", NULL, "-10"},
    {{RAN, .job_state = JOB_NODE_FAIL}, "exit_status", NULL, "-4"},
    {{RAN, .job_state = JOB_FAILED}, "exit_status", NULL, "-1"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = 53}, "exit_status", NULL, "-1"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = 54}, "exit_status", NULL, "-2"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = 55}, "exit_status", NULL, "-9"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = 56}, "exit_status", NULL, "-10"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = SIGXCPU}, "exit_status", NULL, "-12"},
    {{RAN, .job_state = JOB_FAILED, .exit_code = 56 << 8}, "exit_status", NULL, "56"},
    {{RAN, .job_state = JOB_PREEMPTED}, "exit_status", NULL, "271"},
    {{RAN, .job_state = JOB_COMPLETE | JOB_COMPLETING}, "exit_status", NULL, "none"},
    {{RAN, .job_state = JOB_COMPLETE | JOB_COMPLETING}, "job_state", NULL, "E"},
    {{RAN, .job_state = JOB_RUNNING | JOB_CONFIGURING}, "job_state", NULL, "R"},
    {{RAN, .job_state = JOB_TIMEOUT}, "comment", NULL, "Job exceeded its walltime limit"},
    {{RAN, .job_state = JOB_RUNNING, .start_time = 1, .pre_sus_time = 60, .suspend_time = NOW - 5},
     "resources_used",
     "walltime",
     "00:01:05"},
    {{RAN, .job_state = JOB_SUSPENDED, .start_time = 1, .pre_sus_time = 60, .suspend_time = 61,
      .end_time = NOW},
     "resources_used",
     "walltime",
     "00:01:00"},
    {{WAITS, .state_reason = WAIT_QOS_MAX_CPU_PER_USER},
     "comment",
     NULL,
     "Not Running: It would exceed a limit of its quality of service (Slurm: "
     "QOSMaxCpuPerUserLimit)"},
    {{WAITS, .eligible_time = NOW + 120, .restart_cnt = 1}, "job_state", NULL, "Q"},
    {{WAITS,
      .dependency = "afterok:3_*(unfulfilled),after:4_2+5(unfulfilled)?singleton(unfulfilled)"},
     "depend",
     NULL,
     "afterokarray:3[].head,after:4[2].head,singleton"},
    {{WAITS, .batch_flag = 1, .name = "n", .std_out = "/%x.%4j.100%%.%N%"},
     "Output_Path",
     NULL,
     "head:/n.0007.100%.%N%"},
    {{WAITS, .batch_flag = 1, .std_out = "/a\\\\b%j"}, "Output_Path", NULL, "head:/a\\b%j"},
    {{WAITS, .partition = "p", .admin_comment = "nodespec={\"v\":1,"}, "queue", NULL, "p"},
    {{WAITS, .num_nodes = 2, .num_cpus = 5}, "Resource_List", "procs", "5"},
    {{WAITS, .num_cpus = 4, .pn_min_memory = 512 | MEM_PER_CPU}, "Resource_List", "mem", "2gb"},
};

START_TEST(fields_follow_slurm)
{
    ck_assert_str_eq(field_of(fields[_i].info, fields[_i].name, fields[_i].resource),
                     fields[_i].value);
}
END_TEST

START_TEST(a_heterogeneous_job_ends_with_its_last_component)
{
    slurm_job_info_t leader = {RAN, .job_id = 7, .het_job_id = 7, .job_state = JOB_COMPLETE};
    slurm_job_info_t other = {RAN, .job_id = 8, .het_job_id = 7, .het_job_offset = 1,
                              .job_state = JOB_RUNNING};
    struct job_table table = {.sorted = (slurm_job_info_t *[]){&leader, &other}, .count = 2};
    struct job_reader reader = {.default_server = server, .now = NOW};
    struct job job;
    struct slurm_job source;

    ck_assert(!job_table_find(&table, (struct jobid){.number = 8}, &source));
    ck_assert(!job_table_find(&table, (struct jobid){.number = 7, .form = JOBID_ARRAY}, &source));
    ck_assert(job_table_find(&table, (struct jobid){.number = 7}, &source));
    assert_ok(job_from_controller(&reader, &source, &pool, &job, &err));
    ck_assert_int_eq(job.state, 'E');
    job_reader_release(&reader);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, fields_follow_slurm, fields);
    tcase_add_test(tests, a_heterogeneous_job_ends_with_its_last_component);
}
