#include "lib/oldsite/settings.h"

#include "lib/util/text.h"

#include <search.h>
#include <string.h>
#include <strings.h>

static int compare(const void *left, const void *right)
{
    const struct old_setting *a = left, *b = right;
    int order = (int)a->source - (int)b->source;

    if (order == 0)
        order = strcasecmp(a->kind, b->kind);
    if (order == 0)
        order = strcmp(a->name, b->name);
    if (order == 0)
        order = strcasecmp(a->key, b->key);
    return order;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

struct old_setting *old_settings_add(struct old_settings *settings, struct old_setting setting,
                                     struct errmsg *err)
{
    struct old_setting *added, **indexed = NULL;

    if (settings->count == OLD_MAX_SETTINGS) {
        errmsg_format(err, STATUS_FAILED, "over the limit of %d settings in one site",
                      OLD_MAX_SETTINGS);
        return NULL;
    }
    setting.kind = or_empty(setting.kind);
    setting.name = or_empty(setting.name);
    setting.key = or_empty(setting.key);
    setting.value = or_empty(setting.value);
    added = pool_array(settings->pool, 1, sizeof *added);
    if (added) {
        *added = setting;
        indexed = tsearch(added, &settings->index, compare);
    }
    if (!indexed) {
        errmsg_nomem(err);
        return NULL;
    }
    /* The index holds the last of its kind. */
    if (*indexed != added) {
        added->earlier = *indexed;
        added->earlier->later = added;
        *indexed = added;
    }
    if (settings->last)
        settings->last->next = added;
    else
        settings->first = added;
    settings->last = added;
    settings->count++;
    return added;
}

struct old_setting *old_settings_find(const struct old_settings *settings, enum old_source source,
                                      const char *kind, const char *name, const char *key)
{
    struct old_setting wanted = {.source = source, .kind = kind, .name = name, .key = key};
    struct old_setting **found = tfind(&wanted, &settings->index, compare);

    return found ? *found : NULL;
}

void old_keep(void *item)
{
    (void)item;
}

void old_settings_release(struct old_settings *settings)
{
    tdestroy(settings->index, old_keep);
    settings->index = NULL;
}

struct old_setting *old_setting_before(const struct old_setting *setting)
{
    return setting->adds ? setting->earlier : NULL;
}

void old_setting_mark(struct old_setting *setting, enum fate fate, const char *note)
{
    for (; setting; setting = old_setting_before(setting)) {
        if (fate > setting->fate) {
            setting->fate = fate;
            setting->note = note;
        }
    }
}

bool old_flag(const char *text, bool *flag)
{
    static const struct {
        const char *yes, *no;
    } words[] = {{"true", "false"}, {"t", "f"},    {"yes", "no"},
                 {"y", "n"},        {"on", "off"}, {"1", "0"}};

    for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
        bool is_yes = strcasecmp(text, words[i].yes) == 0;

        if (is_yes || strcasecmp(text, words[i].no) == 0) {
            *flag = is_yes;
            return true;
        }
    }
    return false;
}
