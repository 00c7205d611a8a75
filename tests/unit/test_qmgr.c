#include "tests/unit/site.h"

#include "lib/oldsite/nodesfile.h"

/* The queue q and then the server, as "name=a|b name=c". */
static const char *contents(const struct store *store)
{
    const struct section *sections[] = {store_find(store, "q"), &store->server};
    struct builder text = {0};

    for (size_t s = 0; s < ARRAY_SIZE(sections); s++) {
        for (const struct store_entry *entry = sections[s] ? sections[s]->entries : NULL; entry;
             entry = entry->next) {
            builder_join(&text, " ", entry->name);
            for (size_t i = 0; i < entry->values.count; i++)
                builder_printf(&text, "%c%s", i ? '|' : '=', entry->values.item[i]);
        }
    }
    return builder_finish(&text, &pool);
}

static const struct {
    const char *commands, *contents, *notice;
} dumps[] = {
    {"c q q queue_type=e,ENABLED=t", "queue_type=Execution enabled=True", NULL},
    {"CREATE QUEUE q@head\r\n\r\n\tset  queue q\tRESOURCES_MAX.Mem=4G # why\r\n",
     "resources_max.mem=4gb", NULL},
    {"c q p,q\rs q p,q started = \\\n  1", "started=True", NULL},
    {"Max open servers: 9\nQmgr: c q q\nQmgr: quit\nnonsense", "", NULL},
    {"c q q resources_default.nodes = 2:ppn=2#fast", "resources_default.nodes=2:ppn=2#fast", NULL},
    {"c q q acl_users = \"a, b\"; s q q acl_users += c,a, acl_users-=b", "acl_users=a|c", NULL},
    {"c q q acl_users = a; s q q acl_users -= a", "", NULL},
    {"c q q resources_max.walltime = 1:00:00, resources_max.walltime += 30:00",
     "resources_max.walltime=01:30:00", NULL},
    {"c q q resources_max.mem = 1gb, resources_max.mem -= 512mb", "resources_max.mem=512mb", NULL},
    {"c q q resources_max.mem = 1, resources_max.cput = 1, qos = a; u q q resources_max", "qos=a",
     NULL},
    {"c q q; s s head default_queue = q@head", "default_queue=q", NULL},
    {"c q q; s s default_queue = q; u s default_queue", "", NULL},
    {"c q q; s s default_queue = q; d q q", "", "went with its queue"},
    {"c q q qos = a; c q q", "qos=a", "already exists"},
    {"c q p Priority = 1; c q q Priority = 5, Priority += 2", "Priority=7", "PriorityJobFactor"},
    {"s s managers = a@h; s s managers += b@h", "managers=a@h|b@h", "AdminLevel"},
    {"s s comment = \"it's; #1\"", "comment=it's; #1", "needs no counterpart"},
    {"c q q max_run = [u:PBS_GENERIC=2],[o:PBS_ALL=9]", "max_run=[u:PBS_GENERIC=2],[o:PBS_ALL=9]",
     "GrpJobs"},
    {"c q q max_queuable = 5", "max_queuable=5", NULL},
    {"c q q max_queuable = 0", "max_queuable=0", "0 is no limit here"},
    {"s s max_user_run = 0", "max_user_run=0", "0 is no limit here"},
    {"c q q queue_type = r, max_running = 3", "queue_type=Route max_running=3", "routing queue"},
    {"c q q resources_max.waltime = 1", "resources_max.waltime=1", "did you mean walltime?"},
    {"c q q queue_type = r, resources_default.mem = 1mb",
     "queue_type=Route resources_default.mem=1mb", "routing queue"},
    {"c q q resources_default.nodes = 2, resources_default.ncpus = 1",
     "resources_default.nodes=2 resources_default.ncpus=1", "ncpus: has no effect"},
    {"create node n1 np=4\nset node n1 properties = a,b", "", "NodeName"},
    {"create hook h\nimport hook h application/x-python base64 -\naW1w\nb3J0\n\nc q q qos = a",
     "qos=a", "on_submit"},
    {"set sched sched_cycle_length = 00:20:00", "", "SchedulerParameters"},
};

START_TEST(dump_is_kept)
{
    struct store store = {.pool = &pool}, again = {.pool = &pool};
    struct qmgr_editor editor = {.store = &store, .lenient = true};

    assert_ok(edit(&editor, dumps[_i].commands));
    ck_assert_str_eq(contents(&store), dumps[_i].contents);
    ck_assert_uint_eq(editor.notices.count, dumps[_i].notice != NULL);
    if (dumps[_i].notice)
        assert_contains(editor.notices.item[0], dumps[_i].notice);
    assert_ok(store_parse(&again, store_format(&store), &err));
    ck_assert_str_eq(contents(&again), dumps[_i].contents);
}
END_TEST

