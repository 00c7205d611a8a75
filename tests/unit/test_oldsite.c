#include "tests/unit/unit.h"

#include "lib/oldsite/dump.h"
#include "lib/oldsite/groups.h"
#include "lib/oldsite/maui.h"
#include "lib/oldsite/mom_config.h"
#include "lib/oldsite/pbsnodes.h"

#include <inttypes.h>

struct reading {
    const char *text, *result;
};

static const char *failure(unsigned line)
{
    return pool_printf(&pool, "%u: %s", line, err.text);
}

/* Releases the settings, and returns each as "LINE KIND[NAME] KEY=VALUE". */
static const char *listed(struct old_settings *settings)
{
    struct builder text = {0};

    for (const struct old_setting *each = settings->first; each; each = each->next) {
        builder_join(&text, "; ", pool_printf(&pool, "%u ", each->line));
        if (*each->kind || *each->name)
            builder_printf(&text, "%s[%s] ", each->kind, each->name);
        builder_printf(&text, "%s%s=%s", each->key, old_setting_before(each) ? "+" : "",
                       each->value);
    }
    old_settings_release(settings);
    return builder_finish(&text, &pool);
}

static const struct reading maui_files[] = {
    {"FSDECAY 0.8", "1 FSDECAY=0.8"},
    {"\r\n\tFSDECAY\t= 0.8 # why\r\n# FSDEPTH 3\rADMIN1 root maui",
     "2 FSDECAY=0.8; 4 ADMIN1=root maui"},
    {"USERCFG[bob] MAXJOB=3 MAXPROC=12,16",
     "1 USERCFG[bob] MAXJOB=3; 1 USERCFG[bob] MAXPROC=12,16"},
    {"usercfg [ Bob ] maxjob = 3 MAXPROC=12, 16",
     "1 usercfg[Bob] maxjob=3; 1 usercfg[Bob] MAXPROC=12,16"},
    {"USERCFG[a] MAXJOB= MAXPROC=2", "1 USERCFG[a] MAXJOB=; 1 USERCFG[a] MAXPROC=2"},
    {"CLASSCFG[a] MAXJOB[USER]=2 \\\n  PRIORITY=-5\nLOGLEVEL 3",
     "1 CLASSCFG[a] MAXJOB[USER]=2; 1 CLASSCFG[a] PRIORITY=-5; 3 LOGLEVEL=3"},
    {"NODECFG[DEFAULT] PRIORITYF=\"- LOAD + SPEED\"",
     "1 NODECFG[DEFAULT] PRIORITYF=- LOAD + SPEED"},
    {"NODECFG[n] FEATURES=a\nNODECFG[n] FEATURES+=b",
     "1 NODECFG[n] FEATURES=a; 2 NODECFG[n] FEATURES+=b"},
    {"SRHOSTLIST[a] n1 n2\nSRFEATURES[a] x",
     "1 SRCFG[a] HOSTLIST=n1 n2; 2 SRCFG[a] NODEFEATURES=x"},
    {"RESERVATIONDEPTH[0] 4", "1 [0] RESERVATIONDEPTH=4"},
    {"QOSCFG[bare]", "1 QOSCFG[bare] ="},
    {"FSDEPTH" TEXT_NO_BREAK_SPACE "7 \\", "1 FSDEPTH=7"},
    {"#INCLUDE fs.cfg\n#INCLUDED above", "1 #INCLUDE=fs.cfg"},
    {"\nUSERCFG[bob MAXJOB=3", "2: \"USERCFG[bob MAXJOB=3\" has a [ that is not closed; add ]"},
};

START_TEST(maui_file_is_read)
{
    struct old_settings settings = {.pool = &pool};
    unsigned line;
    int result = old_maui_parse(&settings, "f", maui_files[_i].text, &line, &err);
    const char *found = listed(&settings);

    ck_assert_str_eq(result < 0 ? failure(line) : found, maui_files[_i].result);
}
END_TEST

static const struct reading mom_files[] = {
    {"$tmpdir\t/a # why\r\n\r\n#$x 1\r\nsize[fs=/tmp]", "1 $tmpdir=/a; 4 size[fs=/tmp]"},
    {"$usecp *:/a /a\n$USECP *:/b /b", "1 $usecp=*:/a /a; 2 $USECP+=*:/b /b"},
    {"$prologalarm = 30", "1 $prologalarm=30"},
};

START_TEST(mom_config_is_read)
{
    struct old_settings settings = {.pool = &pool};
    unsigned line;

    assert_ok(old_mom_parse(&settings, "f", mom_files[_i].text, &line, &err));
    ck_assert_str_eq(listed(&settings), mom_files[_i].result);
}
END_TEST

static const struct reading group_files[] = {
    {"a:x:7:ann, bob\r\n\r\n# note\n+:::\nb::8:\nc:x:9", "a 7 ann bob; b 8; c 9"},
    {"a:x:7:\na,x,8,bob",
     "2: the line is not NAME:x:GID:MEMBER,MEMBER; save it again with getent group"},
    {"ann:x:7:7:Ann:/home/ann:/bin/sh",
     "1: the line is not NAME:x:GID:MEMBER,MEMBER; save it again with getent group"},
};

START_TEST(groups_are_read)
{
    struct builder text = {0};
    struct old_identity *group;
    unsigned line;

    if (old_groups_parse(&pool, group_files[_i].text, &group, &line, &err) < 0) {
        ck_assert_str_eq(failure(line), group_files[_i].result);
        return;
    }
    for (; group; group = group->next) {
        builder_join(&text, "; ", pool_printf(&pool, "%s %u", group->name, group->id));
        for (size_t i = 0; i < group->members.count; i++)
            builder_join(&text, " ", group->members.item[i]);
    }
    ck_assert_str_eq(builder_finish(&text, &pool), group_files[_i].result);
}
END_TEST

