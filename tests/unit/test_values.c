/* The values of resources and options, one at a time. */
#include "lib/formats/environment.h"
#include "lib/options/resource_list.h"
#include "lib/options/variables.h"
#include "lib/request/array.h"
#include "lib/request/depend.h"
#include "lib/request/licences.h"
#include "lib/request/pathmap.h"
#include "lib/request/shape.h"
#include "lib/request/units.h"
#include "tests/unit/unit.h"

#include <stdlib.h>

#define GB (1024 * MEGABYTE)

static int read_list(const char *list, struct resources *set, struct shape *shape)
{
    if (resource_list_read(&pool, list, (struct origin){0}, set, &err) < 0 ||
        resource_list_check(&pool, set, NULL, &err) < 0)
        return -1;
    return shape_from_resources(&pool, set, shape, &err);
}

static const struct {
    enum resource_id id;
    const char *text, *shown;
    uint64_t amount;
} values[] = {
    {RES_WALLTIME, "90", "00:01:30", 90},
    {RES_WALLTIME, "1:30", "00:01:30", 90},
    {RES_WALLTIME, "2:12:30:15", "60:30:15", 217815},
    {RES_WALLTIME, "1:99:99", "02:40:39", 9639},
    {RES_WALLTIME, " 010.5 ", "00:00:11", 11},
    {RES_MEM, "512", "512b", 512},
    {RES_MEM, "4G", "4gb", 4 * GB},
    {RES_MEM, "2048MB", "2048mb", 2 * GB},
    {RES_MEM, "1.5gb", "1536mb", 3 * GB / 2},
    {RES_MEM, ".1kb", "103b", 103},
    {RES_MEM, "010mb", "10mb", 10 * MEGABYTE},
    {RES_MEM, "2mw", "2mw", 16 * MEGABYTE},
    {RES_MEM, "1 GiB", "1gb", GB},
    {RES_PROCS, "007", "7", 7},
    {RES_NODES, " 2 : PPN = 2 + c1 # Fast ", "2:ppn=2+c1#Fast", 3},
    {RES_SELECT, "2:NCPUS=4+ncpus=1", "2:ncpus=4+ncpus=1", 3},
    {RES_NACCESSPOLICY, "SINGLEJOB", "singlejob", SHARE_NONE},
};

START_TEST(value_has_its_usual_form)
{
    struct resources set = {0};

    assert_ok(resources_set(&set, &pool, values[_i].id, values[_i].text, (struct origin){0}, &err));
    ck_assert_str_eq(set.item[values[_i].id].text, values[_i].shown);
    ck_assert_uint_eq(set.item[values[_i].id].amount, values[_i].amount);
}
END_TEST

static const struct {
    const char *list;
    uint64_t nodes, slots;
    uint32_t gpus;
    uint64_t memory; /* these two of the first part */
} shapes[] = {
    {"", 1, 1, 0, 0},
    {"nodes=1:master:ppn=2+128:compute:ppn=2", 129, 258, 0, 0},
    {"nodes=2:ppn=2:gpus=1:exclusive_process", 2, 4, 1, 0},
    {"nodes=2,gpus=2", 2, 2, 2, 0},
    {"nodes=1,gres=gpus:3", 1, 1, 3, 0},
    {"procs=64", 0, 64, 0, 0},
    {"procs=9,tpn=4,pmem=1gb", 3, 9, 0, 4 * GB},
    {"ncpus=4", 1, 4, 0, 0},
    {"nodes=1,ncpus=4", 1, 4, 0, 0},
    {"nodes=2:ppn=4,procs=8", 2, 8, 0, 0},
    {"nodes=1:ppn=3+1,mem=4gb", 2, 4, 0, 3 * GB},
    {"nodes=1:ppn=2,mem=1gb,pmem=3gb", 1, 2, 0, 6 * GB},
    {"nodes=1:ppn=2,vmem=1gb", 1, 2, 0, GB},
    {"nodes=1:ppn=2,mem=1gb,vmem=9gb", 1, 2, 0, GB},
    {"select=2:ncpus=4:mem=2gb:ngpus=1,mem=1gb", 2, 8, 1, 2 * GB},
    {"select=3:ncpus=2,place=pack:excl", 1, 6, 0, 0},
    {"nodes=3,host=c2", 3, 3, 0, 0},
};

