/* doctor_slurm.c: whether Slurm loads our plugins, and will start the jobs that they make. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/formats/exchange.h"
#include "lib/request/list.h"
#include "lib/slurm/cluster.h"
#include "lib/util/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_FILE "job_submit_nodespec.so"

enum { DEFAULT_INTERVAL = 30, GOOD_INTERVAL = 5, GOOD_MAX_TIME = 10 };

static void check_order(const slurm_conf_t *config)
{
    const char *plugins = config->job_submit_plugins ? config->job_submit_plugins : "";
    char *rest = command_printf("%s", plugins), *name;
    bool listed = false, is_last = false, misses_jobs = false;
    struct builder list = {0};
    const char *others, *fix;

    while ((name = list_next(&rest, ","))) {
        if (!*name)
            continue;
        is_last = cluster_plugin_listings(name) > 0;
        if (is_last)
            listed = true;
        else
            builder_printf(&list, "%s,", name);
        if (!listed)
            misses_jobs = true;
    }
    others = command_need(builder_finish(&list, &command_pool));
    fix = "set JobSubmitPlugins=nodespec in slurm.conf, and restart slurmctld";
    if (*others)
        fix = command_printf("set JobSubmitPlugins=nodespec,%snodespec in slurm.conf, and restart "
                             "slurmctld; or JobSubmitPlugins=%snodespec, if the others need not "
                             "judge qsub's jobs",
                             others, others);
    if (!listed)
        doctor_report(SEVERITY_ERROR, "nodespec is not in JobSubmitPlugins, so qsub is refused",
                      fix);
    else if (!is_last)
        doctor_report(SEVERITY_ERROR,
                      "nodespec is not the last of JobSubmitPlugins, so a later "
                      "plugin can change a job after it is planned",
                      fix);
    else if (misses_jobs)
        doctor_report(SEVERITY_WARNING,
                      "nodespec is not also the first of JobSubmitPlugins, so plugins before it "
                      "see no partition, time or nodes in qsub's jobs",
                      fix);
    else if (*others)
        doctor_report(SEVERITY_OK, "nodespec is the first and the last of JobSubmitPlugins", NULL);
    else
        doctor_report(SEVERITY_OK, "nodespec is the last of JobSubmitPlugins", NULL);
}

static const char *find_plugin(const slurm_conf_t *config)
{
    char *rest = command_printf("%s", config->plugindir ? config->plugindir : ""), *folder;

    while ((folder = list_next(&rest, ":"))) {
        const char *path = command_printf("%s/" PLUGIN_FILE, folder);

        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

/* slurmctld will not start with a plugin of another release, down to the last number. */
static void check_version(const slurm_conf_t *config)
{
    const char *path = find_plugin(config), *built, *running = config->version;
    void *plugin = path ? dlopen(path, RTLD_LAZY) : NULL;
    const uint32_t *version = plugin ? dlsym(plugin, "plugin_version") : NULL;

    if (!version) {
        doctor_report(SEVERITY_WARNING,
                      path ? command_printf("the plugin does not load on this host: %s", dlerror())
                           : PLUGIN_FILE " is in no folder of PluginDir on this host",
                      "on the controller's host, install it and add its folder to PluginDir");
        return;
    }
    built = command_printf("%u.%02u.%u", SLURM_VERSION_MAJOR(*version),
                           SLURM_VERSION_MINOR(*version), SLURM_VERSION_MICRO(*version));
    if (!running)
        running = command_printf("%ld.%02ld.%ld", SLURM_VERSION_MAJOR(slurm_api_version()),
                                 SLURM_VERSION_MINOR(slurm_api_version()),
                                 SLURM_VERSION_MICRO(slurm_api_version()));
    if (text_after(running, built) && !strspn(text_after(running, built), TEXT_DIGITS))
        doctor_report(SEVERITY_OK, command_printf("%s is built for Slurm %s", path, built), NULL);
    else
        doctor_report(SEVERITY_ERROR,
                      command_printf("%s is built for Slurm %s, not %s", path, built, running),
                      "rebuild slurm-nodespec against the Slurm that slurmctld will run");
    dlclose(plugin);
}

/* sbatch lists the options of the SPANK plugins that it has loaded, whichever file names them. */
static void check_spank(void)
{
    FILE *help = popen("'" SLURM_BINDIR "sbatch' --help 2>&1", "re"); // NOLINT(cert-env33-c)
    bool loaded = false;
    char line[512];

    while (help && fgets(line, sizeof line, help))
        loaded |= strstr(line, "--" OPTION_NODESPEC "=") != NULL;
    if (help)
        pclose(help);
    if (loaded)
        doctor_report(SEVERITY_OK, "sbatch on this host loads spank_nodespec.so", NULL);
    else
        doctor_report(
            SEVERITY_ERROR, "sbatch on this host does not load spank_nodespec.so",
            "add \"required /PATH/TO/spank_nodespec.so\" to plugstack.conf on every submit "
            "host and node, built for this release of Slurm");
}

