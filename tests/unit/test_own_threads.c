#include "lib/tasks/own_threads.h"
#include "tests/unit/unit.h"

#define NAME THREADS_VARIABLE
#define UNKNOWN OWN_THREADS_UNKNOWN

static const struct {
    const char *text;
    uint32_t most;
} scripts[] = {
    {"export " NAME "=1", 1},
    {"\t" NAME "=\"4\" ./a.out\r\n", 4},
    {NAME "=2; " NAME "=8; " NAME "=4", 8},
    {"declare -x " NAME "=$PBS_NP", UNKNOWN},
    {"export " NAME "=${" NAME ":-1}", 1},
    {": ${" NAME ":=2}", 2},
    {"[ -n \"$" NAME "\" ] || export " NAME "=3", 3},
    {"for " NAME " in 1 2; do", UNKNOWN},
    {"setenv " NAME " 6", 6},
    {"set -gx " NAME " 6", 6},
    {"mpirun -x " NAME "=4 a.out", 4},
    {"mpiexec -genv " NAME " 4 a.out", 4},
    {"mpiexec -env " NAME " 4 a.out", 4},
    {"srun --export=ALL," NAME "=2 a.out", 2},
    {"pbsdsh -e A," NAME "=2 a.out", 2},
    {"echo 'export " NAME "=2' > task.sh", 2},
    {"echo start; " NAME "=$N a.out", UNKNOWN},
    {"os.environ['" NAME "'] = '5'", 5},
    {"os.environ.setdefault(\"" NAME "\", \"5\")", 5},
    {"env = {\"" NAME "\": \"5\"}", 5},
    {"$ENV{" NAME "} = 5;", 5},
    {"Sys.setenv(" NAME " = 5)", 5},
    /* These only read it. */
    {"", 0},
    {NAME, 0},
    {"  # export " NAME "=1", 0},
    {"#PBS -v " NAME "=1", 0},
    {"./a.out -t $" NAME " -u ${" NAME "} -v ${" NAME ":-1}", 0},
    {"echo \"" NAME "=${" NAME ":-unset}\"", 0},
    {"env | grep ^" NAME "=", 0},
    {"[ \"$" NAME "\" = 4 ] && [ \"${" NAME "}\" = 4 ]", 0},
    {"printenv " NAME " 2>&1", 0},
    {"mpirun -x " NAME " -np 4 a.out", 0},
    {"mpirun -x " NAME "=$" NAME " a.out", 0},
    {"os.environ['" NAME "'] == '5' or os.getenv('" NAME "', 1)", 0},
    {"MY_" NAME "=1 " NAME "_MAX=2", 0},
};

START_TEST(count_that_a_script_sets)
{
    struct own_threads found = {0};

    own_threads_read(scripts[_i].text, &found);
    ck_assert_msg(found.most == scripts[_i].most, "%s: %u", scripts[_i].text, found.most);
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, count_that_a_script_sets, scripts);
}
