#include "lib/start/node_options.h"

#include "lib/util/text.h"

#include <stddef.h>
#include <string.h>

enum { VALUE_MAX_TEXT = 200, TORQUE_PROLOGALARM = 300, PROLOGALARM_MAX = 86400 };

/* Returns whether the value is right, and only then stores it. */
typedef bool option_reader(struct pool *pool, const char *value, void *member);

static bool read_path(struct pool *pool, const char *value, void *member)
{
    (void)pool;
    if (*value != '/')
        return false;
    *(const char **)member = value;
    return true;
}

static bool read_umask(struct pool *pool, const char *value, void *member)
{
    (void)pool;
    if (!text_only(value, "01234567") || strlen(value + strspn(value, "0")) > 3)
        return false;
    *(const char **)member = value;
    return true;
}

static bool read_seconds(struct pool *pool, const char *value, void *member)
{
    uint64_t seconds = text_number_or_zero(value);

    (void)pool;
    if (!seconds || seconds > PROLOGALARM_MAX)
        return false;
    *(int64_t *)member = (int64_t)seconds;
    return true;
}

static bool read_whether_false(struct pool *pool, const char *value, void *member)
{
    bool is_false = strcasecmp(value, "false") == 0;

    (void)pool;
    if (!is_false && strcasecmp(value, "true") != 0)
        return false;
    *(bool *)member = is_false;
    return true;
}

static bool read_usecp(struct pool *pool, const char *value, void *member)
{
    const char *colon = strchr(value, ':');

    if (!colon || colon == value || colon[1] != '/' || !strstr(colon, ",/"))
        return false;
    return words_add(member, pool, value) == 0;
}

#define AT(member) offsetof(struct node_options, member)

static const struct {
    const char *name, *example;
    option_reader *read;
    size_t offset;
} table[] = {
    {"dir", "/FOLDER", read_path, AT(dir)},
    {"mom_priv", "/FOLDER", read_path, AT(mom_priv)},
    {"tmpdir", "/FOLDER", read_path, AT(tmpdir)},
    {"spool", "/FOLDER", read_path, AT(spool)},
    {"rcpcmd", "/usr/bin/scp,-rpB", read_path, AT(rcpcmd)},
    {"usecp", "*.example.org:/home,/home", read_usecp, AT(usecp)},
    {"prologalarm", "300", read_seconds, AT(prologalarm)},
    {"job_output_file_umask", "027", read_umask, AT(umask)},
    {"source_login_batch", "false", read_whether_false, AT(skips_profile)},
};

static int read_option(struct pool *pool, const char *word, struct node_options *options,
                       struct errmsg *err)
{
    char name[VALUE_MAX_TEXT] = "";
    struct nearest nearest = {.word = name};
    const char *equals = strchrnul(word, '=');

    if ((size_t)(equals - word) < sizeof name)
        memcpy(name, word, (size_t)(equals - word));
    for (size_t i = 0; i < ARRAY_SIZE(table); i++) {
        nearest_offer(&nearest, table[i].name);
        if (strcmp(name, table[i].name) != 0)
            continue;
        if (*equals && strlen(equals + 1) <= VALUE_MAX_TEXT &&
            table[i].read(pool, equals + 1, (char *)options + table[i].offset))
            return 0;
        return errmsg_set(err, STATUS_FAILED,
                          "plugstack.conf: '%.80s' cannot be read; write it like %s=%s", word,
                          table[i].name, table[i].example);
    }
    return errmsg_set(err, STATUS_FAILED,
                      "plugstack.conf: '%.80s' is not an option of this plugin%s; "
                      "spank_nodespec(8) lists them",
                      word, nearest.hint);
}

int node_options_parse(struct pool *pool, size_t count, char *const *words,
                       struct node_options *options, struct errmsg *err)
{
    int result = 0;

    *options = (struct node_options){
        .dir = "/run/nodespec",
        .rcpcmd = "scp,-rpB",
        .prologalarm = TORQUE_PROLOGALARM,
    };
    for (size_t i = 0; i < count; i++)
        if (read_option(pool, words[i], options, err) < 0)
            result = -1;
    return result;
}