START_TEST(resources_combine_into_a_shape)
{
    struct resources set = {0};
    struct shape shape;

    assert_ok(read_list(shapes[_i].list, &set, &shape));
    ck_assert_uint_eq(shape_node_count(&shape), shapes[_i].nodes);
    ck_assert_uint_eq(shape.slots, shapes[_i].slots);
    ck_assert_uint_eq(shape.parts[0].gpus, shapes[_i].gpus);
    ck_assert_uint_eq(shape.parts[0].memory, shapes[_i].memory);
}
END_TEST

static const struct {
    const char *list;
    int status;
    const char *message;
} refusals[] = {
    {"nodes=2:ppn=two", 27, "nodes: ppn=two is not a whole number; write it like ppn=2"},
    {"nodes=1:master+", 168, "nodes: nothing follows '+'; add a part or remove the '+'"},
    {"nodes=+1", 168, "nothing comes before '+'"},
    {"nodes=1::ppn=2", 168, "a ':' has nothing on one side"},
    {"nodes=1#", 168, "nothing follows '#'"},
    {"nodes=", 168, "nothing follows '='"},
    {"nodes", 1, "has no '='"},
    {"nodes=0", 27, "0 nodes"},
    {"nodes=-1", 168, "not a whole number"},
    {"nodes=4294967297", 190, "over the limit of 4000000"},
    {"nodes=3000:ppn=3000", 190, "slots in all"},
    {"nodes=1:ppn=2:ppn=4", 27, "given twice"},
    {"nodes=1:pnn=2", 27, "did you mean ppn?"},
    {"nodes=2:walltime=10:00", 27, "put ',' before it"},
    {"nodes=c[1-2]", 168, "'+' between hosts"},
    {"nodes=1:a|b", 168, "not a property or host name"},
    {"nodes=1:ppn=2,procs=3", 2, "disagree"},
    {"nodes=1:ppn=1,ncpus=4", 4, "disagree"},
    {"procs=0", 190, "cannot run with 0"},
    {"procs=4,gpus=1", 2, "nodes=1:ppn=4:gpus=1"},
    {"nodes=2,tpn=2", 2, "procs= only"},
    {"wallitme=1", 189, "wallitme: unknown resource (did you mean walltime?)"},
    {"ppn=2", 189, "like nodes=1:ppn=4"},
    {"nodect=2", 155, "only a queue"},
    {"walltime=1h", 168, "not a time"},
    {"walltime=1:1:1:1:1", 168, "not a time"},
    {"walltime=99999999999999999999", 168, "100 years"},
    {"walltime=0", 190, "cannot run with 0"},
    {"mem=1eb", 168, "not a size"},
    {"mem=1.5", 168, "not a size"},
    {"mem=-1gb", 168, "not a size"},
    {"mem=1024pb", 168, "over the limit"},
    {"nice=-5", 168, "0 to 19"},
    {"select=1:ncpu=2", 189, "did you mean ncpus?"},
    {"select=2,place=group=rack", 168, "cannot be honoured"},
    {"select=2,place=free:pack", 168, "cannot be honoured"},
    {"gres=a b", 168, "not a licence"},
};

START_TEST(refusal_names_cause)
{
    struct resources set = {0};
    struct shape shape;

    ck_assert_msg(read_list(refusals[_i].list, &set, &shape) < 0, "accepted %s", refusals[_i].list);
    assert_contains(err.text, refusals[_i].message);
    ck_assert_int_eq(err.status, refusals[_i].status);
}
END_TEST

START_TEST(own_shape_replaces_the_default_whole)
{
    struct resources defaults = {0}, set = {0}, bare = {0};
    struct shape shape;

    assert_ok(read_list("nodes=2:ppn=2,walltime=60", &defaults, &shape));
    assert_ok(read_list("procs=3", &set, &shape));
    resources_fill(&set, &defaults);
    resources_fill(&bare, &defaults);
    ck_assert_ptr_null(set.item[RES_NODES].text);
    ck_assert_uint_eq(set.item[RES_WALLTIME].amount, 60);
    ck_assert_str_eq(bare.item[RES_NODES].text, "2:ppn=2");
}
END_TEST

