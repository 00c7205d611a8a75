/* The planner, case by case. */
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

#include <inttypes.h>

/* The components, as sbatch's options. */
static const char *describe(const struct plan *plan)
{
    struct builder text = {0};

    for (size_t g = 0; g < plan->count; g++) {
        const struct component *component = &plan->components[g];
        const char *texts[][2] = {{"-C", component->features},
                                  {"--batch=", component->batch_features},
                                  {"-w", component->hosts},
                                  {"-x", component->excluded},
                                  {"avoid ", component->avoided}};

        builder_printf(&text, "%s-N%u -n%u", g ? " : " : "", component->geometry.nodes,
                       component->geometry.tasks);
        if (component->geometry.cpus_per_task)
            builder_printf(&text, " -c%u", component->geometry.cpus_per_task);
        if (component->memory.mb)
            builder_printf(&text, " %" PRIu64 "M/%s", component->memory.mb,
                           component->memory.per_cpu ? "cpu" : "node");
        for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
            if (texts[i][1])
                builder_printf(&text, " %s%s", texts[i][0], texts[i][1]);
    }
    return builder_finish(&text, &pool);
}

#define MEMORY_BY_CPU .partition = {.counts_memory = true, .default_memory = {100, true}}

static const struct plan_case {
    const char *list, *result; /* the plan, or part of the refusal */
    struct request request;
    struct plan_rules rules;
    struct partition partition;
} plans[] =
    {
        {.list = "nodes=4:ppn=2", .result = "-N4 -n8"},
        {.list = "nodes=3,feature=master|bigmem", .result = "-N3 -n3 -Cmaster|bigmem"},
        {.list = "nodes=2+1:master,feature=master | bigmem",
         .result = "-N2 -n2 -Cmaster|bigmem -xm1 : -N1 -n1 -Cmaster&(master|bigmem)"},
        {.list = "procs=8,excludenodes=c[1-3]:f2.example.org", .result = "-N0 -n8 avoid c[1-3],f2"},
        {.list = "nodes=1:ppn=2:mem=1gb+1:ppn=2:mem=2gb",
         .result = "-N1 -n2 1024M/node : -N1 -n2 2048M/node"},
        {.list = "ncpus=2:mem=200mb", .result = "-N1 -n2 200M/node"},
        {.list = "nodes=1+1", .result = "-N2 -n2"},
        {.list = "nodes=2:standard:compute+1:compute#standard",
         .result = "-N3 -n3 -Ccompute&standard"},
        {.list = "procs=34", .result = "-N0 -n34"},
        {.list = "procs=5,mem=1gb,feature=compute", .result = "-N0 -n5 205M/cpu -Ccompute"},
        {.list = "procs=3,host=c2", .result = "-N1 -n3 -wc2"},
        {.list = "nodes=1:master:ppn=2+4:compute:ppn=2",
         .result = "-N1 -n2 -Cmaster : -N4 -n8 -Ccompute"},
        {.list = "nodes=1+1:master", .result = "-N1 -n1 -xm1 : -N1 -n1 -Cmaster"},
        {.list = "nodes=2+2:compute", .result = "-N2 -n2 : -N2 -n2 -Ccompute"},
        {.list = "nodes=3+3:compute", .result = "-N3 -n3 -xc[1-4] : -N3 -n3 -Ccompute"},
        {.list = "nodes=c1+c3+c2.example.org", .result = "-N3 -n3 -wc1,c3,c2"},
        {.list = "nodes=c3+c1+c2", .result = "-N1 -n1 -wc3 : -N2 -n2 -wc1,c2"},
        {.list = "nodes=c1:ppn=2+2:compute+c1", .result = "-N1 -n3 -wc1 : -N2 -n2 -Ccompute -xc1"},
        {.list = "nodes=2:ppn=2,pmem=2gb", .result = "-N2 -n4 2048M/cpu"},
        {.list = "nodes=2:ppn=2#excl,pmem=2gb", .result = "-N2 -n4 4096M/node"},
        {.list = "nodes=1:master+1:mem:ppn=3,mem=4gb",
         .result = "-N1 -n1 1024M/node -Cmaster : -N1 -n3 3072M/node -Cmem"},
        {.list = "select=1:mem=1gb:master+1:ncpus=2:mem",
         .result = "-N1 -n1 1024M/node -Cmaster : -N1 -n1 -c2 200M/node -Cmem",
         .partition.default_memory = {100, true}},
        {.list = "select=3:ncpus=2", .result = "-N0 -n3 -c2", MEMORY_BY_CPU},
        {.list = "select=3:ncpus=2", .result = "-N3 -n3 -c2"},
        {.list = "select=3:ncpus=2:mem=1gb", .result = "-N3 -n3 -c2 1024M/node"},
        {.list = "select=8:ncpus=2", .result = "-N4 -n8 -c2"},
        {.list = "select=8:ncpus=3", .result = "-N2 -n4 -c3 : -N4 -n4 -c3 -xf[1-2]"},
        {.list = "select=5:ncpus=2,place=excl", .result = "-N1 -n4 -c2 : -N1 -n1 -c2"},
        {.list = "select=4:ncpus=2,place=excl", .result = "-N1 -n4 -c2", .request.array_size = 2},
        {.list = "select=2:ncpus=6:mpiprocs=3", .result = "-N2 -n6 -c2"},
        {.list = "select=2:ncpus=2:mpiprocs=2+2:ncpus=1,place=pack", .result = "-N1 -n6"},
        {.list = "select=1:master+8:compute", .result = "-N1 -n1 -Cmaster : -N4 -n8 -Ccompute"},
        {.list = "nodes=1:master+2:compute",
         .result = "-N3 -n3 -C[master*1&compute*2] --batch=master",
         .request.array_size = 2},
        {.list = "nodes=1:master+2",
         .result = "-N3 -n3 -C[master*1] --batch=master",
         .request.submitted_by = BY_SBATCH},
        {.list = "nodes=m1+f2",
         .result = "-N2 -n2 -C[(big_io&master)*1&(bigmem&mem)*1] --batch=big_io&master -xf1",
         .rules.prefer_single = true},
        {.list = "nodes=1:master+1:mem:ppn=2",
         .result = "-N1 -n1 -Cmaster : -N1 -n2 -Cmem",
         .request.submitted_by = BY_WRAPPER},
        {.list = "nodes=2", .result = "-N2 -n2 -Cbigmem", .rules.properties = "bigmem"},
        {.list = "nodes=12:ppn=2",
         .result = "-N0 -n12 -c2",
         .rules.pack_nodes = true,
         MEMORY_BY_CPU},
        {.list = "procs=7", .result = "-N2 -n6 : -N1 -n1", .rules.procs_per_node = 3},
},
  refusals[] = {
      {.list = "nodes=3:compute+2:standard",
       .result =
           "3:compute and 2:standard compete for the same nodes: they need 5, but only 4 match"},
      {.list = "nodes=3:compute+2:compute",
       .result =
           "3:compute and 2:compute compete for the same nodes: they need 5, but only 4 match"},
      {.list = "nodes=16", .result = "for 16 slots on any nodes, write procs=16"},
      {.list = "nodes=4,feature=master|bigmem", .result = "feature leaves: nodes: 4 needs 4 nodes"},
      {.list = "nodes=1,feature=master|none", .result = "no node has the property 'none'"},
      {.list = "nodes=4:compute,excludenodes=c2", .result = "but only 3 match"},
      {.list = "nodes=1,excludenodes=c[1-4]:f[1-2]:m1", .result = "excludenodes leaves"},
      {.list = "nodes=1,excludenodes=c9", .result = "there is no node c9"},
      {.list = "nodes=3:ppn=8", .result = "3:ppn=8 needs 3 nodes with 8 CPUs, but only 2 match"},
      {.list = "nodes=1:ppn=9",
       .result = "needs 9 CPUs on one node, but the nearest match in partition batch has 8 CPUs"},
      {.list = "nodes=1:gpus=3", .result = "has 8 CPUs, 2 GPUs"},
      {.list = "nodes=1:compute,mem=9gb", .result = "needs 1 CPU, 9216 MB on one node"},
      {.list = "nodes=1:compute:bigmem", .result = "has all of the properties bigmem&compute"},
      {.list = "nodes=1:comptue", .result = "'comptue' (did you mean compute?)"},
      {.list = "nodes=c1:ppn=3+c1:ppn=3",
       .result = "host c1 is asked for 6 CPUs in all, but has 4"},
      {.list = "nodes=c1:bigmem", .result = "host c1 does not match"},
      {.list = "nodes=c1:c2", .result = "cannot be both c1 and c2"},
      {.list = "nodes=2:c3", .result = "c3 is one node"},
      {.list = "nodes=c1+4:compute",
       .result = "only 3 match in partition batch, apart from the named hosts"},
      {.list = "procs=35", .result = "have the CPUs and memory for 34"},
      {.list = "procs=17,pmem=8gb,feature=mem", .result = "for 16"},
      {.list = "procs=17",
       .result = "up to its MaxNodes, have the CPUs and memory for 16",
       .partition.max_nodes = 2},
      {.list = "nodes=1:master+2:compute",
       .result = "3 nodes are over the 2",
       .partition.max_nodes = 2},
      {.list = "nodes=1:master+2:mem:ppn=2",
       .result = "fewer than 2 nodes",
       .partition.min_nodes = 2},
      {.list = "walltime=61", .result = "over the 00:01:00", .partition.max_seconds = 60},
      {.list = "nodes=1:ppn=4", .result = "has 2 CPUs", .partition.max_cpus_per_node = 2},
      {.list = "mem=2gb", .result = "over the 1024 MB", .partition.max_memory = {1024, true}},
      {.list = "nodes=1:master",
       .result = "5000 MB by default",
       .partition.default_memory = {5000, false}},
      {.list = "nodes=1:master+1:mem:ppn=2",
       .result = "an array must be one Slurm job",
       .request.array_size = 2},
      {.list = "nodes=2+1:master",
       .result = "submit it with qsub",
       .request.submitted_by = BY_SBATCH},
      {.list = "nodes=1:compute+1:standard",
       .result = "submit it with qsub",
       .request.submitted_by = BY_SBATCH},
};