static const struct {
    const char *commands, *message;
} refusals[] = {
    {"\n\nmake queue q", "line 3: Syntax error: expected create, set"},
    {"create", "expected server or queue at the end"},
    {"create queue", "the name of a queue"},
    {"create queue a/b", "cannot name a queue"},
    {"c q q; c q q", "already exists"},
    {"c q long; s q lnog enabled = 1", "Unknown queue (did you mean long?)"},
    {"d q q", "Unknown queue"},
    {"c q q; s q q", "the name of a setting"},
    {"c q q enabled", "=, += or -="},
    {"c q q enabled =", "a value"},
    {"c q q enabled = maybe", "\"maybe\" is not True or False"},
    {"c q q enabled += 1", "need a list or an amount"},
    {"c q q Priority = 1 enabled = 1", "a comma between"},
    {"c q q comment = \"open", "a closing quote"},
    {"c q q enabeld = 1", "did you mean enabled?"},
    {"c q q; u q q enabeld", "did you mean enabled?"},
    {"c q q default_queue = q", "is a setting of the server"},
    {"c q q resources_max = 1", "names no resource"},
    {"c q q resources_max.waltime = 1", "did you mean walltime?"},
    {"c q q resources_default.nodes = 2:ppn=two", "queue q: resources_default: nodes:"},
    {"c q q resources_max.mem -= 1", "out of range"},
    {"c q q acl_users -= a", "not in the list"},
    {"s s default_queue = none", "default_queue: queue none: Unknown queue"},
    {"delete server", "there is always one"},
    {"set node n1 state = offline", "scontrol"},
    {"c q a queue_type = r, route_destinations = a", "in a cycle"},
};

START_TEST(refusal_names_cause)
{
    ck_assert_ptr_null(make_policy(refusals[_i].commands, NULL));
    assert_contains(err.text, refusals[_i].message);
}
END_TEST

static const char *const damaged[] = {
    "{",
    "{\"v\":2,\"queues\":{}}",
    "{\"v\":1,\"queues\":[]}",
    "{\"v\":1,\"queues\":{\"q\":null}}",
    "{\"v\":1,\"queues\":{\"q\":{\"enabled\":[]}}}",
    "{\"v\":1,\"queues\":{\"q\":{\"enabled\":[\"1\",\"0\"]}}}",
    "{\"v\":1,\"queues\":{},\"server\":{\"resources_max.mem\":\"lots\"}}",
};

START_TEST(damaged_file_is_refused)
{
    ck_assert_ptr_null(policy_create(&(struct policy_source){.queues = damaged[_i]}, &err));
    assert_contains(err.text, POLICY_QUEUES_FILE);
}
END_TEST

static const struct {
    const char *text, *result;
} nodes_files[] = {
    {"a np=2 x y\r\n\r\n# note\n\tb:ts  NP = 4 gpus=1 # note", "a 2 0 x y; b 4 1"},
    {"a np=2 note=\"two words\" x\na y x", "a 2 0 x y"},
    {"a np=2\na np=3", "2: node a: has both np=2 and np=3; keep one"},
    {"a,2,x", "1: \"a,2,x\" is not the name of a node"},
};

START_TEST(nodes_file_is_read)
{
    struct old_nodes nodes = {.pool = &pool};
    struct builder text = {0};
    unsigned line;
    int result = old_nodes_parse(&nodes, nodes_files[_i].text, &line, &err);

    if (result < 0)
        builder_printf(&text, "%u: %s", line, err.text);
    for (const struct old_node *node = nodes.first; result == 0 && node; node = node->next) {
        builder_join(&text, "; ",
                     pool_printf(&pool, "%s %u %u", node->name, node->slots, node->gpus));
        for (size_t i = 0; i < node->properties.count; i++)
            builder_join(&text, " ", node->properties.item[i]);
    }
    old_nodes_release(&nodes);
    ck_assert_str_eq(builder_finish(&text, &pool), nodes_files[_i].result);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, dump_is_kept, dumps);
    add_table_test(tests, refusal_names_cause, refusals);
    add_table_test(tests, damaged_file_is_refused, damaged);
    add_table_test(tests, nodes_file_is_read, nodes_files);
}
