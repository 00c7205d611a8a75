#include "commands/nodespec/import/site.h"

#include <stdarg.h>
#include <string.h>

void site_start(struct site *site)
{
    *site = (struct site){
        .settings.pool = &command_pool, .store.pool = &command_pool, .nodes.pool = &command_pool};
}

void site_release(struct site *site)
{
    policy_destroy(site->policy);
    old_nodes_release(&site->nodes);
    old_settings_release(&site->settings);
    builder_discard(&site->conf);
}

int site_set(struct site *site, const char *queue, const char *key, const char *value,
             struct errmsg *err)
{
    struct qmgr_editor editor = {.store = &site->store, .lenient = true};
    struct qmgr_change change = {.name = key, .sign = '=', .text = value};
    struct qmgr_command command = {.verb = QMGR_SET, .object = QMGR_SERVER, .changes = &change};

    if (queue) {
        command.object = QMGR_QUEUE;
        command_add(&command.names, queue);
    }
    return qmgr_edit(&editor, &command, err);
}

void site_set_own(struct site *site, const char *queue, const char *key, const char *value)
{
    struct errmsg err;

    if (site_set(site, queue, key, value, &err) < 0)
        command_fail(&err);
}

void site_make_policy(struct site *site)
{
    struct policy_source source = {.queues = command_need(store_format(&site->store))};
    struct errmsg err;

    policy_destroy(site->policy);
    site->policy = policy_create(&source, &err);
    if (!site->policy)
        command_die(err.status, "%.200s: %s", site->dump, err.text);
}

struct old_setting *site_qmgr(const struct site *site, const char *queue, const char *key)
{
    const struct section *section = queue ? store_find(&site->store, queue) : &site->store.server;

    /* A later line of the dump may have unset it. */
    if (!section || !section_find(section, key))
        return NULL;
    if (queue)
        return old_settings_find(&site->settings, OLD_QMGR, "queue", queue, key);
    return old_settings_find(&site->settings, OLD_QMGR, "server", "", key);
}

struct old_setting *site_maui(const struct site *site, const char *key)
{
    struct old_setting *setting = old_settings_find(&site->settings, OLD_MAUI, "", "", key);

    /* showconfig prints many with the index of the partition that holds all nodes. */
    return setting ? setting : old_settings_find(&site->settings, OLD_MAUI, "", "0", key);
}

struct old_setting *site_mom(const struct site *site, const char *key)
{
    return old_settings_find(&site->settings, OLD_MOM, "", "", key);
}

void site_conf(struct site *site, struct old_setting *setting, const char *format, ...)
{
    struct builder text = {0};
    const char *line;
    va_list args;

    va_start(args, format);
    builder_vprintf(&text, format, args);
    va_end(args);
    line = finish(&text);
    builder_printf(&site->conf, "%s\n", line);
    old_setting_mark(setting, FATE_CARRIED, command_printf("slurm.conf: %s", line));
}

void site_add_file(struct site *site, struct new_file file)
{
    struct new_file **end = &site->files;

    while (*end)
        end = &(*end)->next;
    *end = new_array(1, sizeof **end);
    **end = file;
}

void site_add_text(struct site *site, const char *name, mode_t mode, struct builder *text)
{
    const char *content = finish(text);

    site_add_file(site, (struct new_file){name, content, strlen(content), mode, NULL});
}

void *new_array(size_t count, size_t size)
{
    return command_need(pool_array(&command_pool, count ? count : 1, size));
}

const char *finish(struct builder *text)
{
    return command_need(builder_finish(text, &command_pool));
}

const char *joined(const struct words *words, const char *separator)
{
    return command_need(words_join(words, &command_pool, separator));
}

void add_once(struct words *words, const char *word)
{
    if (!words_has(words, word))
        command_add(words, word);
}

void add_all_once(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        add_once(words, more->item[i]);
}
