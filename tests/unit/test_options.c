/* Scripts, directives and options together: under qsub, and under sbatch. */
#include "lib/options/job_fields.h"
#include "lib/options/output.h"
#include "lib/options/sbatch_request.h"
#include "lib/options/split.h"
#include "lib/options/torque_cfg.h"
#include "tests/unit/unit.h"

static struct words words_of(const char *line)
{
    struct words words = {0};

    assert_ok(split_directive(&pool, &(struct script_cursor){.at = line}, "#", &words, &err));
    return words;
}

static int read_options(const char *script, const char *line, struct options *options)
{
    struct written_options directives = {0}, command = {0};
    struct words words = words_of(line);
    char *text = pool_strdup(&pool, script);

    *options = (struct options){0};
    if (script_clean(text, strlen(text), &err) < 0 ||
        written_from_command(&pool, words.item, words.count, &command, &err) < 0 ||
        written_from_script(&pool, text, "#PBS", &directives, &err) < 0) {
        options->fault_line = directives.fault_line;
        return -1;
    }
    return options_read(&pool, &directives, &command, 0, options, &err);
}

/* The name, then each resource. */
static const char *summary(const struct request *request)
{
    struct builder text = {0};

    builder_printf(&text, "%s", request->name ? request->name : "-");
    for (int id = 0; id < RES_COUNT; id++)
        if (request->resources.item[id].text)
            builder_printf(&text, " %s=%s", resource_name(id), request->resources.item[id].text);
    return builder_finish(&text, &pool);
}

static const struct {
    const char *script, *line, *summary;
} scripts[] = {
    {"#!/bin/sh\n\n:\n # c\n\t#PBS\t-N a\n#PBS-lnodes=2\ntrue\n#PBS -N b\n", "", "a nodes=2"},
    {"\xef\xbb\xbf#PBS -N a\r\n#PBS -l nodes=2\r\n", "", "a nodes=2"},
    {"#PBS -N a\r#PBS -l nodes=2\r", "", "a nodes=2"},
    {"#PBS\xc2\xa0-N\xc2\xa0"
     "a",
     "", "a"},
    {"#PBS -N a#b # it's -l nodes=2\n#PBS -l nodes=2#x // two", "", "a#b nodes=2#x"},
    {"#PBS -N 'a' \\\n#PBS -l nodes=1+\\\n2\n", "", "a nodes=1+2"},
    {"#PBS -l nodes = 2 : ppn=2, mem=1g -N a", "", "a nodes=2:ppn=2 mem=1gb"},
    {"##PBS -N a\n# PBS -N b\n#PBS_O_WORKDIR -N c\n#pbs is fine\n#SBATCH -J d\n#PBS\n", "", "-"},
    {"#PBS -l nodes=2,walltime=abc -N a", "job.sh -Vhlwalltime=60 -Nb",
     "b nodes=2 walltime=00:01:00"},
    {"#PBS -l nodes=2:ppn=2", "-l procs=3", "- procs=3"},
    {"#PBS -W x=\\\"NACCESSPOLICY:SINGLEJOB\\\" -W x=GRES:a@2;FLAGS:ADVRES:r.1", "",
     "- advres=r.1 gres=a@2 naccesspolicy=singlejob"},
    {"#PBS -W x=nmatchpolicy:exactnode,umask=022,depend=afterok:1,afterany:2 -n", "",
     "- naccesspolicy=singlejob"},
};

START_TEST(script_reads_as_written)
{
    struct options options;

    assert_ok(read_options(scripts[_i].script, scripts[_i].line, &options));
    ck_assert_str_eq(summary(&options.request), scripts[_i].summary);
}
END_TEST