START_TEST(licences_take_slurms_form)
{
    struct resources set = {0};
    struct shape shape;
    const char *licences;
    uint32_t gpus = 0;

    assert_ok(read_list("gres=matlab:2%gpu@1%comsol,software=ansys+3", &set, &shape));
    assert_ok(licences_of(&pool, &set, &licences, &gpus, &err));
    ck_assert_str_eq(licences, "matlab:2,comsol:1,ansys:3");
    ck_assert_uint_eq(gpus, 1);
}
END_TEST

/* It is 12:00 on 30 January 2027. */
static const struct {
    const char *text, *moment;
} dates[] = {
    {"1830", "2027-01-30 18:30:00"},
    {"0900.15", "2027-01-31 09:00:15"},
    {"290900", "2027-03-29 09:00:00"},
    {"01010000", "2028-01-01 00:00:00"},
    {"02290000", "2028-02-29 00:00:00"},
    {"2612311200", "2026-12-31 12:00:00"},
    {"203001021504.05", "2030-01-02 15:04:05"},
    {"2500", NULL},
    {"202702300000", NULL},
    {"183", NULL},
    {"1830.5", NULL},
    {"tomorrow", NULL},
};

START_TEST(date_is_the_next_such_moment)
{
    struct tm noon = {.tm_year = 127, .tm_mday = 30, .tm_hour = 12, .tm_isdst = -1};
    char text[32];
    time_t when;

    ck_assert_int_eq(date_parse(dates[_i].text, mktime(&noon), &when, &err),
                     dates[_i].moment ? 0 : -1);
    if (dates[_i].moment) {
        strftime(text, sizeof text, "%F %T", localtime(&when));
        ck_assert_str_eq(text, dates[_i].moment);
    }
}
END_TEST

static const struct {
    const char *text;
    const char *slurm;
    uint32_t size;
    bool steps;
} arrays[] = {
    {"1-100%5", "1-100%5", 100, false},
    {"7, 03", "7,3", 2, false},
    {"1-3,2-4%0", "1-3,2-4", 4, false},
    {"1-3%", "1-3", 3, false},
    {"1-9:4", "1-9:4", 3, true},
    {"1-9:4", NULL, 0, false},
    {"4-1", NULL, 0, false},
    {"-1", NULL, 0, false},
    {"1-", NULL, 0, false},
    {"1-9:0", NULL, 0, true},
    {"4000001", NULL, 0, false},
    {"0-3000000,0-3000000", NULL, 0, false},
};

START_TEST(array_takes_slurms_form)
{
    struct array array;

    ck_assert_int_eq(array_parse(&pool, arrays[_i].text, arrays[_i].steps, &array, &err),
                     arrays[_i].slurm ? 0 : -1);
    if (arrays[_i].slurm) {
        ck_assert_str_eq(array.slurm, arrays[_i].slurm);
        ck_assert_uint_eq(array.size, arrays[_i].size);
    } else {
        ck_assert_int_eq(err.status, 235);
    }
}
END_TEST

static const struct {
    const char *text, *slurm, *message;
} dependencies[] = {
    {"afterok:12.head:13[4].head.example.org:", "afterok:12:13_4", NULL},
    {"AfterAny:12,afterstartarray:14[]", "afterany:12,after:14", NULL},
    {"afterok:", NULL, "names no job"},
    {"afterok:12,13", NULL, "not a type of dependency"},
    {"afterko:12", NULL, "did you mean afterok?"},
    /* Where it is accepted, the last is what the controller watches for. */
    {"beforeok:12.head:13[]:12,afterok:4", "afterok:4", "beforeok:12,beforeok:13"},
    {"afterokarray:12[][2]:13[]:14[].head[1],ON:3", "afterok:13",
     "afterokarray:12[][2],afterokarray:14[][1],on:3"},
    {"afteranyarray:12[][2].head", "", "afteranyarray:12[][2]"},
    {"on:0", NULL, "not a count"},
    {"afterok:12[][2]", NULL, "no count of elements"},
    {"before:12[3]", NULL, "name the whole array"},
    {"beforeokarray:12[]", NULL, "cannot be honoured"},
    {"afterok:4294967297", NULL, "not a job id"},
    {"afterok:12?singleton", NULL, "not a job id"},
};

