/* doctor_slurm.c: whether Slurm loads our plugins, and will start the jobs that they make. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "lib/formats/exchange.h"
#include "lib/request/list.h"
#include "lib/util/text.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PLUGIN_FILE "job_submit_nodespec.so"

enum { DEFAULT_INTERVAL = 30, GOOD_INTERVAL = 5 };

static void check_order(const slurm_conf_t *config)
{
    const char *plugins = config->job_submit_plugins ? config->job_submit_plugins : "";
    char *rest = command_printf("%s", plugins), *name;
    struct builder others = {0};
    bool listed = false, last = false;
    const char *fix;

    while ((name = list_next(&rest, ","))) {
        if (!*name)
            continue;
        last = text_equal(name, "nodespec") || text_equal(name, "job_submit/nodespec");
        listed |= last;
        if (!last)
            builder_printf(&others, "%s,", name);
    }
    fix = command_printf("set JobSubmitPlugins=%snodespec in slurm.conf, and restart slurmctld",
                         (char *)command_need(builder_finish(&others, &command_pool)));
    if (last)
        doctor_report(SEVERITY_OK, "nodespec is the last of JobSubmitPlugins", NULL);
    else if (listed)
        doctor_report(SEVERITY_ERROR,
                      "nodespec is not the last of JobSubmitPlugins, so a later "
                      "plugin can change a job after it is planned",
                      fix);
    else
        doctor_report(SEVERITY_ERROR, "nodespec is not in JobSubmitPlugins, so qsub is refused",
                      fix);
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

void doctor_check_plugins(const slurm_conf_t *config)
{
    check_order(config);
    check_version(config);
    check_spank();
}

static long parameter(const slurm_conf_t *config, const char *name, long otherwise)
{
    const char *found =
        config->sched_params ? strcasestr(config->sched_params, command_printf("%s=", name)) : NULL;

    return found ? strtol(found + strlen(name) + 1, NULL, 10) : otherwise;
}

static void check_job_counts(const slurm_conf_t *config, size_t components)
{
    static const char *const names[] = {"bf_max_job_test", "bf_max_job_user", "bf_max_job_part",
                                        "bf_max_job_user_part", "bf_max_job_assoc"};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        long limit = parameter(config, names[i], 0);

        if (limit > 0 && limit < PLAN_MAX_COMPONENTS)
            doctor_report((size_t)limit < components ? SEVERITY_ERROR : SEVERITY_WARNING,
                          command_printf("%s=%ld counts components, so a job with more than %ld "
                                         "never starts",
                                         names[i], limit, limit),
                          command_printf("raise %s to %d in SchedulerParameters, or remove it",
                                         names[i], PLAN_MAX_COMPONENTS));
    }
}

void doctor_check_backfill(const slurm_conf_t *config, size_t components)
{
    long interval = parameter(config, "bf_interval", DEFAULT_INTERVAL);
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
    check_job_counts(config, components);
}