static const struct {
    const char *script;
    unsigned line;
    int status;
    const char *message;
} refusals[] = {
    {" \n", 0, 1, "empty"},
    {"\xff\xfe#", 0, 1, "UTF-16"},
    {"#\n#PBS -N \"a\n", 2, 1, "close the quote"},
    {"#PBS -N\n#PBS -l nodes=2", 1, 2, "a value must follow"},
    {"#PBS -Y", 1, 2, "-Y: unknown option"},
    {"#PBS -l nodes=2 walltime=10", 1, 2, "put ',' between resources"},
    {"#PBS \xe2\x80\x93N a", 1, 2, "typographic dash"},
    {"#pbs -N a", 1, 2, "write #PBS"},
    {"#PBS -N a\n#PBS -l mem=x\n#PBS -q b", 2, 168, "not a size"},
    {"#PBS -N 'a b'", 1, 2, "use '_'"},
    {"#PBS -j y", 1, 2, "give oe, eo or n"},
    {"#PBS -S bash", 1, 2, "full path"},
    {"#PBS -M -oProxy", 1, 2, "not a list of addresses"},
    {"#PBS -p 1024", 1, 2, "-1024 to 1023"},
    {"#PBS -D /x", 1, 2, "-D: Slurm cannot"},
    {"#PBS -c enabled", 1, 2, "no checkpoints"},
    {"#PBS -C x", 1, 2, "on the command line"},
    {"#PBS -X", 1, 2, "add -I"},
    {"#PBS -I -t 1-2", 0, 2, "cannot be an array"},
    {"#PBS -W stagein=a:c", 1, 2, "with the node's path first"},
    {"#PBS -W stageout=a@-oProxyCommand:c", 1, 2, "names no file to copy"},
    {"#PBS -l signal=USR1", 1, 168, "like SIGUSR1@60"},
    {"#PBS -l signal=URS1@60", 1, 167, "did you mean USR1"},
    {"#PBS -W umask=9", 1, 2, "in octal"},
    {"#PBS -W x=FLAGS:PREEMPTOR", 1, 2, "cannot be honoured"},
};

START_TEST(refusal_names_line_and_cause)
{
    struct options options;

    ck_assert_int_eq(read_options(refusals[_i].script, "", &options), -1);
    assert_contains(err.text, refusals[_i].message);
    ck_assert_int_eq(err.status, refusals[_i].status);
    ck_assert_uint_eq(options.fault_line, refusals[_i].line);
}
END_TEST

static bool is_folder(const char *path)
{
    return strcmp(path, "/w/logs") == 0;
}

static const struct {
    const char *directive, *pattern, *message;
} outputs[] = {
    {"", "/w/n%%.o%j", NULL},
    {"-o logs", "/w/logs/n%%.o%j", NULL},
    {"-o 'a b%j'", "/w/a b%%j", NULL},
    {"-o host:/x/${PBS_JOBNAME}.$PBS_JOBID", "/x/n%%.%j.head", NULL},
    {"-o host:x", "/h/x", NULL},
    {"-o ~/$PBS_QUEUE$V$", "/h/batch%%Z$", NULL},
    {"-o $PBS_O_WORKDIR/x", "/w/x", NULL},
    {"-o x -k oe", "/h/n%%.o%j", NULL},
    {"-t 1-2", "/w/n%%.o%A-%a", NULL},
    {"-t 1-2 -k o", "/h/n%%-%a.o%A", NULL},
    {"-t 1-2 -o x.$PBS_JOBID", "/w/x.%A[%a].head-%a", NULL},
    {"-t 1-2 -o /dev/null", "/dev/null", NULL},
    {"-J 1-2", "/w/n%%.o%A.%a", NULL},
    {"-J 1-2 -o x.^array_index^", "/w/x.%a", NULL},
    {"-o $NONE", NULL, "-o: $NONE has no value"},
    {"-o $PBS_ARRAYID", NULL, "has no value"},
    {"-o ${V:-x}", NULL, "needs a shell"},
    {"-o ~bob/x", NULL, "another user's home"},
    {"-o a\\b", NULL, "backslash"},
    {"-o H:\\logs\\", NULL, "H:\\logs\\ is a Windows path"},
};