START_TEST(users_are_read)
{
    struct old_identity *user;
    unsigned line;

    assert_ok(old_users_parse(&pool, "ann:x:1001:77:Ann:/home/ann:/bin/sh\n", &user, &line, &err));
    ck_assert_str_eq(user->name, "ann");
    ck_assert_uint_eq(user->id, 1001);
    ck_assert_uint_eq(user->group_id, 77);
    ck_assert_int_eq(old_users_parse(&pool, "lab:x:7:ann", &user, &line, &err), -1);
}
END_TEST

static const struct reading pbsnodes_files[] = {
    {"<Data><Node><name>a</name><state>down,offline</state><np>4</np><note>R&amp;D</note></Node>"
     "<Node><name>b</name><gpus>2</gpus><properties>x,y</properties>"
     "<status>totmem=9kb,physmem=8388608kb,ncpus=8</status></Node></Data>",
     "a 4 0 0 offline R&D; b 0 2 8192 x y"},
    {"\n<?xml version=\"1.0\"?>\r\n<Data>\r\n <Node>\r\n  <name> a </name>\r\n "
     "</Node>\r\n</Data>\r\n",
     "a 0 0 0"},
    {"<Data><Node><name>a</name></Node>",
     "1: is not the whole XML of pbsnodes -x; save it again with that command"},
    {"a\n     state = free\n",
     "1: is not the whole XML of pbsnodes -x; save it again with that command"},
    {"<Data>\n<Node><np>2</np></Node></Data>", "2: a <Node> has no <name>, or one that is no name"},
};

START_TEST(pbsnodes_is_read)
{
    struct old_node_status *each;
    struct builder text = {0};
    unsigned line;

    if (old_pbsnodes_parse(&pool, pbsnodes_files[_i].text, &each, &line, &err) < 0) {
        ck_assert_str_eq(failure(line), pbsnodes_files[_i].result);
        return;
    }
    for (; each; each = each->next) {
        builder_join(&text, "; ", each->node.name);
        builder_printf(&text, " %u %u %" PRIu64, each->node.slots, each->node.gpus,
                       each->megabytes);
        for (size_t i = 0; i < each->node.properties.count; i++)
            builder_join(&text, " ", each->node.properties.item[i]);
        if (each->offline)
            builder_printf(&text, " offline %s", each->note);
    }
    ck_assert_str_eq(builder_finish(&text, &pool), pbsnodes_files[_i].result);
}
END_TEST

START_TEST(dump_and_nodes_are_listed_by_line)
{
    struct old_settings settings = {.pool = &pool};
    struct old_nodes nodes = {.pool = &pool, .settings = &settings};
    struct qmgr_editor editor = {.store = &(struct store){.pool = &pool}, .lenient = true};
    unsigned line;

    assert_ok(old_dump_parse(
        &settings, &editor, &nodes, "f",
        "c q a\n#\ns q a acl_users = x\ns q a acl_users += y\ns s odd = 1\np s", &line, &err));
    assert_ok(old_nodes_parse(&nodes, "\nn1 np=2 num_node_boards=1", &line, &err));
    old_nodes_release(&nodes);
    ck_assert_str_eq(listed(&settings),
                     "1 queue[a] =; 3 queue[a] acl_users=x; 4 queue[a] acl_users+=y; "
                     "5 server[] odd=1; 2 node[n1] =np=2 num_node_boards=1; "
                     "2 node[n1] num_node_boards=1");
}
END_TEST

START_TEST(fate_reaches_what_a_line_adds_to_and_only_gets_worse)
{
    struct old_settings settings = {.pool = &pool};
    struct old_setting *last;
    unsigned line;

    assert_ok(old_maui_parse(&settings, "f", "ACFG[a] K=1\nACFG[a] K=2\nacfg[a] k+=3\nACFG[A] K=4",
                             &line, &err));
    last = old_settings_find(&settings, OLD_MAUI, "ACFG", "a", "K");
    old_settings_release(&settings);
    ck_assert_uint_eq(last->line, 3);
    old_setting_mark(last, FATE_APPROXIMATED, "nearly");
    old_setting_mark(last, FATE_CARRIED, "wholly");
    ck_assert_str_eq(last->earlier->note, "nearly");
    ck_assert_int_eq(settings.first->fate, FATE_OPEN);
}
END_TEST

START_TEST(too_many_settings_are_refused)
{
    struct old_settings settings = {.pool = &pool, .count = OLD_MAX_SETTINGS};
    unsigned line;

    ck_assert_int_eq(old_maui_parse(&settings, "f", "FSDEPTH 1", &line, &err), -1);
    assert_contains(err.text, "over the limit of 200000 settings");
}
END_TEST

void unit_tests(TCase *tests)
{
    add_table_test(tests, maui_file_is_read, maui_files);
    add_table_test(tests, mom_config_is_read, mom_files);
    add_table_test(tests, groups_are_read, group_files);
    add_table_test(tests, pbsnodes_is_read, pbsnodes_files);
    tcase_add_test(tests, users_are_read);
    tcase_add_test(tests, dump_and_nodes_are_listed_by_line);
    tcase_add_test(tests, fate_reaches_what_a_line_adds_to_and_only_gets_worse);
    tcase_add_test(tests, too_many_settings_are_refused);
}
