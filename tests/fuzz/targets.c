#include "tests/fuzz/targets.h"

#include "lib/formats/exchange.h"
#include "lib/formats/launch.h"
#include "lib/formats/notes.h"
#include "lib/formats/task_message.h"
#include "lib/oldsite/groups.h"
#include "lib/oldsite/maui.h"
#include "lib/oldsite/mom_config.h"
#include "lib/oldsite/nodesfile.h"
#include "lib/oldsite/pbsnodes.h"
#include "lib/oldsite/replay.h"
#include "lib/options/output.h"
#include "lib/options/sbatch_request.h"
#include "lib/options/script.h"
#include "lib/options/torque_cfg.h"
#include "lib/request/signals.h"
#include "lib/request/staging.h"
#include "lib/slurm/layout.h"
#include "lib/start/brief.h"
#include "lib/start/node_options.h"
#include "lib/tasks/own_threads.h"
#include "tests/unit/cluster.h"
#include "tests/unit/unit.h"

static const char *checked(const char *text)
{
    if (!text)
        errmsg_nomem(&err);
    return text;
}

static const char *plan_request(const struct request *request, const char *list,
                                struct plan_rules rules)
{
    struct inventory *inventory = usual_cluster((struct partition){.default_memory = {100, true}});
    struct record record = {
        .server = "s", .queue = "q", .extents = (struct extent[PLAN_MAX_COMPONENTS]){{0}}};
    struct plan plan;
    int result = inventory ? plan_list(inventory, list, *request, rules, &plan) : -1;

    inventory_destroy(inventory);
    if (result < 0)
        return NULL;
    for (; record.extent_count < plan.count; record.extent_count++)
        record.extents[record.extent_count] = plan.components[record.extent_count].extent;
    record.order = plan.order;
    record.order_count = plan.order_count;
    return record_for_comment(&record, plan.components[0].excluded, &pool, &err);
}

/* The first character picks the way in and the queue's rules. */
static const char *run_nodespec(const char *text)
{
    struct plan_rules rules = {.pack_nodes = *text & 4, .procs_per_node = *text & 8 ? 3 : 0};

    return plan_request(&(struct request){.submitted_by = (enum submit_command)(*text & 3)},
                        text + (*text != '\0'), rules);
}

/* Each line is one argument of qsub. */
static const char *run_values(const char *text)
{
    char *rest = pool_strdup(&pool, text), *word;
    struct written_options command = {0};
    struct pathmap map = {0};
    struct words words = {0};
    struct options options;
    const char *path;

    if (!checked(rest) || pathmap_add(&map, &pool, "H:", "/home/$USER", &err) < 0)
        return NULL;
    while ((word = strsep(&rest, "\n")))
        if (words_add(&words, &pool, word) < 0)
            return checked(NULL);
    if (written_from_command(&pool, words.item, words.count, &command, &err) < 0 ||
        options_read(&pool, &(struct written_options){0}, &command, 0, &options, &err) < 0)
        return NULL;
    path = options_text(&options, OPT_OUTPUT);
    if (path && path_is_windows(path) && !(path = pathmap_apply(&map, &pool, path, "ann", &err)))
        return NULL;
    path = output_pattern(
        &pool, &options,
        &(struct output_context){"n", "/w", "/w", (const char *[]){"HOME=/h"}, 1, NULL}, 'o', path,
        &err);
    return path ? checked(output_complete(&pool, path, "s", "q")) : NULL;
}

static const char *run_directives(const char *text)
{
    char *script = pool_strdup(&pool, text);
    struct sbatch_options own = {0};
    struct words notices = {0};
    struct options options;

    if (!checked(script) || script_clean(script, strlen(script), &err) < 0 ||
        sbatch_options_from_script(&pool, script, &own, &err) < 0 ||
        sbatch_request_read(&pool, script, &own, 0, &options, &notices, &err) < 0)
        return NULL;
    return question_encode(&(struct question){.request = options.request}, &pool, &err);
}

static const char *run_torque_cfg(const char *text)
{
    struct builder filter = {0};
    struct torque_cfg cfg;

    if (torque_cfg_parse(&pool, text, strlen(text), &cfg, &err) < 0)
        return NULL;
    builder_printf(&filter, "%s", cfg.filter ? cfg.filter : "");
    return checked(builder_finish(&filter, &pool));
}

