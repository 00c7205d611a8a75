/* doctor_settings.c: names each setting of qmgr and torque.cfg that is listed and not in force. */
#include "commands/nodespec/doctor.h"

#include "commands/common/command.h"
#include "commands/common/site_qsub.h"
#include "lib/policy/listed.h"
#include "lib/qmgr/counterpart.h"
#include "lib/util/text.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Whether slurm.conf does what a setting of the server says, where the two can be compared. */
static bool slurm_agrees(const slurm_conf_t *config, const struct store_entry *entry)
{
    const char *text = entry->values.item[0];
    bool is_private = config->private_data & PRIVATE_DATA_JOBS;
    uint64_t number;

    if (strcasecmp(entry->name, "query_other_jobs") == 0)
        return is_private == (*text == '\0' || strchr("FfNn0", *text) != NULL);
    if (!text_number(text, &number))
        return false;
    if (strcasecmp(entry->name, "keep_completed") == 0)
        return number == config->min_job_age;
    if (strcasecmp(entry->name, "kill_delay") == 0)
        return number == config->kill_wait;
    return false;
}

static const char *subject_of(const struct section *section)
{
    return section->name ? command_printf("queue %s", section->name) : "server";
}

/* needless collects the names of the settings for which Slurm needs nothing. */
static void check_section(const struct doctor_site *site, const struct section *section,
                          struct words *needless)
{
    struct words overridden = {0};
    struct errmsg note;

    if (listed_overridden(site->policy, section, &command_pool, &overridden, &note) < 0)
        command_fail(&note);
    for (const struct store_entry *entry = section->entries; entry; entry = entry->next) {
        if (words_has(&overridden, entry->name)) {
            doctor_report(SEVERITY_WARNING,
                          command_printf("%s: %s: has no effect while " POLICY_LUA_FILE
                                         " overrides it",
                                         subject_of(section), entry->name),
                          "keep it in only one of the two");
        } else if (counterpart_is_needless(entry->name)) {
            if (!words_has(needless, entry->name))
                command_add(needless, entry->name);
        } else if (counterpart_note(section, entry, &note) && !slurm_agrees(site->config, entry)) {
            doctor_report(SEVERITY_WARNING,
                          command_printf("%s: %s", subject_of(section), note.text),
                          command_printf("once that is seen to, qmgr -c 'unset %s %s'",
                                         subject_of(section), entry->name));
        }
    }
}

static void check_hosts_in_list(const char *subject, const struct access_list *users)
{
    for (size_t i = 0; users->enabled && i < users->names.count; i++) {
        const char *host = strchr(users->names.item[i], '@');

        if (!host || strcmp(host, "@*") == 0)
            continue;
        doctor_report(SEVERITY_WARNING,
                      command_printf("%s: acl_users: the host in %s has no effect here", subject,
                                     users->names.item[i]),
                      "drop it, and name the hosts that may submit in the partition's AllocNodes");
        return;
    }
}

static void check_torque_cfg(void)
{
    const char *path = site_qsub_path();
    struct torque_cfg cfg;
    struct errmsg err;

    if (torque_cfg_load(&command_pool, path, &cfg, &err) < 0) {
        doctor_report(SEVERITY_ERROR, command_printf("qsub submits nothing: %s", err.text), NULL);
        return;
    }
    for (size_t i = 0; i < cfg.line_count; i++) {
        const struct torque_cfg_line *line = &cfg.lines[i];

        if (line->use != CFG_IN_FORCE)
            doctor_report(line->use == CFG_WRONG ? SEVERITY_ERROR : SEVERITY_WARNING,
                          command_printf("%s:%u: %s: %s", path, line->number, line->key, line->why),
                          NULL);
    }
    if (cfg.filter && access(cfg.filter, X_OK) < 0)
        doctor_report(
            SEVERITY_ERROR,
            command_printf("%s: its SUBMITFILTER %s cannot be run on this host", path, cfg.filter),
            "install it on every submit host, so that all can run it");
}

void doctor_check_settings(const struct doctor_site *site)
{
    const struct store *store = policy_store(site->policy);
    struct words needless = {0};

    for (const struct section *section = store->queues; section; section = section->next)
        check_section(site, section, &needless);
    check_section(site, &store->server, &needless);
    if (needless.count)
        doctor_report(
            SEVERITY_OK,
            command_printf("these settings have no effect, and Slurm needs none for them: %s",
                           (char *)command_need(words_join(&needless, &command_pool, ", "))),
            NULL);
    for (size_t i = 0; i < site->queue_count; i++)
        check_hosts_in_list(command_printf("queue %s", site->queues[i].name),
                            &site->queues[i].users);
    check_hosts_in_list("server", &policy_server_settings(site->policy)->users);
    check_torque_cfg();
}
