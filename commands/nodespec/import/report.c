#include "commands/nodespec/import/report.h"

#include "commands/nodespec/import/credentials.h"
#include "commands/nodespec/import/hosts.h"
#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <string.h>

static const char *const fate_names[FATES] = {
    [FATE_CARRIED] = "carried", [FATE_APPROXIMATED] = "approximated", [FATE_LEFT] = "left"};

const char *report_summary(const struct site *site)
{
    size_t count[FATES] = {0};

    for (const struct old_setting *each = site->settings.first; each; each = each->next)
        count[each->fate]++;
    return command_printf("%zu settings: %zu carried, %zu approximated, %zu left",
                          site->settings.count - count[FATE_OPEN], count[FATE_CARRIED],
                          count[FATE_APPROXIMATED], count[FATE_LEFT]);
}

/* slurmdbd would store their names in lower case, and then not know them. */
static void write_capitals(const struct site *site, struct builder *text)
{
    const struct credential *user = site->credentials->first[USER];

    while (user && (user->is_newcomer || strcmp(user->name, lower_case(user->name)) == 0))
        user = user->next;
    if (user)
        builder_printf(text,
                       "   Put Parameters=PreserveCaseUser in slurmdbd.conf, or Slurm will refuse "
                       "the jobs of\n   users with a capital in their name, such as %s.\n",
                       user->name);
}

static void write_gaps(const struct site *site, struct builder *text)
{
    struct words unknown = {0};

    for (const struct credential *group = site->credentials->first[GROUP]; group;
         group = group->next)
        if (group->named && group->members.count == 0)
            command_add(&unknown, group->name);
    if (site->host_count == 0)
        builder_printf(text, "   - No nodes are known. Add server_priv/nodes, and import again.\n");
    if (hosts_lack_memory(site))
        builder_printf(text,
                       "   - Some nodes have no RealMemory, and Slurm would take them to have "
                       "1 MB. Add it in\n     slurm.conf, or import again with pbsnodes -x > "
                       "pbsnodes.xml in the folder.\n");
    if (!site->has_maui)
        builder_printf(text, "   - There was no maui.cfg or moab.cfg, so jobs go by their queue's "
                             "priority and then by age.\n");
    if (!site->has_group_file)
        builder_printf(text, "   - There was no group file, so the groups are this host's.\n");
    if (unknown.count)
        builder_printf(text, "   - No members are known of these groups: %s\n",
                       joined(&unknown, ", "));
    builder_printf(text, "   - Each user has the account of their primary group, or of the first "
                         "group that Maui names\n     if that is not known. Slurm refuses qsub -A "
                         "with an account that is not the user's.\n");
}

static void write_install(const struct site *site, struct builder *text)
{
    const char *etc = site->etc;

    builder_printf(
        text,
        "5. Install these on the controller, the submit hosts and the nodes. If there is "
        "a\n   plugstack.conf or a gres.conf already, add to it.\n"
        "       install -m 644 nodespec.lua plugstack.conf gres.conf torque.cfg %s\n"
        "       install -m 644 slurm.conf %s/imported.conf\n",
        etc, etc);
    for (size_t i = 0; i < site->programs.count; i++)
        builder_printf(text, "       install -D -m 755 %s %s/%s\n", site->programs.item[i], etc,
                       site->programs.item[i]);
    builder_printf(
        text,
        "6. Add these lines to your own slurm.conf, and take out its lines for what\n"
        "   imported.conf sets. scontrol show config prints SLURM_PLUGINS as PluginDir.\n"
        "       PluginDir=SLURM_PLUGINS:" NODESPEC_PLUGINDIR "\n"
        "       Include %s/imported.conf\n",
        etc);
}

static void write_steps(const struct site *site, struct builder *text)
{
    builder_printf(text, "STEPS\n\nRun the commands as root, in this folder. moving.md, in the "
                         "documentation, says more.\n\n"
                         "1. Read what is approximated or left, below, and edit the files as you "
                         "see fit.\n");
    write_gaps(site, text);
    builder_printf(text, "2. Rehearse on one machine, from the source folder:\n"
                         "       contrib/demo --site FOLDER\n"
                         "3. Set up slurmdbd. Limits, fair share and old jobs all need it.\n");
    write_capitals(site, text);
    builder_printf(text, "4. Make the QOS. slurmctld does not start without them.\n"
                         "       ./qos.sh\n");
    write_install(site, text);
    builder_printf(text, "7. Restart slurmctld. FirstJobId counts only for a controller with no "
                         "saved jobs.\n"
                         "8. Add the limits, accounts and users. Run it again when people join.\n"
                         "       ./accounts.sh\n"
                         "9. Move the nodes: pbsnodes -o NODE in Torque, and when its jobs have "
                         "ended, stop pbs_mom\n   and start slurmd. Each would fill the node by "
                         "itself, so never run both.\n"
                         "10. Make the reservations.\n"
                         "       ./reservations.sh\n"
                         "11. Check, and then put the new commands on users' PATH.\n"
                         "       nodespec doctor --nodes\n"
                         "       nodespec replay FOLDER/server_priv/accounting\n");
}

static void write_setting(const struct old_setting *setting, struct builder *text)
{
    char *line;

    if (setting->source == OLD_FILE)
        line =
            command_printf("%s: %s: %s", setting->file, fate_names[setting->fate], setting->note);
    else
        line = command_printf("%s:%u: %s: %.300s -- %s", setting->file, setting->line,
                              fate_names[setting->fate], setting_text(setting), setting->note);
    builder_printf(text, "%s\n", text_make_safe(line));
}

void report_write(struct site *site)
{
    static const enum fate order[] = {FATE_LEFT, FATE_APPROXIMATED, FATE_CARRIED};
    static const char *const titles[FATES] = {[FATE_LEFT] = "LEFT, AND WHY",
                                              [FATE_APPROXIMATED] = "APPROXIMATED, AND HOW",
                                              [FATE_CARRIED] = "CARRIED, AND WHERE TO"};
    struct builder text = {0};

    builder_printf(&text, "The move from Torque, by nodespec import. %s.\n\n",
                   report_summary(site));
    write_steps(site, &text);
    for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
        builder_printf(&text, "\n%s\n\n", titles[order[i]]);
        for (const struct old_setting *each = site->settings.first; each; each = each->next)
            if (each->fate == order[i])
                write_setting(each, &text);
    }
    site_add_text(site, "report.txt", 0644, &text);
}