/* The first character picks the parser. */
static const char *run_start(const char *text)
{
    char *rest = pool_strdup(&pool, text + (*text != '\0'));
    struct node_options options;
    struct staged_files files;
    struct launch launch;
    struct brief brief;
    uint64_t seconds;
    int signal;

    if (!checked(rest))
        return NULL;
    switch (*text) {
    case 'b':
        return brief_decode(&pool, rest, &brief, &err) < 0 ? NULL
                                                           : checked(brief_encode(&pool, &brief));
    case 'l':
        return launch_decode(&pool, rest, &launch, &err) < 0
                   ? NULL
                   : checked(launch_encode(&pool, &launch));
    case 'o':
        return node_options_parse(&pool, 1, &rest, &options, &err) < 0 ? NULL : options.dir;
    case 's':
        return staging_parse(&pool, rest, &files, &err) < 0 ? NULL : files.item[0].remote;
    default:
        return warning_parse(rest, &signal, &seconds, &err) < 0 ? NULL : "";
    }
}

static const char *run_request(const char *text)
{
    struct question question;
    struct answer answer;

    if (text_after(text, ANSWER_TAG))
        return answer_parse(&pool, text + strlen(ANSWER_TAG), &answer, &err) < 0
                   ? NULL
                   : answer_encode(&answer, &pool, &err);
    return question_parse(&pool, text, &question, &err) < 0
               ? NULL
               : plan_request(&question.request, "", (struct plan_rules){0});
}

/* Lines: a record, and then the hosts and CPUs of each component. Or a layout alone. */
static const char *run_record(const char *text)
{
    struct allocation given[PLAN_MAX_COMPONENTS];
    char *rest = pool_strdup(&pool, text);
    struct record record;
    struct layout layout;
    size_t count = 0;

    if (*text != '{')
        return layout_decode(&pool, text, &layout, &err) < 0
                   ? NULL
                   : checked(layout_encode(&pool, &layout));
    if (!checked(rest) || record_parse(&pool, strsep(&rest, "\n"), &record, &err) < 0)
        return NULL;
    for (; rest && count < PLAN_MAX_COMPONENTS; count++) {
        given[count].hosts = strsep(&rest, "\n");
        given[count].cpus = given[count].tasks = strsep(&rest, "\n");
    }
    if (layout_create(&pool, &record, given, count, NULL, &layout, &err) < 0 ||
        !record_for_node(&record, &pool, &err))
        return NULL;
    return checked(layout_encode(&pool, &layout));
}

/* What an owner can write in a job's comment, and the controller reads: a change, or the notes that
 * hold one. */
static const char *run_change(const char *text)
{
    struct change change;

    if (*text != '{')
        text = job_notes_read(&pool, text).change;
    if (!checked(text) || change_parse(&pool, text, &change, &err) < 0)
        return NULL;
    return checked(change_encode(&change, &pool));
}

/* A text that starts with '#' is a nodes file. */
static const char *run_qmgr(const char *text)
{
    struct store store = {.pool = &pool}, again = {.pool = &pool};
    struct qmgr_editor editor = {.store = &store, .lenient = true};
    struct old_nodes nodes = {.pool = &pool};
    struct qmgr_command *command = NULL;
    unsigned line;
    int result = *text == '#' ? old_nodes_parse(&nodes, text, &line, &err)
                              : qmgr_parse(&pool, text, &command, &line, &err);

    old_nodes_release(&nodes);
    for (; result == 0 && command; command = command->next)
        result = command->verb <= QMGR_UNSET ? qmgr_edit(&editor, command, &err) : 0;
    if (result < 0 || qmgr_finish(&editor, &err) < 0 || !checked(text = store_format(&store)))
        return NULL;
    return store_parse(&again, text, &err) < 0 ? NULL : text;
}

