/* doctor.c: nodespec doctor, which checks a site and gives the fix for each finding. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "commands/jobs/status.h"
#include "commands/nodespec/nodespec.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/error.h"
#include "lib/util/text.h"

#include <errno.h>
#include <getopt.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: nodespec doctor [--nodes] [--policy FILE]\n"
    "Checks the plugins, the policy and Slurm's settings, and gives the fix for each finding.\n"
    "Run it on the controller's host. It exits with 1 if it finds an error; warnings pass.\n"
    "\n"
    "  --nodes        also run a small job on each node, as you\n"
    "  --policy FILE  check this draft in place of the site's " POLICY_LUA_FILE "\n";

static unsigned counts[SEVERITY_ERROR + 1];

static void print_fix(const char *fix)
{
    printf("%-8s fix: %s\n", "", text_make_safe(command_printf("%s", fix)));
}

void doctor_report(enum severity severity, const char *finding, const char *fix)
{
    static const char *const labels[] = {"ok", "warning", "error"};

    counts[severity]++;
    printf("%-8s %s\n", labels[severity], text_make_safe(command_printf("%s", finding)));
    if (fix)
        print_fix(fix);
}

void doctor_report_steps(enum severity severity, const char *finding, const struct words *steps)
{
    doctor_report(severity, finding, NULL);
    for (size_t i = 0; i < steps->count; i++)
        print_fix(steps->item[i]);
}

void doctor_report_queue(const struct doctor_queue *check, enum severity severity,
                         const char *finding, const char *fix)
{
    doctor_report(severity, command_printf("queue %s: %s", check->queue->name, finding), fix);
}

/* Returns whether there is such a file. */
static bool check_readable(const char *folder, const char *name)
{
    const char *path = command_printf("%s/%s", folder, name);
    struct stat status;

    if (stat(path, &status) < 0)
        return false;
    if (!(status.st_mode & S_IROTH))
        doctor_report(
            SEVERITY_WARNING,
            command_printf("%s: not everyone can read it, as qstat and SlurmUser must", name),
            command_printf("chmod a+r %s", path));
    return true;
}

static struct policy *check_policy(const char *draft)
{
    const char *folder = command_need(cluster_config_folder(&command_pool));
    struct policy *policy;
    struct errmsg err;
    bool has_lua, has_queues;

    if (policy_check_writers(folder, slurm_conf.slurm_user_id, &err) < 0)
        doctor_report(SEVERITY_ERROR, err.text, "until then, the controller takes up no change");
    has_lua = check_readable(folder, POLICY_LUA_FILE);
    has_queues = check_readable(folder, POLICY_QUEUES_FILE);
    policy = policy_load(folder, draft, &err);
    if (policy && !draft && !has_lua && !has_queues)
        doctor_report(SEVERITY_OK,
                      command_printf("%s has no policy file, so each partition is a queue", folder),
                      NULL);
    else if (policy)
        doctor_report(SEVERITY_OK, command_printf("the policy in %s loads", draft ? draft : folder),
                      NULL);
    else
        doctor_report(SEVERITY_ERROR, command_printf("the policy does not load: %s", err.text),
                      "mend it; the controller keeps its last good policy, and after a restart "
                      "refuses Torque-style jobs");
    return policy;
}

struct doctor_options {
    const char *draft;
    bool nodes;
};

static struct doctor_options read_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"policy", required_argument, NULL, 'p'}, {"nodes", no_argument, NULL, 'n'}, {0}};
    struct doctor_options options = {0};

    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        if (letter == 'p')
            options.draft = optarg;
        else if (letter == 'n')
            options.nodes = true;
        else
            command_die(STATUS_USAGE, "see nodespec doctor --help");
    }
    if (optind < argc)
        command_die(STATUS_USAGE, "doctor takes only options; see nodespec doctor --help");
    if (options.draft && options.nodes)
        command_die(STATUS_USAGE, "--nodes runs jobs under the policy in force; drop --policy");
    return options;
}

static void list_queues(struct doctor_site *site)
{
    struct words names = {0};
    struct queue *queues;
    struct errmsg err;

    if (policy_queue_names(site->policy, site->inventory, &command_pool, &names) < 0)
        command_need(NULL);
    queues = command_need(pool_array(&command_pool, names.count, sizeof *queues));
    for (size_t i = 0; i < names.count; i++)
        if (policy_find_queue(site->policy, site->inventory, names.item[i], &queues[i], &err) < 0)
            command_fail(&err);
    site->queues = queues;
    site->queue_count = names.count;
}

/* The checks that need both the controller and a policy. */
static void check_site(const slurm_conf_t *config, struct policy *policy, bool tries_nodes)
{
    struct doctor_site site = {.config = config, .policy = policy};
    partition_info_msg_t *partitions = NULL;
    struct inventory *inventory;
    size_t components;
    struct errmsg err;

    inventory = cluster_inventory(&err);
    if (!inventory || error_check(slurm_load_partitions(0, &partitions, SHOW_ALL), &err) < 0) {
        doctor_report(SEVERITY_ERROR, err.text, "run the doctor again");
        inventory_destroy(inventory);
        return;
    }
    site.inventory = inventory;
    site.partitions = partitions;
    list_queues(&site);
    components = doctor_check_queues(&site);
    doctor_check_limits(&site);
    doctor_check_accounting(&site);
    doctor_check_settings(&site);
    doctor_check_backfill(config, components);
    if (tries_nodes)
        doctor_check_nodes(&site);
    slurm_free_partition_info_msg(partitions);
    inventory_destroy(inventory);
}

int doctor_main(int argc, char **argv)
{
    struct doctor_options options;
    slurm_conf_t *config = NULL;
    struct policy *policy;

    command_begin(argc, argv, usage);
    options = read_options(argc, argv);
    status_connect();
    if (slurm_load_ctl_conf(0, &config) != SLURM_SUCCESS)
        doctor_report(SEVERITY_ERROR,
                      command_printf("slurmctld does not answer: %s", slurm_strerror(errno)),
                      "start it, and read its log; the checks below use this host's slurm.conf");
    doctor_check_plugins(config ? config : &slurm_conf);
    policy = check_policy(options.draft);
    if (config && policy)
        check_site(config, policy, options.nodes);
    else
        doctor_check_backfill(config ? config : &slurm_conf, 0);
    printf("\nErrors: %u. Warnings: %u.\n", counts[SEVERITY_ERROR], counts[SEVERITY_WARNING]);
    policy_destroy(policy);
    slurm_free_ctl_conf(config);
    return counts[SEVERITY_ERROR] ? STATUS_FAILED : 0;
}
