#include "lib/formats/task_message.h"
#include "tests/unit/unit.h"

/* Takes over lines. */
static struct inbox inbox_of(struct builder lines)
{
    ck_assert(!lines.failed);
    return (struct inbox){.bytes = lines};
}

START_TEST(any_output_arrives_whole_in_short_lines)
{
    struct builder lines = {0}, received = {0};
    struct message message;
    struct inbox inbox;
    char data[5000];
    size_t before = 0;

    /* Every byte, and then only those that need an escape. */
    for (size_t i = 0; i < sizeof data; i++)
        data[i] = (char)(i < 2000 ? i : (size_t) "\n\\"[i % 3]);
    message_add_output(
        &lines, &(struct message){MESSAGE_ERRORS, UINT64_MAX, UINT64_MAX, data, sizeof data});
    for (inbox = inbox_of(lines); inbox_take(&inbox, &message); before = inbox.taken) {
        ck_assert_uint_lt(inbox.taken - before, 1024);
        ck_assert(message.kind == MESSAGE_ERRORS && message.task == UINT64_MAX);
        builder_add(&received, message.data, message.length);
    }
    ck_assert_uint_eq(received.length, sizeof data);
    ck_assert_mem_eq(received.text, data, sizeof data);
    builder_discard(&received);
    builder_discard(&inbox.bytes);
}
END_TEST

START_TEST(request_keeps_its_words)
{
    const char *argv[] = {"a b", "", "\n\\n"}, *variables[] = {"A=\036"};
    struct task_request sent = {{true, 3, 4}, TASK_DETACHED, {argv, 3, 0}, {variables, 1, 0}}, got;
    struct builder lines = {0};
    struct message message;
    struct inbox inbox;

    message_add_request(&lines, 7, &sent);
    inbox = inbox_of(lines);
    ck_assert(inbox_take(&inbox, &message));
    ck_assert(message.kind == MESSAGE_START && message.task == 7);
    assert_ok(message_parse_request(&pool, &message, &got));
    ck_assert(got.range.per_node && got.range.first == 3 && got.range.count == 4);
    ck_assert_uint_eq(got.flags, TASK_DETACHED);
    ck_assert_str_eq(words_join(&got.argv, &pool, "|"), "a b||\n\\n");
    ck_assert_str_eq(words_join(&got.variables, &pool, "|"), "A=\036");
    builder_discard(&inbox.bytes);
}
END_TEST

static const char *const other_lines[] = {"\n",       "srun: error\n", "\036\n",    "\036x\n",
                                          "\036x1\n", "\036x1 2\n",    "\036x 1 \n"};

START_TEST(other_line_is_a_notice)
{
    struct message message =
        message_parse(pool_strdup(&pool, other_lines[_i]), strlen(other_lines[_i]));

    ck_assert_int_eq(message.kind, MESSAGE_NOTICE);
    ck_assert_str_eq(message.data, other_lines[_i]);
}
END_TEST

static const char *const bad_requests[] = {
    "\036S1 0 \n",
    "\036S1 0 0\\00\\01\\00\\0\n",
    "\036S1 0 0\\00\\01\\00\\00\\0\n",
    "\036S1 0 0\\00\\01\\00\\02\\0a\\0\n",
    "\036S1 0 0\\00\\01\\00\\01\\0a\n",
};

START_TEST(bad_request_is_refused)
{
    struct message message =
        message_parse(pool_strdup(&pool, bad_requests[_i]), strlen(bad_requests[_i]));

    ck_assert_int_eq(message.kind, MESSAGE_START);
    ck_assert_int_eq(message_parse_request(&pool, &message, &(struct task_request){0}), -1);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, any_output_arrives_whole_in_short_lines);
    tcase_add_test(tests, request_keeps_its_words);
    add_table_test(tests, other_line_is_a_notice, other_lines);
    add_table_test(tests, bad_request_is_refused, bad_requests);
}