static int plan_case(const struct plan_case *test, struct plan *plan)
{
    struct inventory *inventory = usual_cluster(test->partition);
    int result = plan_list(inventory, test->list, test->request, test->rules, plan);

    inventory_destroy(inventory);
    return result;
}

START_TEST(plan_is_exact)
{
    struct plan plan;

    assert_ok(plan_case(&plans[_i], &plan));
    ck_assert_str_eq(describe(&plan), plans[_i].result);
}
END_TEST

START_TEST(refusal_gives_the_arithmetic)
{
    struct plan plan;

    ck_assert_msg(plan_case(&refusals[_i], &plan) < 0, "accepted %s", refusals[_i].list);
    assert_contains(err.text, refusals[_i].result);
    ck_assert_int_eq(err.status, 190);
}
END_TEST

static struct inventory *large_cluster(size_t count, uint32_t threads)
{
    struct node_facts *nodes = pool_array(&pool, count, sizeof *nodes);

    for (size_t i = 0; i < count; i++)
        nodes[i] = (struct node_facts){.name = pool_printf(&pool, "n%zu", i + 1),
                                       .features = i < 12 ? "few" : NULL,
                                       .cpus = 256,
                                       .threads = threads,
                                       .memory_mb = 1024};
    return cluster_of(nodes, count, (struct partition){0});
}

