#include "commands/nodespec/import/mom.h"

#include "commands/nodespec/import/folder.h"
#include "commands/nodespec/import/values.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* pbs_mom counts $node_check_interval in its reports to the server, which are this far apart. */
enum { USUAL_STATUS_SECONDS = 45, MAX_HEALTH_SECONDS = 65533 };

static void add_option(struct words *options, struct old_setting *setting, const char *option)
{
    command_add(options, option);
    carried(setting, "plugstack.conf: %s", option);
}

static void take_scripts(struct site *site, struct words *options)
{
    static const char *const names[] = {
        "prologue",          "prologue.user", "prologue.parallel", "prologue.user.parallel",
        "epilogue",          "epilogue.user", "epilogue.parallel", "epilogue.user.parallel",
        "epilogue.precancel"};
    bool found = false;

    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        const char *name = command_printf("mom_priv/%s", names[i]);

        if (folder_copy_program(site, name, name))
            found = true;
    }
    if (found)
        command_add(options, command_printf("mom_priv=%s/mom_priv", site->etc));
}

/* "$usecp HOST:/FROM /TO" */
static void take_usecp(struct site *site, struct words *options)
{
    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        struct words words;

        if (each->source != OLD_MOM || !key_is(each, "$usecp"))
            continue;
        /* Each line has a fate of its own. */
        each->adds = false;
        words = value_items(each, TEXT_BLANKS);
        if (words.count == 2 && strstr(words.item[0], ":/") && is_plain_path(words.item[1]) &&
            text_only(words.item[0], TEXT_LETTERS TEXT_DIGITS "_-.+/*:"))
            add_option(options, each, command_printf("usecp=%s", joined(&words, ",")));
        else
            unreadable(each, "HOST:/FOLDER /FOLDER");
    }
}

static void take_copy_command(struct site *site, struct words *options)
{
    struct old_setting *setting = site_mom(site, "$rcpcmd");
    struct words words;

    if (!setting)
        setting = site_mom(site, "$rcp_cmd");
    if (!setting)
        return;
    words = value_items(setting, TEXT_BLANKS);
    if (words.count && is_plain_path(words.item[0]) && !strpbrk(setting->value, ",\"'\\"))
        add_option(options, setting, command_printf("rcpcmd=%s", joined(&words, ",")));
    else
        unreadable(setting, "an absolute path and plain arguments");
}

static void take_umask(struct site *site, struct words *options)
{
    struct old_setting *setting = site_mom(site, "$job_output_file_umask");

    if (value_is(setting, "userdefault"))
        return;
    if (setting && text_only(setting->value, "01234567") && strlen(setting->value) <= 4)
        add_option(options, setting, command_printf("job_output_file_umask=%s", setting->value));
    else if (setting)
        unreadable(setting, "an octal mask such as 027");
}

static void add_plugstack(struct site *site)
{
    struct old_setting *tmpdir = site_mom(site, "$tmpdir");
    struct old_setting *alarm = site_mom(site, "$prologalarm");
    struct old_setting *login = site_mom(site, "$source_login_batch");
    struct builder text = {0};
    struct words options = {0};
    uint64_t seconds;
    bool flag;

    command_add(&options, "required " NODESPEC_PLUGINDIR "/spank_nodespec.so");
    take_scripts(site, &options);
    if (value_path(tmpdir))
        add_option(&options, tmpdir, command_printf("tmpdir=%s", tmpdir->value));
    if (value_count(alarm, &seconds) && seconds > 0)
        add_option(&options, alarm, command_printf("prologalarm=%" PRIu64, seconds));
    if (value_flag(login, &flag) && !flag)
        add_option(&options, login, "source_login_batch=false");
    carried(login, "jobs run in a login shell, as by default");
    take_umask(site, &options);
    take_copy_command(site, &options);
    take_usecp(site, &options);
    builder_printf(&text, "# From nodespec import.\n%s\n", joined(&options, " "));
    site_add_text(site, "plugstack.conf", 0644, &text);
}

/* Unless it was told otherwise, Torque kept a job's output on the node until the job's end. */
static void take_output(struct site *site)
{
    struct old_setting *setting = site_mom(site, "$spool_as_final_name");
    bool is_live = false;

    value_flag(setting, &is_live);
    if (!section_find(&site->store.server, "output"))
        site_set_own(site, NULL, "output", is_live ? "live" : "at_end");
    carried(setting, "nodespec.lua: output = \"%s\"", is_live ? "live" : "at_end");
}

static bool is_on(struct old_setting *setting)
{
    bool flag = false;

    value_flag(setting, &flag);
    return flag;
}

