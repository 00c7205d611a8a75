/* Counts of an array's elements, over rounds between which Slurm forgets some. */
#include "tests/unit/unit.h"

#include "lib/jobs/job_watch.h"

enum { ARRAY = 12, NOW = 1000, MAX_ELEMENTS = 8 };

/* An element is a letter: p pends, r runs, and o succeeded and f failed at the time 500; O
 * succeeded at 990. */
static const struct {
    const char *depend, *elements, *met;
    int state;
    const char *kept;
} rounds[] = {
    {"afterokarray:12[][2]", "orp", NULL, WATCH_OPEN, "999 1"},
    {"afterokarray:12[][2]", "Orp", NULL, WATCH_OPEN, NULL},
    {"afterokarray:12[][2]", "orp", "600 1", WATCH_OPEN, NULL},
    {"afterokarray:12[][2]", "Op", "600 1", WATCH_MET, NULL},
    {"afterokarray:12[][2]", "ofp", "600 0", WATCH_LOST, NULL},
    {"afterokarray:12[][2]", "", "600 1", WATCH_LOST, NULL},
    {"afternotokarray:12[][1],afterstartarray:12[][3]", "frp", NULL, WATCH_OPEN, "999 1 2"},
    {"afteranyarray:12[][2],beforeok:9", "ofr", NULL, WATCH_MET, "999 2"},
};

static slurm_job_info_t element(char letter, uint32_t index)
{
    slurm_job_info_t info = {
        .array_job_id = ARRAY, .array_task_id = index, .nodes = "c1", .start_time = 400};

    info.end_time = letter == 'O' ? 990 : 500;
    if (letter == 'p')
        info.job_state = JOB_PENDING;
    else if (letter == 'r')
        info.job_state = JOB_RUNNING;
    else
        info.job_state = letter == 'f' ? JOB_FAILED : JOB_COMPLETE;
    return info;
}

START_TEST(each_element_counts_once)
{
    slurm_job_info_t elements[MAX_ELEMENTS], *sorted[MAX_ELEMENTS];
    struct job_table jobs = {.sorted = sorted, .count = strlen(rounds[_i].elements)};
    struct watch_view view = {.jobs = &jobs, .complete_until = NOW - 1, .keep_before = NOW - 100};
    struct record record = {.attributes.text[ATTR_DEPEND] = rounds[_i].depend,
                            .met = rounds[_i].met};
    struct watch_result result;

    for (uint32_t i = 0; i < jobs.count; i++) {
        elements[i] = element(rounds[_i].elements[i], i);
        sorted[i] = &elements[i];
    }
    assert_ok(job_watch(&view, &(struct job){.pool = &pool}, &record, &result, &err));
    ck_assert_int_eq(result.state, rounds[_i].state);
    ck_assert_pstr_eq(result.met, rounds[_i].kept);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, each_element_counts_once, rounds);
}