START_TEST(output_has_torques_name)
{
    static const char *const variables[] = {"HOME=/h", "V=%Z"};
    const struct output_context context = {"n%",     "/w", "/w", variables, ARRAY_SIZE(variables),
                                           is_folder};
    struct options options;
    const char *pattern;

    assert_ok(
        read_options(pool_printf(&pool, "#PBS %s\ntrue\n", outputs[_i].directive), "", &options));
    pattern =
        output_pattern(&pool, &options, &context, 'o', options_text(&options, OPT_OUTPUT), &err);
    ck_assert_pstr_eq(pattern ? output_complete(&pool, pattern, "head", "batch") : NULL,
                      outputs[_i].pattern);
    if (outputs[_i].message)
        assert_contains(err.text, outputs[_i].message);
}
END_TEST

static const struct {
    const char *script, *line, *summary, *message;
} sbatches[] = {
    {"#PBS -l nodes=2:a:ppn=2 -N p", "-N3 -J s", "s nodes=3:ppn=2:a", NULL},
    {"#PBS -l nodes=2:ppn=2", "--ntasks 3", "- procs=3", NULL},
    {"#PBS -l nodes=2:a:ppn=2", "-n3", "- select=3:ncpus=1:mpiprocs=1:ompthreads=1:a place=free",
     NULL},
    {"#PBS -l nodes=2:ppn=2", "-Hc4", "- select=2:ncpus=8:mpiprocs=2:ompthreads=4 place=scatter",
     NULL},
    {"#PBS -l nodes=1:a+2:b", "-N2 -n4", "- nodes=2:ppn=2", NULL},
    {"#PBS -l nodes=1:gpus=2", "--gres=gpu:a100:1", "- nodes=1:ppn=1", NULL},
    {"#SBATCH -t 1-2\n#PBS -l walltime=10", "", "- walltime=26:00:00", NULL},
    {"#SBATCH -t 1-2\n#PBS -l walltime=10", "--time 90", "- walltime=01:30:00", NULL},
    {"#PBS -l nodes=2,pmem=1gb", "--mem=512 --cons a&b", "- nodes=2 feature=a&b mem=1gb", NULL},
    {"#PBS -l nodes=2", "--nodespec=1:a+1:b --exclusive x.sh -N9",
     "- nodes=1:a+1:b naccesspolicy=singlejob", NULL},
    {"#PBS -l nodes=2", "--ignore-pbs --nodespec procs=3,mem=1g", "- procs=3 mem=1gb", NULL},
    {"#PBS -l nodes=2", "-N2-4", NULL, "one whole number"},
    {"#PBS -l nodes=2", "-N2 -n3", NULL, "do not divide evenly"},
    {"#PBS -l nodes=2", "-C a|b", NULL, "features joined by '&'"},
    {"true", "--nodespec=1+1:b -N2", NULL, "several parts"},
    {"true", "--nodespec=1 : -N1", NULL, "whole job"},
    {"#PBS -l nodes=2", "-HO", NULL, "--overcommit"},
    {"#PBS -I", "", NULL, "submit with qsub"},
};

START_TEST(sbatchs_own_options_win)
{
    struct words words = words_of(sbatches[_i].line), notices = {0};
    const char *script = sbatches[_i].script;
    struct sbatch_options own = {0};
    struct options options;

    assert_ok(sbatch_options_from_script(&pool, script, &own, &err));
    sbatch_options_from_words(words.item, words.count, &own);
    ck_assert(sbatch_job_is_ours(script, &own));
    ck_assert_int_eq(sbatch_request_read(&pool, script, &own, 0, &options, &notices, &err),
                     sbatches[_i].summary ? 0 : -1);
    if (sbatches[_i].summary)
        ck_assert_str_eq(summary(&options.request), sbatches[_i].summary);
    else
        assert_contains(err.text, sbatches[_i].message);
}
END_TEST

static const char *const natives[] = {"#!/bin/sh\n#SBATCH -n2\n",
                                      "#!/bin/sh\ncat <<E\n#PBS -l nodes=2\nE\n",
                                      "#PBS is gone\n##PBS -N a\n#pbs -N a\n"};

