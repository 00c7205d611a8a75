/* import.c: nodespec import, which turns an old server's configuration into ours and Slurm's. */
#include "commands/nodespec/import/accounts.h"
#include "commands/nodespec/import/folder.h"
#include "commands/nodespec/import/history.h"
#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/mom.h"
#include "commands/nodespec/import/output.h"
#include "commands/nodespec/import/people.h"
#include "commands/nodespec/import/policy_text.h"
#include "commands/nodespec/import/priority.h"
#include "commands/nodespec/import/qos.h"
#include "commands/nodespec/import/reasons.h"
#include "commands/nodespec/import/report.h"
#include "commands/nodespec/import/reservations.h"
#include "commands/nodespec/import/server.h"
#include "commands/nodespec/import/values.h"
#include "commands/nodespec/nodespec.h"

#include <getopt.h>

static const char usage[] =
    "usage: nodespec import --site FOLDER --out NEW [--etc DIR]\n"
    "       nodespec import [--slurm-conf] DUMP [NODES]\n"
    "The first form turns a copy of an old Torque and Maui site into all the files of a new one,\n"
    "and a report of the steps and of each old setting. FOLDER has server.qmgr, the output of\n"
    "qmgr -c 'print server', and any of server_priv/nodes, mom_priv, torque.cfg, maui.cfg or\n"
    "moab.cfg, pbsnodes.xml (from pbsnodes -x), group and passwd (from getent).\n"
    "The second prints only a " POLICY_LUA_FILE
    ", with a comment at its end that has the lines for\n"
    "the partitions and nodes. DUMP or NODES may be - for the standard input.\n"
    "Neither needs a cluster.\n"
    "\n"
    "  --site FOLDER  the old site\n"
    "  --out NEW      a new or empty folder; nothing outside it is changed\n"
    "  --etc DIR      where slurm.conf is, and the new files will go (default: " SLURM_CONFDIR ")\n"
    "  --slurm-conf   print only the slurm.conf lines\n";

/* What both forms need. */
static void plan_queues(struct site *site)
{
    hosts_build(site);
    credentials_read(site);
    partitions_take_classes(site);
    site_make_policy(site);
    partitions_plan(site);
}

static void print_policy(struct site *site, const char *dump, const char *nodes, bool conf_only)
{
    struct builder text = {0};

    folder_read_two(site, dump, nodes);
    plan_queues(site);
    if (!conf_only) {
        policy_text_write(site, &text);
        builder_printf(&text, "\n--[==[ For slurm.conf:\n");
    }
    hosts_write(site, &text);
    partitions_write(site, &text);
    if (!conf_only)
        builder_printf(&text, "]==]\n");
    fputs(finish(&text), stdout);
}

static void add_files(struct site *site)
{
    struct builder lua = {0}, functions = {0};

    site_make_policy(site);
    policy_text_write(site, &lua);
    site_add_text(site, POLICY_LUA_FILE, 0644, &lua);
    server_add_slurm_conf(site);
    hosts_add_gres_conf(site);
    mom_add_torque_cfg(site);
    qos_add_script(site);
    accounts_add_script(site);
    builder_printf(&functions, "%s", folder_shipped_text("functions.bash"));
    site_add_text(site, "functions.bash", 0644, &functions);
    people_add_group_file(site);
}

static void move_site(struct site *site, const char *out)
{
    output_check(out);
    folder_read(site);
    /* Each step builds on those before it. */
    plan_queues(site);
    partitions_add_limits(site);
    server_plan(site);
    history_read(site);
    people_plan(site);
    priority_plan(site);
    qos_plan(site);
    reservations_plan(site);
    mom_plan(site);
    add_files(site);
    folder_list_unread(site);
    reasons_give(site);
    report_write(site);
    output_write(site, out);
    printf("%s. The steps are in %s/report.txt.\n", report_summary(site), out);
}

static _Noreturn void refuse_usage(const char *cause)
{
    command_die(STATUS_USAGE, "%s; see nodespec import --help", cause);
}

int import_main(int argc, char **argv)
{
    static const struct option options[] = {{"slurm-conf", no_argument, NULL, 'c'},
                                            {"site", required_argument, NULL, 's'},
                                            {"out", required_argument, NULL, 'o'},
                                            {"etc", required_argument, NULL, 'e'},
                                            {0}};
    const char *out = NULL;
    bool conf_only = false;
    struct site site;
    int letter;

    command_begin(argc, argv, usage);
    site_start(&site);
    while ((letter = getopt_long(argc, argv, "", options, NULL)) != -1) {
        if (letter == 'c')
            conf_only = true;
        else if (letter == 's')
            site.folder = optarg;
        else if (letter == 'o')
            out = optarg;
        else if (letter == 'e')
            site.etc = optarg;
        else
            refuse_usage("import has no such option");
    }
    if (site.folder || out || site.etc) {
        if (!site.folder || !out || !*site.folder || !*out || conf_only || optind < argc)
            refuse_usage("a whole site takes --site FOLDER and --out NEW, and no file");
        if (!site.etc)
            site.etc = SLURM_CONFDIR;
        if (!is_plain_path(site.etc))
            refuse_usage("--etc takes an absolute path of letters, digits and _-.+/");
        move_site(&site, out);
    } else {
        if (optind == argc || argc - optind > 2)
            refuse_usage("import takes a dump and a nodes file");
        print_policy(&site, argv[optind], argv[optind + 1], conf_only);
    }
    credentials_release(&site);
    site_release(&site);
    return 0;
}