/* The first character picks the file of an old site. */
static const char *run_oldsite(const char *text)
{
    struct old_settings settings = {.pool = &pool};
    const char *content = text + (*text != '\0');
    struct old_node_status *nodes;
    struct old_identity *identities;
    unsigned line = 0;
    int result;

    if (*text == 'x')
        result = old_pbsnodes_parse(&pool, content, &nodes, &line, &err);
    else if (*text == 'g')
        result = old_groups_parse(&pool, content, &identities, &line, &err);
    else if (*text == 'u')
        result = old_users_parse(&pool, content, &identities, &line, &err);
    else if (*text == 'p')
        result = old_mom_parse(&settings, "f", content, &line, &err);
    else
        result = old_maui_parse(&settings, "f", content, &line, &err);
    old_settings_release(&settings);
    return result < 0 ? NULL : checked(pool_printf(&pool, "%u %zu", line, settings.count));
}

static int has_no_groups(struct pool *memory, const char *user, struct words *groups)
{
    (void)memory;
    (void)user;
    (void)groups;
    return -1;
}

static const char *run_replay(const char *text)
{
    static const struct policy_source source = {
        .lua = "queue 'any' { route = 'short' } queue 'short' { route_only = true, groups = 'g' }"};
    struct inventory *inventory = usual_cluster((struct partition){0});
    struct replay replay = {.inventory = inventory, .look_up = has_no_groups};
    struct job_log log = {.stream = fmemopen((char *)text, strlen(text), "r")};
    int result = -1;

    if (inventory && log.stream)
        replay.policy = policy_create(&source, &err);
    if (replay.policy) {
        do
            result = replay_next(&replay, &log, "log", &err);
        while (result > 0);
    }
    causes_sort(&replay.causes);
    text = pool_printf(&pool, "%d of %d, %zu causes", (int)replay.accepted, (int)replay.jobs,
                       replay.causes.count);
    if (log.stream)
        fclose(log.stream);
    job_log_release(&log);
    policy_destroy(replay.policy);
    replay_release(&replay);
    inventory_destroy(inventory);
    return result == 0 ? checked(text) : NULL;
}

/* The text is read as a launcher's message, and as a script that may set its threads. */
static const char *run_tasks(const char *text)
{
    char *line = pool_printf(&pool, "%.*s\n", (int)strcspn(text, "\n"), text);
    struct own_threads threads = {0};
    struct builder again = {0};
    struct task_request request;
    struct message message;

    if (!checked(line))
        return NULL;
    message = message_parse(line, strlen(line));
    if (message.kind != MESSAGE_START)
        message_add_output(&again, &message);
    else if (message_parse_request(&pool, &message, &request) == 0)
        message_add_request(&again, message.task, &request);
    else
        return checked(NULL);
    own_threads_read(text, &threads);
    builder_printf(&again, "%u", threads.most);
    return checked(builder_finish(&again, &pool));
}