/* ranges holds pairs of a first and a last node, and then -1. */
static bool has_nameless_node(const node_info_msg_t *nodes, const int32_t *ranges)
{
    for (; ranges && ranges[0] >= 0; ranges += 2)
        for (int64_t i = ranges[0]; i <= ranges[1] && i < nodes->record_count; i++)
            if (!nodes->node_array[i].name)
                return true;
    return false;
}

/* The controller lists a node that it hides as an empty one. */
static bool hides_nodes(void)
{
    partition_info_msg_t *partitions = NULL;
    node_info_msg_t *nodes = NULL;
    bool hides = false;

    if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_FUTURE) == SLURM_SUCCESS &&
        slurm_load_partitions(0, &partitions, SHOW_ALL) == SLURM_SUCCESS)
        for (uint32_t p = 0; p < partitions->record_count; p++)
            hides |= has_nameless_node(nodes, partitions->partition_array[p].node_inx);
    slurm_free_node_info_msg(nodes);
    slurm_free_partition_info_msg(partitions);
    return hides;
}

static void check_cloud_nodes(const slurm_conf_t *config)
{
    if (!slurm_shows_cloud_nodes(config) && hides_nodes())
        doctor_report(SEVERITY_ERROR,
                      "Slurm hides the cloud nodes that are powered down, so a job that needs them "
                      "is refused",
                      "add cloud to PrivateData in slurm.conf, which shows them");
}

void doctor_check_plugins(const slurm_conf_t *config)
{
    check_order(config);
    check_version(config);
    check_spank();
    check_cloud_nodes(config);
}

static void check_job_counts(const slurm_conf_t *config, size_t components)
{
    for (const char *const *name = cluster_backfill_counts; *name; name++) {
        long limit = cluster_parameter(config->sched_params, *name, 0);

        if (limit > 0 && limit < PLAN_MAX_COMPONENTS)
            doctor_report((size_t)limit < components ? SEVERITY_ERROR : SEVERITY_WARNING,
                          command_printf("%s=%ld counts components, so a job with more than %ld "
                                         "kinds of part is refused, unless they have one ppn",
                                         *name, limit, limit),
                          command_printf("raise %s to %d in SchedulerParameters, or remove it",
                                         *name, PLAN_MAX_COMPONENTS));
    }
}

static bool has_parameter(const slurm_conf_t *config, const char *wanted)
{
    char *rest = command_printf("%s", config->sched_params ? config->sched_params : ""), *item;

    while ((item = list_next(&rest, ",")))
        if (strcasecmp(item, wanted) == 0)
            return true;
    return false;
}

/* What the background pass needs of backfill, to start jobs of unlike parts on a busy cluster. */
static void check_busy_cluster(const slurm_conf_t *config, long interval)
{
    const char *parameters = config->sched_params ? config->sched_params : "";
    long max_time = cluster_parameter(parameters, "bf_max_time", interval);
    bool uses_lowest_priority = has_parameter(config, "bf_hetjob_prio=min");

    if (has_parameter(config, "bf_hetjob_immediate") && !strcasestr(parameters, "bf_hetjob_prio"))
        uses_lowest_priority = true;
    if (!uses_lowest_priority)
        doctor_report(
            SEVERITY_ERROR,
            "without bf_hetjob_prio=min, a waiting job of unlike parts loses its place in "
            "the queue, or passes earlier jobs",
            "set bf_hetjob_prio=min in SchedulerParameters");
    if (!has_parameter(config, "bf_continue"))
        doctor_report(SEVERITY_ERROR,
                      "without bf_continue, any change to a job ends backfill's turn, so on a busy "
                      "cluster jobs of unlike parts do not start",
                      "add bf_continue to SchedulerParameters");
    if (max_time < GOOD_MAX_TIME)
        doctor_report(
            SEVERITY_ERROR,
            command_printf("bf_max_time is %ld s (by default, bf_interval), so in a long "
                           "queue backfill never reaches later jobs of unlike parts",
                           max_time),
            command_printf("set bf_max_time=%d or more in SchedulerParameters", DEFAULT_INTERVAL));
}

void doctor_check_backfill(const slurm_conf_t *config, size_t components)
{
    long interval = cluster_parameter(config->sched_params, "bf_interval", DEFAULT_INTERVAL);
    const char *fix =
        command_printf("set bf_interval=%d or less in SchedulerParameters", GOOD_INTERVAL);

    if (!text_equal(config->schedtype, "sched/backfill"))
        doctor_report(SEVERITY_ERROR, "only the backfill scheduler starts jobs of unlike parts",
                      "set SchedulerType=sched/backfill in slurm.conf");
    else if (interval < 0)
        doctor_report(SEVERITY_ERROR,
                      "bf_interval=-1 turns backfill off, so jobs of unlike parts never start",
                      fix);
    else if (interval > GOOD_INTERVAL)
        doctor_report(SEVERITY_WARNING,
                      command_printf("bf_interval is %ld s, and a job of unlike parts can wait "
                                     "that long on an idle cluster",
                                     interval),
                      fix);
    else
        doctor_report(SEVERITY_OK, command_printf("backfill runs every %ld s", interval), NULL);
    if (interval >= 0)
        check_busy_cluster(config, interval);
    check_job_counts(config, components);
}
