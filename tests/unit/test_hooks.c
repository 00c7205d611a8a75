/* What hooks see and set, and the examples that are shipped. */
#include "tests/unit/site.h"

static const struct {
    const char *hook, *job, *outcome;
} views[] = {
    {"notify(job.origin.walltime)", "", "notice=default"},
    {"notify(job.origin.walltime)", "walltime=60", "notice=user"},
    {"job.resources.walltime = 5 notify(job.origin.walltime)", "walltime=60", "notice=hook"},
    {"notify(tostring(job.origin.mem))", "", "notice=nil"},
    {"notify(job.origin.queue)", "", "notice=default"},
    {"notify(job.origin.queue)", "queue=batch", "notice=user"},
    {"job.queue = 'debug' notify(job.origin.queue)", "queue=batch", "notice=hook"},
    {"job.account = job.account or 'lab' notify(job.origin.account)", "",
     "account=lab notice=hook"},
    {"job.account = job.account or 'lab' notify(job.origin.account)", "account=own",
     "account=own notice=user"},
    {"job.account = nil notify(tostring(job.origin.account))", "account=own",
     "account=queues notice=nil"},
    {"notify(job.work_dir .. '|' .. job.mail)", "work_dir=/w mail=a@b", "notice=/w|a@b"},
    {"notify(job.work_dir .. job.script .. job.script_size .. tostring(job.mail))", "",
     "notice=0nil"},
    {"notify(job.script)", "\necho hello", "notice=echo hello"},
    {"log('a\\nb') log(2)", "", "log=a?b log=2"},
    {"for i = 1, 99 do log(i) end", "",
     "log=16 log=log(): further lines for this job are left out"},
};

START_TEST(hook_sees_the_job)
{
    struct policy *policy = make_policy(
        NULL, pool_printf(&pool,
                          "queue 'batch' { defaults = { walltime = 60 }, account = 'queues' }"
                          "on_submit(function(job) %s end)",
                          views[_i].hook));
    const char *got;

    ck_assert_msg(policy, "%s", err.text);
    got = outcome(policy, &pool, views[_i].job);
    assert_contains(got, views[_i].outcome);
    ck_assert_str_eq(strstr(got, views[_i].outcome), views[_i].outcome);
    policy_destroy(policy);
}
END_TEST

/* Were the script copied for each use, a hundred uses would break the memory limit. */
START_TEST(long_script_is_cut_and_copied_once)
{
    struct policy *policy = make_policy(
        NULL, "on_submit(function(job) local kept = {} for i = 1, 100 do kept[i] = job.script end "
              "notify(#job.script .. ' of ' .. job.script_size) end)");

    ck_assert_str_eq(outcome(policy, &pool, pool_printf(&pool, "\n%3000000d", 0)),
                     "batch@batch notice=262144 of 3000000");
    ck_assert_str_eq(outcome(policy, &pool, "\nab"), "batch@batch notice=2 of 2");
    policy_destroy(policy);
}
END_TEST

/* The outcome starts with what is given here. */
static const struct {
    const char *file, *job, *outcome;
} examples[] = {
    {"walltime-required", "", "1 state how long"},
    {"walltime-required", "walltime=60", "batch@batch walltime=00:01:00"},
    {"walltime-required", "interactive=1", "batch@batch"},
    {"default-account", "", "batch@batch account=operations"},
    {"default-account", "account=own", "batch@batch account=own"},
    {"default-account", "user=bob", "1 none of your groups"},
    {"gpu-queue", "nodes=1+1:gpus=2", "gpu@batch"},
    {"gpu-queue", "gpus=1", "gpu@batch"},
    {"gpu-queue", "queue=debug nodes=1:gpus=1", "debug@debug"},
    {"gpu-queue", "queue=gpu", "1 queue gpu is for jobs with GPUs"},
    {"gpu-queue", "", "batch@batch"},
    {"closed-folders", "work_dir=/archive", "1 the nodes cannot see /archive"},
    {"closed-folders", "work_dir=/tmp/a", "1 the nodes cannot see /tmp"},
    {"closed-folders", "work_dir=/archives", "batch@batch"},
    {"mail-domain", "mail=a@example.edu,b@example.org", "1 -M: use your address"},
    {"mail-domain", "mail=a@Example.EDU,bob", "batch@batch"},
    {"mail-domain", "array=500 mail_points=ae", "1 -m: a large array"},
    {"mail-domain", "array=500", "batch@batch"},
    {"script-settings", "\n  module load matlab/2024", "batch@batch workers=matlab log=MATLAB job"},
    {"script-settings", "workers=r\nmodule load matlab", "batch@batch workers=r"},
    {"large-memory", "nodes=1:ppn=2 mem=9gb", "bigmem@batch"},
    {"large-memory", "nodes=1:ppn=2 mem=8gb", "batch@batch"},
    {"large-memory", "pmem=5gb", "bigmem@batch"},
    {"interactive-limits", "interactive=1 procs=9", "1 an interactive job may have 8"},
    {"interactive-limits", "interactive=1", "batch@batch walltime=04:00:00 notice="},
    {"interactive-limits", "procs=9 walltime=9:00:00", "batch@batch procs=9 walltime=09:00:00"},
    {"whole-nodes", "nodes=1:ppn=8+1:ppn=4", "1 a job on several nodes must fill"},
    {"whole-nodes", "nodes=2:ppn=8", "batch@batch"},
    {"whole-nodes", "nodes=1:ppn=2", "batch@batch"},
    {"group-property", "user=bob nodes=1+1:stafflab", "1 the stafflab nodes are for"},
    {"group-property", "user=bob feature=stafflab", "1 the stafflab nodes are for"},
    {"group-property", "nodes=1:stafflab", "batch@batch"},
};

START_TEST(example_does_what_it_says)
{
    const char *path = fixture(pool_printf(&pool, "../../lua/examples/%s.lua", examples[_i].file));
    struct policy *policy = policy_load("/nonexistent", path, &err);
    const char *got;

    ck_assert_msg(policy, "%s", err.text);
    got = outcome(policy, &pool, examples[_i].job);
    ck_assert_msg(text_after(got, examples[_i].outcome), "%s gave %s", examples[_i].job, got);
    policy_destroy(policy);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, hook_sees_the_job, views);
    tcase_add_test(tests, long_script_is_cut_and_copied_once);
    add_table_test(tests, example_does_what_it_says, examples);
}
