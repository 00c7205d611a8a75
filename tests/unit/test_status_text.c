#include "tests/unit/unit.h"

#include "commands/jobs/status.h"
#include "commands/jobs/wrap.h"
#include "lib/jobs/filter.h"
#include "lib/jobs/report.h"

#include <stdlib.h>

static const struct {
    const char *text, *safe;
} texts[] = {
    {"caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x98\x80", "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x98\x80"},
    {"\033[2J\r\n\t\177", "?[2J????"},
    {"\x9b \xc2\x9b", "? ??"},
    {"\xc0\x9b \xe0\x80\x9b", "?? ???"},
    {"\xed\xa0\x80 \xef\xbf\xbf \xf4\x90\x80\x80", "??? ??? ????"},
    {"\xf8\x90\x80\x80 cut \xe2\x82", "???? cut ??"},
};

START_TEST(text_is_made_safe)
{
    ck_assert_str_eq(text_make_safe(pool_strdup(&pool, texts[_i].text)), texts[_i].safe);
}
END_TEST

static const struct {
    const char *start, *value, *wrapped;
} values[] = {
    {"    Variable_List = ",
     "PBS_O_QUEUE=batch,PBS_O_HOME=/home/alice,PBS_O_LOGNAME=alice,PBS_O_PATH=/usr/local/bin:/usr/"
     "bin:/bin,PBS_O_MAIL=/var/mail/alice,PBS_O_SHELL=/bin/bash,PBS_O_LANG=C.UTF-8,NAP=12,A=1",
     "PBS_O_QUEUE=batch,PBS_O_HOME=/home/alice,\n\tPBS_O_LOGNAME=alice,PBS_O_PATH=/usr/local/bin:/"
     "usr/"
     "bin:/bin,\n\tPBS_O_MAIL=/var/mail/alice,PBS_O_SHELL=/bin/"
     "bash,PBS_O_LANG=C.UTF-8,\n\tNAP=12,A=1"},
    {"    state_count = ", "Transit:0 Queued:0 Held:3 Waiting:1 Running:3 Exiting:0 Complete:5 ",
     "Transit:0 Queued:0 Held:3 Waiting:1 Running:3 Exiting:0 Comp\n\tlete:5 "},
    {"    a_name_that_leaves_room_for_just_two_more_characters_on_its_first_line = ",
     "\xc3\xa9\xc3\xa9", "\xc3\xa9\n\t\xc3\xa9"},
};

START_TEST(long_values_break_as_in_torque)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    ck_assert_ptr_nonnull(stream);
    wrap_value(stream, strlen(values[_i].start), values[_i].value);
    fclose(stream);
    ck_assert_str_eq(text, values[_i].wrapped);
    free(text);
}
END_TEST

START_TEST(notes_follow_the_users_comment)
{
    struct job_notes notes = {.queue = "long",
                              .partition = "batch",
                              .walltime = 90,
                              .account = "a \"b\"",
                              .user_hold = true};
    const char *comment = job_notes_write(&pool, "mine", &notes);

    ck_assert_str_eq(comment,
                     "mine nodespec={\"queue\":\"long\",\"partition\":\"batch\",\"walltime\":90,"
                     "\"account\":\"a \\\"b\\\"\",\"user_hold\":1}");
    notes = job_notes_read(&pool, comment);
    ck_assert_str_eq(job_notes_write(&pool, comment, &notes), comment);
    ck_assert_str_eq(job_notes_write(&pool, comment, &(struct job_notes){0}), "mine");
}
END_TEST

static const char *const bad_notes[] = {
    NULL, "nodespec=2:ppn=4", "nodespec={\"queue\":", "nodespec={\"queue\":\"a\",\"walltime\":-1}"};

START_TEST(bad_notes_are_no_notes)
{
    ck_assert_ptr_null(job_notes_read(&pool, bad_notes[_i]).queue);
}
END_TEST

START_TEST(lists_match_whole_names)
{
    ck_assert(name_list_has("al,alice@head, bob", "alice"));
    ck_assert(name_list_has("al,alice@head, bob", "bob"));
    ck_assert(!name_list_has("alice,big_io", "big"));
    ck_assert(!name_list_has(NULL, "alice"));
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, text_is_made_safe, texts);
    add_table_test(tests, long_values_break_as_in_torque, values);
    tcase_add_test(tests, notes_follow_the_users_comment);
    add_table_test(tests, bad_notes_are_no_notes, bad_notes);
    tcase_add_test(tests, lists_match_whole_names);
}