START_TEST(script_without_directives_is_native)
{
    ck_assert(!sbatch_job_is_ours(natives[_i], &(struct sbatch_options){0}));
}
END_TEST

static const struct {
    const char *text;
    enum torque_cfg_use use; /* of the last line */
    const char *why, *filter;
} settings[] = {
    {"SUBMITFILTER /f", CFG_IN_FORCE, NULL, "/f"},
    {"\xef\xbb\xbf# old\r\n\r\n\tsubmitfilter = /f # new\r\n", CFG_IN_FORCE, NULL, "/f"},
    {"#SUBMITFILTER /f\rCLIENTRETRY -1\r", CFG_IN_FORCE, NULL, NULL},
    {"SUBMITFILTER /f\nSUBMITFILTER /g", CFG_NO_EFFECT, "line 1 gives it too", "/f"},
    {"SERVERHOST old", CFG_NO_EFFECT, "SlurmctldHost", NULL},
    {"SUBMITFILTR /f", CFG_UNKNOWN, "did you mean SUBMITFILTER?", NULL},
    {"SUBMITFILTER /f -x", CFG_WRONG, "no arguments", NULL},
    {"SUBMITFILTER", CFG_WRONG, "full path", NULL},
    {"VALIDATEPATH no", CFG_WRONG, "give true or false", NULL},
    {"QSUBSLEEP 1s", CFG_WRONG, "a number of seconds", NULL},
};

START_TEST(torque_cfg_says_what_each_line_does)
{
    const char *text = settings[_i].text;
    struct torque_cfg cfg;

    assert_ok(torque_cfg_parse(&pool, text, strlen(text), &cfg, &err));
    ck_assert_pstr_eq(cfg.filter, settings[_i].filter);
    ck_assert_int_eq(cfg.lines[cfg.line_count - 1].use, settings[_i].use);
    if (settings[_i].why)
        assert_contains(cfg.lines[cfg.line_count - 1].why, settings[_i].why);
}
END_TEST

static const struct {
    const char *line, *arguments;
} translations[] = {
    {"-l nodes=2 -m n -p 5", ""},
    {"-N a -P lab -t 1-3%2 -h -f", "--job-name=a --account=lab --array=1-3%2 --hold --no-kill"},
    {"-m bf -M a@b -p -9 -r N", "--mail-type=BEGIN,FAIL --mail-user=a@b --nice=9 --no-requeue"},
    {"-W umask=022,depend=afterok:1.s -ry", "--dependency=afterok:1 --requeue"},
    {"-I -r y", ""},
};

START_TEST(options_become_slurms)
{
    struct job_fields fields;
    struct words argv = {0};
    struct options options;

    assert_ok(read_options("true", translations[_i].line, &options));
    fields = job_fields_of(&options);
    assert_ok(job_fields_to_arguments(&fields, &pool, &argv));
    ck_assert_str_eq(words_join(&argv, &pool, " "), translations[_i].arguments);
}
END_TEST

static const char *const short_fields[] = {"-A", "-M", "-P"};

START_TEST(value_past_slurms_field_is_refused)
{
    const char *option = short_fields[_i];
    struct options options;

    assert_ok(read_options("true", pool_printf(&pool, "%s %01024d", option, 0), &options));
    ck_assert_int_eq(read_options("true", pool_printf(&pool, "%s %01025d", option, 0), &options),
                     -1);
    assert_contains(err.text,
                    pool_printf(&pool, "%s: the value is over the limit of 1024", option));
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, script_reads_as_written, scripts);
    add_table_test(tests, refusal_names_line_and_cause, refusals);
    add_table_test(tests, output_has_torques_name, outputs);
    add_table_test(tests, sbatchs_own_options_win, sbatches);
    add_table_test(tests, torque_cfg_says_what_each_line_does, settings);
    add_table_test(tests, options_become_slurms, translations);
    add_table_test(tests, value_past_slurms_field_is_refused, short_fields);
    add_table_test(tests, script_without_directives_is_native, natives);
}
