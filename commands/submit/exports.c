#include "commands/submit/exports.h"

#include "commands/common/command.h"
#include "commands/common/site_qsub.h"
#include "commands/submit/user.h"
#include "lib/formats/environment.h"
#include "lib/formats/submitter_only.h"
#include "lib/util/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Past these Slurm drops a variable without a word. */
enum { NAME_MAX_TEXT = 255, ENTRY_MAX_TEXT = 130000 };

void exports_put(struct words *entries, const char *entry)
{
    size_t length = strcspn(entry, "=");

    if (length > NAME_MAX_TEXT || strlen(entry) > ENTRY_MAX_TEXT)
        command_die(STATUS_BAD_ARGUMENT,
                    "the variable %.*s is over the limit of %d bytes, or %d for its name; pass it "
                    "in a file",
                    (int)(length < 80 ? length : 80), entry, ENTRY_MAX_TEXT, NAME_MAX_TEXT);
    for (size_t i = 0; i < entries->count; i++) {
        if (strncmp(entries->item[i], entry, length + 1) == 0) {
            entries->item[i] = entry;
            return;
        }
    }
    command_add(entries, entry);
}

static void put(struct words *entries, const char *name, const char *value)
{
    if (value)
        exports_put(entries, command_printf("%s=%s", name, value));
}

void exports_named(const struct options *options, struct words *entries)
{
    const char *previous = "";

    for (size_t i = 0; i < options->variables.count; previous = options->variables.item[i++]) {
        const char *entry = options->variables.item[i];
        bool bare = !strchr(entry, '=');

        if (environment_is_private(entry))
            command_die(STATUS_BAD_ARGUMENT, "-v: names that start with " ENV_PREFIX
                                             " are for the plugins; choose another");
        if (bare && !getenv(entry) && strchr(previous, '='))
            command_die(STATUS_BAD_ARGUMENT,
                        "-v: '%.80s' is no variable here, so it may be the rest of '%.80s'; put a "
                        "value that holds a comma in quotes, like \"A='x,y'\"",
                        entry, previous);
        if (!bare || getenv(entry))
            exports_put(entries, places_map_variable(
                                     bare ? command_printf("%s=%s", entry, getenv(entry)) : entry));
    }
}

/* What describes this shell, or the job that we run in, is wrong for the new job. */
static void add_own(struct words *entries)
{
    static const char *const stale[] = {"PBS_O_", "PWD=", "OLDPWD=", "SHLVL=", "_=", "SLURM_"};
    struct words own = child_environment();
    struct inherited inherited;
    size_t count = 0;

    while (environ[count])
        count++;
    inherited_find(&inherited, (const char *const *)environ, count);
    for (size_t e = 0; e < own.count; e++) {
        bool keep = strchr(own.item[e], '=') && !inherited_has(&inherited, own.item[e]);

        for (size_t i = 0; i < ARRAY_SIZE(stale); i++)
            keep &= !text_after(own.item[e], stale[i]);
        if (keep)
            exports_put(entries, places_map_variable(own.item[e]));
    }
}

static const char *submit_host(void)
{
    const struct torque_cfg *site = site_qsub_settings();
    char own[HOST_NAME_MAX + 1] = "";

    gethostname(own, sizeof own - 1);
    return command_printf("%s%s", site->host ? site->host : own,
                          site->host_suffix ? site->host_suffix : "");
}

struct words exports_all(const struct options *options, const struct places *places)
{
    static const char *const origins[] = {ENV_ORIGINS};
    const struct passwd *user = user_entry();
    struct words entries = {0};

    put(&entries, "LANG", "C");
    if (options_text(options, OPT_ALL_VARIABLES))
        add_own(&entries);
    for (size_t i = 0; i < ARRAY_SIZE(origins); i++)
        put(&entries, command_printf("PBS_O_%s", origins[i]), getenv(origins[i]));
    put(&entries, "PBS_O_HOST", submit_host());
    put(&entries, "PBS_O_WORKDIR", places->work);
    put(&entries, "PBS_O_INITDIR", places->start);
    exports_named(options, &entries);
    put(&entries, "HOME", user->pw_dir);
    put(&entries, "USER", user->pw_name);
    put(&entries, "LOGNAME", user->pw_name);
    put(&entries, "SHELL", user->pw_shell);
    return entries;
}

/* The job's variables are sbatch's own, and these would steer it or its loader. */
bool exports_left_to_script(const char *entry)
{
    bool steers = child_is_steered_by(entry) || text_after(entry, "LD_");

    return steers && !environment_is_private(entry) && entry[text_identifier(entry)] == '=';
}

static bool has_name(const struct words *entries, const char *entry)
{
    size_t length = strcspn(entry, "=") + 1;

    for (size_t i = 0; i < entries->count; i++)
        if (strncmp(entries->item[i], entry, length) == 0)
            return true;
    return false;
}

void exports_hand_over(const struct words *variables, struct client *client)
{
    struct words environment = {0}, ours_only = {0};

    for (size_t i = 0; i < variables->count; i++)
        if (!exports_left_to_script(variables->item[i]))
            command_add(&environment, variables->item[i]);
    for (size_t i = 0; i < client->environment.count && ours_only.count < SUBMITTER_ONLY_MAX; i++)
        if (!has_name(&environment, client->environment.item[i]))
            command_add(&ours_only, client->environment.item[i]);
    for (size_t i = 0; i < ours_only.count; i++)
        command_add(&environment, ours_only.item[i]);
    command_add(&environment, submitter_only_write(&command_pool, &ours_only));
    client->environment = environment;
    command_add(&client->options, "--export=ALL");
    /* Under Torque a job has the node's limits, not the submitter's. */
    command_add(&client->options, "--propagate=NONE");
}
