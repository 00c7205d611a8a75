/* What a move or a change of resources would send to Slurm, and what would take it back. */
#include "tests/unit/cluster.h"
#include "tests/unit/site.h"

#include "lib/jobs/replan.h"
#include "lib/options/resource_list.h"
#include "lib/policy/resolve.h"

static const struct submitter alice = {.user = "alice"};

static const char *server(void)
{
    return "head";
}

static struct resources resources_of(const char *list)
{
    struct resources resources = {0};

    if (list)
        assert_ok(resource_list_read(&pool, list, (struct origin){0}, &resources, &err));
    assert_ok(resource_list_check(&pool, &resources, NULL, &err));
    return resources;
}

/* Slurm's records of a job as it would be submitted to queue "a", its owner having excluded c4. */
static struct slurm_job submit(const struct replan_site *site, const char *list,
                               struct record *record)
{
    struct request request = {.name = "job", .queue = "a", .resources = resources_of(list)};
    struct resolution made;
    slurm_job_info_t **records;

    assert_ok(resolve_request(site->policy, &pool, site->inventory, &alice, &request, &made, &err));
    records = pool_array(&pool, made.plan.count, sizeof(slurm_job_info_t *));
    for (size_t i = 0; i < made.plan.count; i++) {
        const struct component *component = &made.plan.components[i];

        records[i] = pool_array(&pool, 1, sizeof **records);
        *records[i] = (slurm_job_info_t){.partition = "batch",
                                         .qos = "fast",
                                         .priority = 1,
                                         .shared = NO_VAL16,
                                         .time_limit = INFINITE,
                                         .exc_nodes = "c4",
                                         .licenses = "job:1",
                                         .het_job_id = made.plan.count > 1 ? 7 : 0,
                                         .features = (char *)component->features,
                                         .req_nodes = (char *)component->hosts,
                                         .pn_min_memory = component->memory.mb};
    }
    records[0]->admin_comment = record_for_comment(&made.record, NULL, &pool, &err);
    *record = made.record;
    return (struct slurm_job){.id.number = 7, .records = records, .record_count = made.plan.count};
}

static const struct {
    const char *lua, *submitted, *queue, *changed;
    const char *sent, *undone; /* of all components; or the refusal's status and text */
} changes[] = {
    {"", "nodes=1", "batch", NULL, "{'excluded':'c4'}", "{'excluded':'c4'}"},
    {"queue 'b' { qos = 'slow', defaults = { nodes = 4, walltime = 90 } }", NULL, "b", NULL,
     "{'qos':'slow','excluded':'c4','minutes':2}",
     "{'qos':'fast','excluded':'c4','minutes':4294967295}"},
    {"queue 'a' { qos = 'fast' }", NULL, "", NULL, "{'qos':'normal','excluded':'c4'}",
     "{'qos':'fast','excluded':'c4'}"},
    {"", "nodes=c1,mem=100mb", NULL, "nodes=2:mem:ppn=3",
     "{'features':'mem','hosts':'','excluded':'c4','nodes':2,'tasks':6,'tasks_per_node':3,'sets_"
     "memory':1,'mb':50}",
     "{'features':'','hosts':'c1','excluded':'c4','nodes':1,'tasks':1,'tasks_per_node':1,'sets_"
     "memory':1,'mb':100}"},
    {"", "nodes=1:gpus=1", NULL, "nodes=1", "168 Slurm cannot take all GPUs away", NULL},
    {"", "nodes=1:gpus=1", NULL, "nodes=1:gpus=2", "gpu:2'}", NULL},
    {"", "software=a", NULL, "software=b:2", "{'licences':'job:1,b:2','excluded':'c4'}",
     "{'licences':'job:1','excluded':'c4'}"},
    {"", "nodes=1:master+1:mem:ppn=2", NULL, "nodes=1:ppn=2+1:master",
     "{'features':'','excluded':'c4,,m1',", NULL},
    {"on_submit(function(job) if job.slots > 1 then job.resources.feature = 'mem' end end)", NULL,
     NULL, "ncpus=2", "{'features':'mem',", NULL},
    {"queue 'a' { max = { mem = '1gb' } }", NULL, NULL, "mem=2gb", "190 mem: 2gb requested", NULL},
    {"queue 'b' { users = { 'bob' } }", NULL, "b", NULL, "159 queue b: its lists", NULL},
    {"", "nodes=1:master+1:mem:ppn=2", NULL, "nodes=2",
     "168 in queue a the number of its unlike parts (Slurm's components) would change from 2 to 1",
     NULL},
    {"", "nodes=2", NULL, "nodes=1:master+1:mem", "168 the number of its unlike parts or the kind",
     NULL},
    {"", "nodes=2", NULL, "naccesspolicy=singlejob", "168 whether it shares its nodes", NULL},
};

/* With ' for ", which reads better in the table. */
static const char *text_of(const struct job_settings *settings, size_t count)
{
    char *text = job_settings_encode(settings, count, &pool);

    ck_assert_str_eq(job_settings_encode(job_settings_parse(&pool, text, count), count, &pool),
                     text);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    return text;
}

START_TEST(a_change_is_worked_out_whole)
{
    const char *usual = strstr(changes[_i].lua, "queue 'a'") ? "" : "queue 'a' {}";
    struct policy *policy = make_policy(NULL, pool_printf(&pool, "%s %s", usual, changes[_i].lua));
    struct inventory *inventory = usual_cluster((struct partition){.counts_memory = true});
    struct replan_site site = {.policy = policy, .inventory = inventory, .owner = &alice};
    struct change change = {.queue = changes[_i].queue,
                            .resources = resources_of(changes[_i].changed)};
    struct job_reader reader = {.default_server = server, .skips_users = true};
    struct record record;
    struct slurm_job source = submit(&site, changes[_i].submitted, &record);
    struct replan plan;
    struct job job;

    assert_ok(job_from_controller(&reader, &source, &pool, &job, &err));
    if (replan_job(&site, &job, &record, &change, &plan, &err) < 0)
        assert_contains(pool_printf(&pool, "%d %s", err.status, err.text), changes[_i].sent);
    else
        assert_contains(text_of(plan.settings, job.component_count), changes[_i].sent);
    if (changes[_i].undone)
        assert_contains(text_of(plan.undo, job.component_count), changes[_i].undone);
    job_reader_release(&reader);
    inventory_destroy(inventory);
    policy_destroy(policy);
}
END_TEST

/* A job's owner can write any of these. */
static const struct {
    const char *text, *message;
} bad_changes[] = {
    {"{\"queue\":\"a\"}", "malformed"},
    {"{\"id\":1,\"user_hold\":9}", "malformed"},
    {"{\"id\":1,\"queue\":\"a,b\"}", "Unknown queue"},
    {"{\"id\":1,\"resources\":{\"nodect\":\"1\"}}", "only a queue can set this"},
    {"{\"id\":1,\"resources\":{\"nodes\":\"1:ppn=x\"}}", "ppn"},
};

START_TEST(a_bad_change_is_refused)
{
    struct change change;

    ck_assert_int_eq(change_parse(&pool, bad_changes[_i].text, &change, &err), -1);
    assert_contains(err.text, bad_changes[_i].message);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, a_change_is_worked_out_whole, changes);
    add_table_test(tests, a_bad_change_is_refused, bad_changes);
}