const struct target targets[TARGET_COUNT] = {
    {"nodespec",
     run_nodespec,
     {"0nodes=1:ppn=2+c3+1:master+3:compute+1:gpus=1:shared,pmem=1gb",
      "3nodes=m1+2:compute#excl,mem=1.5gb", "4nodes=6:ppn=2+1:master,walltime=1:00",
      "8procs=7,feature=compute:standard,gres=a:2%b", "0procs=9,tpn=4,host=c2",
      "0procs=9,vmem=1g,feature=mem|master,excludenodes=c[1-2]:f1",
      "0select=2:ncpus=2:mpiprocs=2:ompthreads=1:mem=1g+host=f1:ngpus=1,place=pack:excl"}},
    {"values",
     run_values,
     {"-t1-9,12%2\n-o\nhost:~/${PBS_JOBID}.$PBS_JOBNAME%\n-a\n202701021504.05\n-p-3\n-mabe\n-Ma@b",
      "-J\n1-9:2\n-oH:\\x\\^array_index^\n-q\nq@s\n-S/a@b,/c",
      "-Wdepend=afterok:1.s:2[3],afteranyarray:4[],umask=022,x=GRES:a@1;QOS:b\n-vA='x,y',B,C=a\\,"
      "b\n-F'a b' \"$X\" \\$\nscript"}},
    {"directives",
     run_directives,
     {"\xef\xbb\xbf#!/bin/sh\r\n#PBS -N 'a' \\\r\n#PBS -l nodes = 2:ppn=2, mem=1g # c\r\n#PBS -k "
      "oe -o H:\\x\\\r\ntrue",
      "#SBATCH -N2 -c 2 --time=1-2 --mem 1G -C a&b --array=1-3 --exclusive\n#PBS -l "
      "nodes=1:a:gpus=1",
      "#SBATCH --nodespec=procs=4 -n3 -w c1 --gres=gpu:1 --mem-per-cpu=9\n"}},
    {"torque_cfg",
     run_torque_cfg,
     {"SUBMITFILTER = /f # c\r\nVALIDATEPATH false\nQSUBSLEEP 1\nQSUBSLEEP 2\nCLIENTRETRY x\nODD"}},
    {"start",
     run_start,
     {"bis_first=1 name=a%20b stage_in=/a stage_in=h:b status=-11", "lshell=/bin/sh argument=%01A",
      "oprologalarm=60", "sa@b/c@ann@head:/x, in@h:in", "wSIGUSR1@1:00"}},
    {"request",
     run_request,
     {"{\"v\":1,\"door\":2,\"queue\":\"q\",\"array_size\":2,\"node_memory_mb\":9,\"resources\":{"
      "\"nodes\":\"1:master+2\"},\"attributes\":{\"umask\":\"0\"}}",
      ANSWER_TAG "{\"verdict\":3,\"shape\":[{\"nodes\":1}],\"paths\":{\"from\":[\"H:\"],\"to\":[\"/"
                 "h\"]},\"notices\":[\"a\"]}"}},
    {"record",
     run_record,
     {"{\"v\":1,\"server\":\"s\",\"queue\":\"q\",\"resources\":{\"mem\":\"1g\"},\"components\":[{"
      "\"units\":2,\"cpus\":1,\"ranks\":1},{\"units\":3,\"floating\":1,\"cpus\":1,"
      "\"ranks\":2}],\"order\":[\"b\",{\"nodes\":1,\"among\":\"a,c[1-3]\"},{\"component\":1,"
      "\"nodes\":2}],\"workers\":{\"name\":\"w\"}}\na,b\n1(x2)\nc[08-09]\n2,1",
      "m1:0:2:2:0:0 c[1-3,7]:1:4:2:1:2"}},
    {"change",
     run_change,
     {"{\"id\":7,\"queue\":\"q\",\"resources\":{\"nodes\":\"1:a+2\"},\"user_hold\":1,"
      "\"replaces_depend\":1,\"depend\":\"on:2\"}",
      "mine nodespec={\"walltime\":60,\"change\":{\"id\":1,\"queue\":\"\"}}"}},
    {"qmgr",
     run_qmgr,
     {"create queue a queue_type = Execution, resources_default.nodes = 1:b+2\ns q a acl_users += "
      "\"x,y\"; unset queue a acl_users\nset server default_queue = a\n"
      "c q r\ns q r route_destinations = a\nd q r\np s",
      "#\nc[1-3]:ts np=2 gpus=1 fast\n"}},
    {"oldsite",
     run_oldsite,
     {"mUSERCFG[a] MAXJOB[USER] = 1, 2 \\\r\n F+=\"x y\" # c\n#INCLUDE f\nSRDAYS[b] MON\nFSDEPTH=3",
      "p$usecp *:/a /a # c\r\n$usecp b\nKEY = value", "ga:x:7:b, c\n+\nd::8", "ua:x:1:2:A:/h:/s",
      "x<Data><Node><name>a</name><np>2</np><properties>b,c</properties></Node></Data>",
      "x<Data><Node><name>a</name><status>a=b,physmem=9kb</status></Node></Data>",
      "x<Data><Node><name>a</name><state>offline</state><note>n</note></Node></Data>"}},
    {"replay",
     run_replay,
     {"01/02/2026 03:04:05;S;1.s;user=a group=g jobname=a b queue=short Resource_List.ncpus=1 "
      "Resource_List.nodes=1:master+2:ppn=2\r\n01/02/2026 03:04:06;E;1.s;user=a queue=short\nx",
      "1;E;2[3].s;user=b account=\"c\" queue=batch ctime=1 Resource_List.nodes=1:old end=2\n"
      "1;E;3.s;user=b queue=batch Resource_List.select=2:mem=1gb Resource_List.mem=2gb\n1;Q;4;"}},
    {"tasks",
     run_tasks,
     {"\036S2 0 0\\00\\01\\08\\01\\0a\\0B=\\n\\0",
      "\036o2 0 a\\\\\nsetenv OMP_NUM_THREADS 2; : ${OMP_NUM_THREADS:=3}"}},
};