/* A setting such as "7,jobstart,jobend". */
static void schedule_health_check(struct site *site, const char *wrapper)
{
    struct old_setting *interval = site_mom(site, "$node_check_interval");
    struct old_setting *period = site_mom(site, "$status_update_time");
    struct old_setting *on_start = site_mom(site, "$node_check_on_job_start");
    struct old_setting *on_end = site_mom(site, "$node_check_on_job_end");
    struct words items = value_items(interval, "," TEXT_BLANKS);
    uint64_t reports = interval ? 0 : 1, seconds = USUAL_STATUS_SECONDS;
    bool at_start = is_on(on_start), at_end = is_on(on_end);

    for (size_t i = 0; i < items.count; i++) {
        if (strcasecmp(items.item[i], "jobstart") == 0)
            at_start = true;
        else if (strcasecmp(items.item[i], "jobend") == 0)
            at_end = true;
        else if (!text_number(items.item[i], &reports))
            unreadable(interval, "a number, jobstart or jobend");
    }
    if (value_count(period, &seconds))
        carried(period, "slurm.conf: in HealthCheckInterval");
    seconds = MIN(MIN(reports, MAX_HEALTH_SECONDS) * seconds, MAX_HEALTH_SECONDS);
    if (seconds)
        site_conf(site, interval, "HealthCheckInterval=%" PRIu64, seconds);
    if (at_start) {
        site_conf(site, NULL, "Prolog=%s", wrapper);
        command_add(&site->scheduler, "nohold_on_prolog_fail");
    }
    if (at_end)
        site_conf(site, NULL, "Epilog=%s", wrapper);
    carried(interval, "slurm.conf: Prolog and Epilog");
    carried(on_start, "slurm.conf: Prolog");
    carried(on_end, "slurm.conf: Epilog");
}

/* Torque's check prints ERROR, where Slurm's must drain the node itself. A wrapper does that. */
static void take_health_check(struct site *site)
{
    struct old_setting *script = site_mom(site, "$node_check_script");
    struct old_setting *by_mom = site_mom(site, "$down_on_error");
    struct old_setting *by_server = site_qmgr(site, NULL, "down_on_error");
    const char *program = folder_program(site, script, "node_check_script");
    const char *wrapper = command_printf("%s/health-check", site->etc);
    struct builder text = {0};
    bool drains = is_on(by_mom) || is_on(by_server);

    if (!program) {
        left(by_mom, "there is no health check");
        left(by_server, "there is no health check");
        return;
    }
    /* Its first line gives way to ours. */
    builder_printf(
        &text, "#!/bin/bash\nprogram=%s\nslurm_commands=" SLURM_BINDIR "\ndown_on_error=%s%s",
        program, drains ? "true" : "false", strchr(folder_shipped_text("health-check"), '\n'));
    site_add_text(site, "health-check", 0755, &text);
    command_add(&site->programs, "health-check");
    site_conf(site, NULL, "%s", "");
    site_conf(site, script, "HealthCheckProgram=%s", wrapper);
    schedule_health_check(site, wrapper);
    carried(by_mom, "health-check: down_on_error");
    carried(by_server, "health-check: down_on_error");
}

void mom_plan(struct site *site)
{
    struct old_setting *ignored = site_mom(site, "$ignwalltime");

    add_plugstack(site);
    take_output(site);
    take_health_check(site);
    if (is_on(ignored) && !site_maui(site, "JOBMAXOVERRUN"))
        left(ignored, "jobs end at their walltime; OverTimeLimit=UNLIMITED lets them run on");
    carried(ignored, "jobs end at their walltime");
}

static void write_filter(struct site *site, struct old_setting *setting, struct builder *text)
{
    const char *program = folder_program(site, setting, "submit_filter");

    if (!program)
        return;
    builder_printf(text, "SUBMITFILTER %s\n", program);
    carried(setting, "torque.cfg: qsub runs %s", program);
}

void mom_add_torque_cfg(struct site *site)
{
    struct old_setting *filter =
        old_settings_find(&site->settings, OLD_TORQUE_CFG, "", "", "SUBMITFILTER");
    struct builder text = {0};

    builder_printf(&text, "# What qsub reads, from nodespec import.\n");
    /* Torque's qsub runs a filter of this name without being told. */
    if (!filter && folder_copy_program(site, "torque_submitfilter", "submit_filter"))
        builder_printf(&text, "SUBMITFILTER %s/submit_filter\n", site->etc);
    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        if (each->source != OLD_TORQUE_CFG || each->fate != FATE_OPEN)
            continue;
        if (key_is(each, "SUBMITFILTER")) {
            write_filter(site, each, &text);
        } else {
            builder_printf(&text, "%s %s\n", each->key, each->value);
            carried(each, "torque.cfg");
        }
    }
    site_add_text(site, "torque.cfg", 0644, &text);
}
