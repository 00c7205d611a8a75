#include "commands/nodespec/import/hosts.h"

#include "commands/nodespec/import/values.h"
#include "lib/request/list.h"
#include "lib/slurm/hostlist.h"
#include "lib/util/text.h"

#include <inttypes.h>
#include <regex.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* slurmd drains a node that has less than its RealMemory, and each kernel leaves a little more or
 * less of it. So the size is rounded down to a multiple of this. */
enum { MEMORY_STEP_MB = 256 };
enum { MAX_PATTERN = 1024 };

static struct words expand(const char *name)
{
    struct words names = {0};
    struct errmsg err;

    if (hostlist_expand(&command_pool, name, &names, &err) < 0)
        command_die(err.status, "node %.80s: %s", name, err.text);
    return names;
}

static void take_nodes(struct site *site, const struct old_node *first)
{
    size_t count = 0;

    for (const struct old_node *node = first; node; node = node->next) {
        count += expand(node->name).count;
        if (count > HOSTLIST_MAX_HOSTS)
            command_die(STATUS_FAILED, "node %.80s: over Slurm's limit of %d nodes", node->name,
                        HOSTLIST_MAX_HOSTS);
    }
    site->hosts = new_array(count, sizeof *site->hosts);
    for (const struct old_node *node = first; node; node = node->next) {
        struct words names = expand(node->name);

        for (size_t i = 0; i < names.count; i++) {
            struct host *host = &site->hosts[site->host_count++];

            *host = (struct host){names.item[i], .slots = MAX(node->slots, 1U), .gpus = node->gpus};
            add_all_once(&host->features, &node->properties);
        }
    }
}

/* Torque takes a name with or without its domain. */
static bool is_same_host(const char *a, const char *b)
{
    size_t shorter = MIN(strlen(a), strlen(b));

    return strncasecmp(a, b, shorter) == 0 && strchr(".", a[shorter]) && strchr(".", b[shorter]);
}

/* Lists come in much the same order, so the search starts at the last find. */
static struct host *find_host(const struct site *site, const char *name)
{
    static size_t last;

    for (size_t step = 0; step < site->host_count; step++) {
        size_t at = (last + step) % site->host_count;

        if (is_same_host(site->hosts[at].name, name)) {
            last = at;
            return &site->hosts[at];
        }
    }
    return NULL;
}

static const char *offline_reason(const char *note)
{
    char *reason = command_printf("%.100s", note ? note : "offline in Torque");

    for (char *c = reason; *c; c++)
        if (!strchr(TEXT_LETTERS TEXT_DIGITS " _-.,:/()", *c))
            *c = '_';
    return reason;
}

static void take_status(struct site *site, const struct old_node_status *status)
{
    struct host *host = find_host(site, status->node.name);

    if (!host) {
        command_notice(command_printf("node %s: pbsnodes lists it and the nodes file does not, so "
                                      "it is left out; add it there if it is in use",
                                      status->node.name));
        return;
    }
    /* The server may have counted these by itself. */
    if (host->slots == 1)
        host->slots = MAX(status->node.slots, 1U);
    if (host->gpus == 0)
        host->gpus = status->node.gpus;
    host->megabytes = status->megabytes;
    if (host->megabytes > MEMORY_STEP_MB)
        host->megabytes -= host->megabytes % MEMORY_STEP_MB;
    if (status->offline)
        host->offline = offline_reason(status->note);
}

/* Maui's FEATURES are written a:b, a,b or [a][b]. */
static void add_features(struct site *site, struct old_setting *setting)
{
    struct words features = value_items(setting, ",:[]");
    bool is_default = strcmp(setting->name, "DEFAULT") == 0;
    const struct host *named = find_host(site, setting->name);

    for (size_t i = 0; i < features.count; i++) {
        if (!is_plain_name(features.item[i])) {
            unreadable(setting, "a list of names");
            return;
        }
    }
    if (!is_default && !named) {
        left(setting, "the site has no such node");
        return;
    }
    for (size_t i = 0; i < site->host_count; i++)
        if (is_default || &site->hosts[i] == named)
            add_all_once(&site->hosts[i].features, &features);
    carried(setting, "slurm.conf: Features");
}

