#include "commands/nodespec/import/folder.h"

#include "commands/nodespec/import/values.h"
#include "lib/oldsite/dump.h"
#include "lib/oldsite/maui.h"
#include "lib/oldsite/mom_config.h"
#include "lib/options/torque_cfg.h"
#include "lib/util/text.h"

#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PROGRAM_BYTES = 64 << 20, MAX_INCLUDES = 64 };

static const char *path_of(const struct site *site, const char *name)
{
    return command_printf("%s/%s", site->folder, name);
}

static bool has_file(const struct site *site, const char *name)
{
    struct stat status;

    return stat(path_of(site, name), &status) == 0 && S_ISREG(status.st_mode);
}

struct words folder_files(const struct site *site, const char *pattern)
{
    struct builder full = {0};
    struct words names = {0};
    glob_t found;

    for (const char *c = site->folder; *c; c++)
        builder_printf(&full, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    builder_printf(&full, "/%s", pattern);
    if (glob(finish(&full), 0, NULL, &found) != 0)
        return names;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *name = found.gl_pathv[i] + strlen(site->folder) + 1;

        if (has_file(site, name))
            command_add(&names, command_printf("%s", name));
    }
    globfree(&found);
    return names;
}

struct old_setting *folder_entry(struct site *site, const char *name)
{
    struct old_setting *entry = old_settings_find(&site->settings, OLD_FILE, "", name, "");
    struct errmsg err;

    if (!entry)
        entry = old_settings_add(
            &site->settings, (struct old_setting){.source = OLD_FILE, .file = name, .name = name},
            &err);
    if (!entry)
        command_fail(&err);
    return entry;
}

/* NULL if the folder has no such file. */
static const char *read_text(struct site *site, const char *name)
{
    struct errmsg err;
    char *text;

    if (policy_read_file(&command_pool, path_of(site, name), &text, &err) < 0)
        command_fail(&err);
    if (!text)
        return NULL;
    folder_entry(site, name);
    /* That is what a command that failed leaves. */
    if (!*text && strcmp(name, "server.qmgr") != 0) {
        left(folder_entry(site, name), "it is empty");
        command_notice(command_printf("%s: is empty; if it should not be, copy it again", name));
    }
    return text;
}

static struct new_file read_bytes(const char *path, size_t limit)
{
    FILE *stream = fopen(path, "re");
    struct builder content = {0};
    struct new_file file = {0};

    if (stream)
        builder_read(&content, stream, limit);
    if (!stream || ferror(stream))
        command_die(STATUS_FAILED, "%.200s: cannot be read: %s", path, strerror(errno));
    fclose(stream);
    if (content.length > limit)
        command_die(STATUS_FAILED, "%.200s: is over the limit of %zu MB", path, limit >> 20);
    file.length = content.length;
    file.content = finish(&content);
    return file;
}

static _Noreturn void fail_at(const char *path, unsigned line, const struct errmsg *err)
{
    command_die(err->status, "%.200s:%u: %s", path, line, err->text);
}

static struct words parse_dump(struct site *site, const char *name, const char *text)
{
    struct qmgr_editor editor = {.store = &site->store, .lenient = true};
    struct errmsg err;
    unsigned line;

    site->dump = name;
    if (old_dump_parse(&site->settings, &editor, &site->nodes, name, text, &line, &err) < 0)
        fail_at(name, line, &err);
    return editor.notices;
}

static void parse_nodes(struct site *site, const char *name, const char *text)
{
    struct errmsg err;
    unsigned line;

    site->nodes.settings = &site->settings;
    site->nodes.file = name;
    if (old_nodes_parse(&site->nodes, text, &line, &err) < 0)
        fail_at(name, line, &err);
}

static const char *read_argument(const char *path)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    struct errmsg err;
    char *text;

    if (!stream)
        command_die(STATUS_FAILED, "%.200s: cannot be read: %s", path, strerror(errno));
    if (policy_read_stream(&command_pool, stream, path, &text, &err) < 0)
        command_fail(&err);
    if (!*text)
        command_die(STATUS_FAILED, "%.200s: is empty; save it from the old server again", path);
    if (stream != stdin)
        fclose(stream);
    return text;
}

static void tell(const struct words *notices)
{
    for (size_t i = 0; i < notices->count; i++)
        command_notice(notices->item[i]);
}

void folder_read_two(struct site *site, const char *dump, const char *nodes)
{
    struct words notices;

    if (nodes)
        parse_nodes(site, nodes, read_argument(nodes));
    notices = parse_dump(site, dump, read_argument(dump));
    tell(&notices);
    tell(&site->nodes.notices);
}

