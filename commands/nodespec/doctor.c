/* doctor.c: nodespec doctor, which checks a site and gives the fix for each finding. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "commands/nodespec/nodespec.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"

#include <errno.h>
#include <getopt.h>
#include <sys/stat.h>

static const char usage[] =
    "usage: nodespec doctor [--policy FILE]\n"
    "Checks the plugins, the policy and Slurm's settings, and gives the fix for each finding.\n"
    "Run it on the controller's host. It exits with 1 if it finds an error; warnings pass.\n"
    "\n"
    "  --policy FILE  check this draft in place of the site's " POLICY_LUA_FILE "\n";

static unsigned counts[SEVERITY_ERROR + 1];

void doctor_report(enum severity severity, const char *finding, const char *fix)
{
    static const char *const labels[] = {"ok", "warning", "error"};

    counts[severity]++;
    printf("%-8s %s\n", labels[severity], finding);
    if (fix)
        printf("%-8s fix: %s\n", "", fix);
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
    bool exists = draft;

    if (policy_check_writers(folder, slurm_conf.slurm_user_id, &err) < 0)
        doctor_report(SEVERITY_ERROR, err.text, "until then, the controller takes up no change");
    exists |= check_readable(folder, POLICY_LUA_FILE);
    exists |= check_readable(folder, POLICY_QUEUES_FILE);
    policy = policy_load(folder, draft, &err);
    if (policy && !exists)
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

static const char *read_draft_option(int argc, char **argv)
{
    static const struct option options[] = {{"policy", required_argument, NULL, 'p'}, {0}};
    const char *draft = NULL;
    int letter;

    while ((letter = getopt_long(argc, argv, "", options, NULL)) == 'p')
        draft = optarg;
    if (letter != -1 || optind < argc)
        command_die(STATUS_USAGE, "doctor takes only --policy FILE; see nodespec doctor --help");
    return draft;
}

int doctor_main(int argc, char **argv)
{
    struct inventory *inventory = NULL;
    slurm_conf_t *config = NULL;
    struct policy *policy;
    size_t components = 0;
    struct errmsg err;
    const char *draft;

    command_begin(argc, argv, usage);
    draft = read_draft_option(argc, argv);
    cluster_connect();
    if (slurm_load_ctl_conf(0, &config) != SLURM_SUCCESS)
        doctor_report(SEVERITY_ERROR,
                      command_printf("slurmctld does not answer: %s", slurm_strerror(errno)),
                      "start it, and read its log; the checks below use this host's slurm.conf");
    else if (!(inventory = cluster_inventory(&err)))
        doctor_report(SEVERITY_ERROR, err.text, "run the doctor again");
    doctor_check_plugins(config ? config : &slurm_conf);
    policy = check_policy(draft);
    if (policy && inventory) {
        components = doctor_check_queues(policy, inventory);
        doctor_check_limits(config, policy);
    }
    doctor_check_backfill(config ? config : &slurm_conf, components);
    printf("\nErrors: %u. Warnings: %u.\n", counts[SEVERITY_ERROR], counts[SEVERITY_WARNING]);
    policy_destroy(policy);
    inventory_destroy(inventory);
    slurm_free_ctl_conf(config);
    return counts[SEVERITY_ERROR] ? STATUS_FAILED : 0;
}