static void mark_node_setting(struct old_setting *setting)
{
    if (!*setting->key || old_nodes_keep(setting->key))
        carried(setting, "slurm.conf: NodeName");
    else
        left(setting, "a NodeName line has only a node's slots, GPUs and properties");
}

void hosts_build(struct site *site)
{
    const struct old_node *first = site->nodes.first;

    if (!first && site->statuses) {
        for (struct old_node_status *each = site->statuses; each->next; each = each->next)
            each->node.next = &each->next->node;
        first = &site->statuses->node;
    }
    take_nodes(site, first);
    for (const struct old_node_status *each = site->statuses; each; each = each->next)
        take_status(site, each);
    for (struct old_setting *each = site->settings.first; each; each = each->next) {
        if (each->source != OLD_MAUI && strcmp(each->kind, "node") == 0 && !each->later)
            mark_node_setting(each);
        if (is_last_of_kind(each, "NODECFG") && key_is(each, "FEATURES"))
            add_features(site, each);
    }
}

bool hosts_have_gpus(const struct site *site)
{
    for (size_t i = 0; i < site->host_count; i++)
        if (site->hosts[i].gpus)
            return true;
    return false;
}

bool hosts_lack_memory(const struct site *site)
{
    for (size_t i = 0; i < site->host_count; i++)
        if (!site->hosts[i].megabytes)
            return true;
    return false;
}

static const char *describe_node(const struct host *host)
{
    struct builder text = {0};

    builder_printf(&text, "CPUs=%u", host->slots);
    if (host->megabytes)
        builder_printf(&text, " RealMemory=%" PRIu64, host->megabytes);
    if (host->gpus)
        builder_printf(&text, " Gres=gpu:%u", host->gpus);
    if (host->features.count)
        builder_printf(&text, " Features=%s", joined(&host->features, ","));
    if (host->weight)
        builder_printf(&text, " Weight=%u", host->weight);
    if (host->offline)
        builder_printf(&text, " State=DRAIN Reason=\"%s\"", host->offline);
    return finish(&text);
}

static const char *describe_gpus(const struct host *host)
{
    if (host->gpus == 0)
        return "";
    if (host->gpus == 1)
        return "Name=gpu File=/dev/nvidia0";
    return command_printf("Name=gpu File=/dev/nvidia[0-%u]", host->gpus - 1);
}

/* Neighbours that are described alike share a line. */
static void write_lines(const struct site *site, const char *(*describe)(const struct host *),
                        struct builder *text)
{
    struct words names = {0};

    for (size_t i = 0; i < site->host_count; i++) {
        const char *details = describe(&site->hosts[i]), *list;

        command_add(&names, site->hosts[i].name);
        if (i + 1 < site->host_count && strcmp(details, describe(&site->hosts[i + 1])) == 0)
            continue;
        list = command_need(hostlist_compress(&command_pool, names.item, names.count));
        if (*details)
            builder_printf(text, "NodeName=%s %s\n", list, details);
        names = (struct words){0};
    }
}

void hosts_write(const struct site *site, struct builder *conf)
{
    if (hosts_lack_memory(site))
        builder_printf(conf, "# The old server knew no memory sizes: add RealMemory, as slurmd -C "
                             "prints it.\n");
    write_lines(site, describe_node, conf);
    if (hosts_have_gpus(site))
        builder_printf(conf, "# Each node's gres.conf names its GPUs.\nGresTypes=gpu\n");
}

void hosts_add_gres_conf(struct site *site)
{
    struct builder text = {0};

    builder_printf(&text, "# The nodes' GPUs, from nodespec import. Torque only counted them, so\n"
                          "# check the names of the devices.\n");
    write_lines(site, describe_gpus, &text);
    site_add_text(site, "gres.conf", 0644, &text);
}

bool *host_set_new(const struct site *site, bool all)
{
    bool *set = new_array(site->host_count, sizeof *set);

    for (size_t i = 0; i < site->host_count; i++)
        set[i] = all;
    return set;
}

size_t host_set_count(const struct site *site, const bool *set)
{
    size_t count = 0;

    for (size_t i = 0; i < site->host_count; i++)
        if (set[i])
            count++;
    return count;
}