START_TEST(dependency_takes_slurms_form)
{
    struct depend depend;

    ck_assert_int_eq(depend_parse(&pool, dependencies[_i].text, &depend, &err),
                     dependencies[_i].slurm ? 0 : -1);
    if (!dependencies[_i].slurm) {
        assert_contains(err.text, dependencies[_i].message);
        return;
    }
    ck_assert_str_eq(depend.slurm, dependencies[_i].slurm);
    ck_assert_pstr_eq(depend.watched, dependencies[_i].message);
}
END_TEST

static const struct {
    const char *text, *entries;
} variables[] = {
    {"A=1, B,C=", "A=1|B|C="},
    {"A='x,y',B=\"p,q\",C=r\\,s", "A=x,y|B=p,q|C=r,s"},
    {"A=it's,B=back\\slash,C=a\\ b=c", "A=it's|B=back\\slash|C=a b=c"},
    {"S=\\\\server\\$x\\,T=H:\\", "S=\\\\server\\$x\\|T=H:\\"},
    {"A=1,2x", NULL},
    {"A B", NULL},
};

START_TEST(variables_split_at_plain_commas)
{
    struct words entries = {0};
    struct builder joined = {0};

    ck_assert_int_eq(variables_parse(&pool, variables[_i].text, &entries, &err),
                     variables[_i].entries ? 0 : -1);
    for (size_t i = 0; variables[_i].entries && i < entries.count; i++)
        builder_join(&joined, "|", entries.item[i]);
    if (variables[_i].entries)
        ck_assert_str_eq(builder_finish(&joined, &pool), variables[_i].entries);
}
END_TEST

static const struct {
    const char *path, *mapped;
} paths[] = {
    {"H:\\jobs\\x", "/home/ann/jobs/x"}, {"h:/Jobs/", "/home/ann/Jobs/"},
    {"\\\\Files\\Lab\\a b", "/lab/a b"}, {"\\\\files\\lab\\big\\x", "/big/x"},
    {"\\\\files\\labs\\x", NULL},        {"C:\\x", NULL},
};

START_TEST(longest_prefix_maps_a_windows_path)
{
    struct pathmap map = {0};

    assert_ok(pathmap_add(&map, &pool, "H:", "/home/$USER", &err));
    assert_ok(pathmap_add(&map, &pool, "\\\\files\\lab\\", "/lab/", &err));
    assert_ok(pathmap_add(&map, &pool, "\\\\files\\lab\\big", "/big", &err));
    ck_assert_pstr_eq(pathmap_apply(&map, &pool, paths[_i].path, "ann", &err), paths[_i].mapped);
    if (!paths[_i].mapped)
        assert_contains(err.text, "path map in nodespec.lua");
}
END_TEST

START_TEST(only_our_own_values_are_inherited)
{
    static const char *const entries[] = {"NODESPEC_JOB=7", "NODESPEC_DEFAULT_A=4",
                                          "NODESPEC_DEFAULT_B=4"};
    struct inherited inherited;

    inherited_find(&inherited, entries, ARRAY_SIZE(entries));
    ck_assert(inherited_has(&inherited, "A=4") && inherited_has(&inherited, "PBS_NP=2"));
    ck_assert(!inherited_has(&inherited, "B=2") && !inherited_has(&inherited, "PBS_DEFAULT=x"));
    inherited_find(&inherited, entries, 0);
    ck_assert(!inherited_has(&inherited, "PBS_ARRAYID=2") &&
              inherited_has(&inherited, "NODESPEC_RECORD={}"));
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, value_has_its_usual_form, values);
    add_table_test(tests, resources_combine_into_a_shape, shapes);
    add_table_test(tests, refusal_names_cause, refusals);
    tcase_add_test(tests, own_shape_replaces_the_default_whole);
    tcase_add_test(tests, licences_take_slurms_form);
    add_table_test(tests, date_is_the_next_such_moment, dates);
    add_table_test(tests, array_takes_slurms_form, arrays);
    add_table_test(tests, dependency_takes_slurms_form, dependencies);
    add_table_test(tests, variables_split_at_plain_commas, variables);
    add_table_test(tests, longest_prefix_maps_a_windows_path, paths);
    tcase_add_test(tests, only_our_own_values_are_inherited);
}
