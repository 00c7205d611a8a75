/* What the SPANK plugin and the starter tell each other, and the site's options. */
#include "lib/formats/ending.h"
#include "lib/formats/launch.h"
#include "lib/request/staging.h"
#include "lib/start/brief.h"
#include "lib/start/node_options.h"
#include "tests/unit/unit.h"

#include <signal.h>

static const struct {
    int wait_status, status;
} endings[] = {
    {0, 0},   {3 << 8, 3}, {SIGTERM, 271}, {SIGKILL, 265}, {SIGXCPU, -12},
    {54, -2}, {55, -9},    {56, -10},      {53, -1},       {4021, -1}, /* Slurm's own, for output */
};

START_TEST(wait_status_gives_torques)
{
    int status = endings[_i].status, signal = ending_signal(status);

    ck_assert_int_eq(ending_status(endings[_i].wait_status), status);
    ck_assert_int_eq(ending_status(signal ? signal : status << 8), status);
}
END_TEST

START_TEST(any_byte_survives_a_launch)
{
    struct launch sent = {0}, got;
    char all[256] = "";
    const char *line;

    for (int i = 1; i < 256; i++)
        all[i - 1] = (char)i;
    assert_ok(words_add(&sent.arguments, &pool, all));
    assert_ok(words_add(&sent.arguments, &pool, ""));
    line = launch_encode(&pool, &sent);
    ck_assert_ptr_null(strpbrk(line, "\n'\"\\!$`"));
    assert_ok(launch_decode(&pool, line, &got, &err));
    ck_assert_uint_eq(got.arguments.count, 2);
    ck_assert_str_eq(got.arguments.item[0], all);
    ck_assert_str_eq(got.arguments.item[1], "");
    ck_assert_ptr_null(got.folder);
}
END_TEST

START_TEST(a_brief_takes_later_words_and_unknown_keys)
{
    struct brief brief;

    assert_ok(brief_decode(
        &pool, "status=3 new=x name=a%20b output=/o is_first=1 status=-11 \nuid=1", &brief, &err));
    ck_assert_int_eq(brief.status, -11);
    ck_assert_int_eq(brief.uid, 0);
    ck_assert_str_eq(brief.name, "a b");
    ck_assert_str_eq(brief.streams[STREAM_OUTPUT].path, "/o");
    ck_assert(brief.is_first);
}
END_TEST

static const char *const damaged[] = {"name=%4", "name=%00", "name", "uid=1x", "uid="};

START_TEST(a_damaged_brief_is_refused)
{
    struct brief brief;

    ck_assert_int_lt(brief_decode(&pool, damaged[_i], &brief, &err), 0);
    assert_contains(err.text, "damaged");
}
END_TEST

static const struct {
    const char *option, *message;
} wrong_options[] = {
    {"tmpdir=scratch", "write it like tmpdir=/FOLDER"},
    {"tmpdri=/scratch", "did you mean tmpdir"},
    {"mom_priv", "like mom_priv=/FOLDER"},
    {"prologalarm=0", "like prologalarm=300"},
    {"usecp=*:/home", "like usecp="},
    {"job_output_file_umask=userdefault", "like job_output_file_umask=027"},
    {"source_login_batch=0", "like source_login_batch=false"},
};

START_TEST(a_wrong_option_leaves_the_others)
{
    char *words[] = {pool_strdup(&pool, wrong_options[_i].option), pool_strdup(&pool, "dir=/d")};
    struct node_options options;

    ck_assert_int_lt(node_options_parse(&pool, 2, words, &options, &err), 0);
    assert_contains(err.text, wrong_options[_i].message);
    ck_assert_str_eq(options.dir, "/d");
    ck_assert_int_eq(options.prologalarm, 300);
}
END_TEST

START_TEST(staged_files_split_at_the_host)
{
    struct staged_files files;

    assert_ok(staging_parse(&pool, "a@b/c@ann@head:/x:y, in@h.org:in", &files, &err));
    ck_assert_uint_eq(files.count, 2);
    ck_assert_str_eq(files.item[0].local, "a@b/c");
    ck_assert_str_eq(files.item[0].host, "ann@head");
    ck_assert_str_eq(files.item[0].remote, "/x:y");
    ck_assert_str_eq(files.item[1].local, "in");
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, wait_status_gives_torques, endings);
    tcase_add_test(tests, any_byte_survives_a_launch);
    tcase_add_test(tests, a_brief_takes_later_words_and_unknown_keys);
    add_table_test(tests, a_damaged_brief_is_refused, damaged);
    add_table_test(tests, a_wrong_option_leaves_the_others, wrong_options);
    tcase_add_test(tests, staged_files_split_at_the_host);
}