const char *host_set_text(const struct site *site, const bool *set)
{
    struct words names = {0};

    for (size_t i = 0; i < site->host_count; i++)
        if (set[i])
            command_add(&names, site->hosts[i].name);
    if (names.count == 0)
        return "";
    return command_need(hostlist_compress(&command_pool, names.item, names.count));
}

bool host_set_add_named(const struct site *site, bool *set, const char *name)
{
    const struct host *host = find_host(site, name);

    if (host)
        set[host - site->hosts] = true;
    return host != NULL;
}

/* Moab writes a range as r:n[1-20], and people write it without the r. */
static bool add_range(const struct site *site, bool *set, const char *range)
{
    struct words names = {0};
    struct errmsg err;
    bool found = false;

    if (!text_only(range, TEXT_LETTERS TEXT_DIGITS "_-.[],") ||
        hostlist_expand(&command_pool, range, &names, &err) < 0)
        return false;
    for (size_t i = 0; i < names.count; i++)
        if (host_set_add_named(site, set, names.item[i]))
            found = true;
    return found;
}

static bool add_matching(const struct site *site, bool *set, const char *pattern)
{
    bool found = false;
    regex_t compiled;

    /* Counted repeats and back references can take any time and memory. */
    if (strlen(pattern) > MAX_PATTERN || strpbrk(pattern, "{\\") ||
        regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    for (size_t i = 0; i < site->host_count; i++) {
        if (regexec(&compiled, site->hosts[i].name, 0, NULL, 0) == 0) {
            set[i] = true;
            found = true;
        }
    }
    regfree(&compiled);
    return found;
}

/* To Maui each item is a regular expression, so that n1 also matches n10. Nobody who names a node
 * means that, and a name is taken as it stands. */
static bool add_item(const struct site *site, bool *set, const char *item)
{
    if (host_set_add_named(site, set, item))
        return true;
    if (strcmp(item, "ALL") == 0)
        return add_matching(site, set, ".");
    if (strncasecmp(item, "r:", 2) == 0)
        return add_range(site, set, item + 2);
    if (strncasecmp(item, "x:", 2) == 0)
        return add_matching(site, set, item + 2);
    /* With two digits beside the dash, [1-20] is no class of characters. */
    for (const char *dash = strchr(item, '-'); dash; dash = strchr(dash + 1, '-'))
        if (strchr(item, '[') && strchr(item, '[') < dash && strspn(dash + 1, TEXT_DIGITS) > 1)
            return add_range(site, set, item);
    return add_matching(site, set, item);
}

/* A comma within brackets belongs to its item. */
static struct words listed_items(const struct old_setting *setting)
{
    const char *separators = setting->source == OLD_MAUI ? "," TEXT_BLANKS : ",+";
    struct words pieces = value_items(setting, separators), items = {0};

    for (size_t i = 0; i < pieces.count; i++) {
        const char *item = pieces.item[i];

        while (strrchr(item, '[') && !strchr(strrchr(item, '['), ']') && i + 1 < pieces.count &&
               strlen(item) < MAX_PATTERN)
            item = command_printf("%s,%s", item, pieces.item[++i]);
        command_add(&items, item);
    }
    return items;
}

bool host_set_add_listed(const struct site *site, bool *set, struct old_setting *setting)
{
    struct words items = listed_items(setting), unknown = {0};

    for (size_t i = 0; i < items.count; i++) {
        bool found;

        if (setting->source == OLD_MAUI)
            found = add_item(site, set, items.item[i]);
        else
            found = host_set_add_named(site, set, items.item[i]);
        if (!found)
            command_add(&unknown, items.item[i]);
    }
    if (unknown.count == items.count)
        left(setting, "it names no node of the site");
    else if (unknown.count)
        approximated(setting, "the site has no node %.200s", joined(&unknown, ", "));
    return unknown.count < items.count;
}

void host_set_require(const struct site *site, bool *set, const struct words *features)
{
    for (size_t h = 0; h < site->host_count; h++) {
        const struct host *host = &site->hosts[h];

        /* To Torque a node's name is one of its properties. */
        for (size_t i = 0; i < features->count; i++)
            if (!words_has(&host->features, features->item[i]) &&
                strcmp(host->name, features->item[i]) != 0)
                set[h] = false;
    }
}