START_TEST(list_of_4096_hosts_is_planned)
{
    struct inventory *inventory = large_cluster(5000, 1);
    struct builder list = {0};
    struct plan plan;

    for (int i = 0; i < 4096; i++)
        builder_printf(&list, "%sn%d:ppn=%d", i ? "+" : "nodes=", 4096 - i, 1 + i % 2);
    assert_ok(plan_list(inventory, builder_finish(&list, &pool), (struct request){0},
                        (struct plan_rules){0}, &plan));
    ck_assert_uint_eq(plan.count, 3);
    ck_assert_str_eq(plan.components[0].hosts, "n4096");
    ck_assert_uint_eq(plan.components[1].geometry.nodes + plan.components[2].geometry.nodes, 4095);
    ck_assert_uint_eq(plan.order_count, 4096);
    ck_assert_str_eq(plan.order[4095].host, "n1");
    inventory_destroy(inventory);
}
END_TEST

START_TEST(too_many_components_are_refused)
{
    struct inventory *inventory = large_cluster(200, 1);
    struct builder list = {0};
    struct plan plan;

    for (int i = 0; i <= PLAN_MAX_COMPONENTS; i++)
        builder_printf(&list, "%s1:ppn=%d", i ? "+" : "nodes=", i + 1);
    ck_assert_int_eq(plan_list(inventory, builder_finish(&list, &pool), (struct request){0},
                               (struct plan_rules){0}, &plan),
                     -1);
    assert_contains(err.text, "limit of 128 kinds of part");
    inventory_destroy(inventory);
}
END_TEST

START_TEST(memory_is_not_doubled_by_whole_cores)
{
    struct inventory *inventory = large_cluster(20, 2);
    struct plan plan;

    assert_ok(plan_list(inventory, "nodes=8+12:few:ppn=2,pmem=500mb", (struct request){0},
                        (struct plan_rules){0}, &plan));
    ck_assert_str_eq(describe(&plan),
                     "-N8 -n8 500M/node -xn[1-9],n[10-12] : -N12 -n24 1000M/node -Cfew");
    inventory_destroy(inventory);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, plan_is_exact, plans);
    add_table_test(tests, refusal_gives_the_arithmetic, refusals);
    tcase_add_test(tests, list_of_4096_hosts_is_planned);
    tcase_add_test(tests, too_many_components_are_refused);
    tcase_add_test(tests, memory_is_not_doubled_by_whole_cores);
}