static void read_server(struct site *site)
{
    const char *dump = read_text(site, "server.qmgr"), *nodes;

    if (!dump || !*dump)
        command_die(STATUS_FAILED,
                    "%.200s: is missing or empty; save it on the old server with "
                    "qmgr -c 'print server' > server.qmgr",
                    path_of(site, "server.qmgr"));
    parse_dump(site, "server.qmgr", dump);
    nodes = read_text(site, "server_priv/nodes");
    if (nodes)
        parse_nodes(site, "server_priv/nodes", nodes);
}

static void read_pbsnodes(struct site *site)
{
    struct words names = folder_files(site, "*pbsnodes*"), more = folder_files(site, "*.xml");
    struct errmsg err;
    const char *text;
    unsigned line;

    add_all_once(&names, &more);
    for (size_t i = 0; i < names.count && !site->statuses; i++) {
        const char *name = names.item[i];

        text = text_skip_mark(read_bytes(path_of(site, name), OLD_PBSNODES_MAX_BYTES).content);
        if (!strstr(name, "pbsnodes") && !strstr(text, "<Node>"))
            continue;
        if (old_pbsnodes_parse(&command_pool, text, &site->statuses, &line, &err) < 0)
            fail_at(name, line, &err);
        carried(folder_entry(site, name), "slurm.conf: the nodes' memory, and which are offline");
    }
}

/* The name in the folder of a file that the old site names by its path: the longest end of that
 * path that the folder has, as mom_priv/health for /var/spool/torque/mom_priv/health. */
static const char *find_copy(const struct site *site, const char *path)
{
    const char *end = path;

    if (strstr(path, ".."))
        return NULL;
    for (; end; end = strchr(end, '/')) {
        end += strspn(end, "/");
        if (has_file(site, end))
            return end;
    }
    return NULL;
}

static void parse_maui(struct site *site, const char *name, const char *text)
{
    struct errmsg err;
    unsigned line = 1;

    site->has_maui = true;
    if (old_maui_parse(&site->settings, name, text, &line, &err) < 0)
        fail_at(name, line, &err);
}

/* As in Maui, an included file counts as if it came last. */
static void read_includes(struct site *site)
{
    size_t count = 0;

    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        const char *name;

        if (each->source != OLD_MAUI || !key_is(each, MAUI_INCLUDE))
            continue;
        each->adds = false;
        name = find_copy(site, each->value);
        if (!name) {
            unreadable(each, "a file in the folder");
        } else if (old_settings_find(&site->settings, OLD_FILE, "", name, "")) {
            left(each, "that file is read already");
        } else {
            if (++count > MAX_INCLUDES)
                command_die(STATUS_FAILED, "%s:%u: over the limit of %d included files", each->file,
                            each->line, MAX_INCLUDES);
            parse_maui(site, name, read_text(site, name));
            carried(each, "its settings are listed below");
        }
    }
}

static void read_scheduler(struct site *site)
{
    const char *name;
    const char *text;

    site->is_moab = has_file(site, "moab.cfg");
    if (site->is_moab && has_file(site, "maui.cfg"))
        command_die(STATUS_FAILED, "%.200s: has both maui.cfg and moab.cfg; keep the one in use",
                    site->folder);
    name = site->is_moab ? "moab.cfg" : "maui.cfg";
    text = read_text(site, name);
    if (text)
        parse_maui(site, name, text);
    read_includes(site);
}

static void read_mom_config(struct site *site)
{
    const char *name = "mom_priv/config", *text = read_text(site, name);
    struct errmsg err;
    unsigned line = 1;

    if (text && old_mom_parse(&site->settings, name, text, &line, &err) < 0)
        fail_at(name, line, &err);
}

/* qsub's own reader says what each line does here. */
static void read_torque_cfg(struct site *site)
{
    const char *text = read_text(site, TORQUE_CFG_FILE);
    struct torque_cfg cfg;
    struct errmsg err;

    if (!text)
        return;
    if (torque_cfg_parse(&command_pool, text, strlen(text), &cfg, &err) < 0)
        command_die(err.status, TORQUE_CFG_FILE ": %s", err.text);
    for (size_t i = 0; i < cfg.line_count; i++) {
        const struct torque_cfg_line *line = &cfg.lines[i];
        struct old_setting setting = {OLD_TORQUE_CFG, TORQUE_CFG_FILE, line->number,
                                      .key = line->key, .value = line->value};

        if (line->use != CFG_IN_FORCE) {
            setting.fate = FATE_LEFT;
            setting.note = line->why;
        }
        if (!old_settings_add(&site->settings, setting, &err))
            command_fail(&err);
    }
}

static struct old_identity *append_identity(struct old_identity ***end, const char *name,
                                            uint32_t id)
{
    struct old_identity *identity = new_array(1, sizeof *identity);

    identity->name = command_printf("%s", name);
    identity->id = id;
    **end = identity;
    *end = &identity->next;
    return identity;
}

static void read_host_identities(struct site *site)
{
    struct old_identity **groups = &site->groups, **users = &site->users;
    const struct passwd *user;
    const struct group *group;

    while ((group = getgrent())) {
        struct old_identity *identity = append_identity(&groups, group->gr_name, group->gr_gid);

        for (char **member = group->gr_mem; *member; member++)
            command_add(&identity->members, command_printf("%s", *member));
    }
    endgrent();
    while ((user = getpwent()))
        append_identity(&users, user->pw_name, user->pw_uid)->group_id = user->pw_gid;
    endpwent();
}

static void read_identities(struct site *site)
{
    const char *groups = read_text(site, "group"), *users = read_text(site, "passwd");
    struct errmsg err;
    unsigned line = 1;

    site->has_group_file = groups != NULL;
    if (!groups)
        read_host_identities(site);
    else if (old_groups_parse(&command_pool, groups, &site->groups, &line, &err) < 0)
        fail_at("group", line, &err);
    else
        carried(folder_entry(site, "group"), "accounts.sh: who belongs to which account");
    if (!users)
        return;
    if (old_users_parse(&command_pool, users, &site->users, &line, &err) < 0)
        fail_at("passwd", line, &err);
    carried(folder_entry(site, "passwd"), "accounts.sh: the users, and their primary groups");
}

/* Torque's own file for the name in job ids, where the dump has none. */
static void read_server_name(struct site *site)
{
    const char *text = read_text(site, "server_name");
    struct old_setting setting = {.source = OLD_TORQUE_CFG, .file = "server_name", .line = 1};
    struct errmsg err;

    if (!text)
        return;
    text += strspn(text, TEXT_BLANKS "\r\n");
    setting.key = "server_name";
    setting.value = command_printf("%.*s", (int)strcspn(text, TEXT_BLANKS ",\r\n"), text);
    if (!old_settings_add(&site->settings, setting, &err))
        command_fail(&err);
}

void folder_read(struct site *site)
{
    read_server(site);
    read_server_name(site);
    read_pbsnodes(site);
    read_mom_config(site);
    read_torque_cfg(site);
    read_scheduler(site);
    read_identities(site);
}

bool folder_copy_program(struct site *site, const char *name, const char *new_name)
{
    struct new_file file;

    if (!has_file(site, name))
        return false;
    file = read_bytes(path_of(site, name), MAX_PROGRAM_BYTES);
    file.name = new_name;
    file.mode = 0755;
    site_add_file(site, file);
    command_add(&site->programs, new_name);
    carried(folder_entry(site, name), "copied as %s", new_name);
    if (text_after(file.content, "#!") && file.content[strcspn(file.content, "\r\n")] == '\r')
        approximated(folder_entry(site, name),
                     "copied as %s, but it has Windows line ends and will not start; run "
                     "sed -i 's/\\r$//' on it",
                     new_name);
    return true;
}

const char *folder_program(struct site *site, struct old_setting *setting, const char *new_name)
{
    const char *name;

    if (!value_path(setting))
        return NULL;
    name = find_copy(site, setting->value);
    if (name && folder_copy_program(site, name, new_name))
        return command_printf("%s/%s", site->etc, new_name);
    if (access(setting->value, X_OK) == 0)
        return setting->value;
    unreadable(setting, "a program that is in the folder or on this host");
    return NULL;
}

const char *folder_shipped_text(const char *name)
{
    return read_bytes(command_printf(NODESPEC_DATADIR "/import/%s", name), POLICY_MAX_FILE).content;
}

void folder_list_unread(struct site *site)
{
    /* Torque's other folders hold logs and the state of jobs. */
    static const char *const patterns[] = {"*", "server_priv/*", "mom_priv/*", "sched_priv/*"};

    for (size_t p = 0; p < ARRAY_SIZE(patterns); p++) {
        struct words names = folder_files(site, patterns[p]);

        for (size_t i = 0; i < names.count; i++) {
            const char *name = names.item[i];

            if (!old_settings_find(&site->settings, OLD_FILE, "", name, ""))
                left(folder_entry(site, name), "no setting names this file, and it is not read");
        }
    }
}
