/* site.h: an old site, and the new one that the import makes of it. A fault ends the command. */
#ifndef NODESPEC_IMPORT_SITE_H
#define NODESPEC_IMPORT_SITE_H

#include "commands/common/command.h"
#include "lib/oldsite/groups.h"
#include "lib/oldsite/nodesfile.h"
#include "lib/oldsite/pbsnodes.h"
#include "lib/policy/policy.h"

#include <sys/types.h>

#define PRINTS(at) __attribute__((format(printf, (at), (at) + 1)))

/* A file for the new folder. */
struct new_file {
    const char *name, *content;
    size_t length;
    mode_t mode;
    struct new_file *next;
};

/* All of it lives in the command's pool. */
struct site {
    /* What was read. */
    const char *folder; /* NULL where only a dump and a nodes file are given */
    const char *dump;   /* the name of that file */
    struct old_settings settings;
    struct store store;
    struct old_nodes nodes;
    struct old_node_status *statuses;
    struct old_identity *groups, *users;
    bool has_maui, is_moab, has_group_file;

    /* What is made of it. */
    const char *etc;       /* the folder of slurm.conf, where the new files will be */
    struct policy *policy; /* of the store, as it was at site_make_policy() */
    struct host *hosts;
    size_t host_count;
    struct site_partition *partitions;
    size_t partition_count;
    struct credentials *credentials;
    bool shares_by_account; /* fair share is among groups or accounts, and not only users */
    struct builder conf;    /* slurm.conf's lines, but for the nodes and partitions */
    struct words scheduler; /* its SchedulerParameters */
    struct new_file *files;
    struct words programs; /* those of the files that belong in etc, and are programs */
};

void site_start(struct site *site);
void site_release(struct site *site);

/* Changes a queue's setting, or with a NULL queue the server's, as qmgr would. */
int site_set(struct site *site, const char *queue, const char *key, const char *value,
             struct errmsg *err);
/* The same for a value of our own making, which is sound. */
void site_set_own(struct site *site, const char *queue, const char *key, const char *value);
/* Makes the policy afresh. The queues of the last one are gone then. */
void site_make_policy(struct site *site);

/* Each finds the setting that counts, or NULL. A NULL queue is the server. */
struct old_setting *site_qmgr(const struct site *site, const char *queue, const char *key);
struct old_setting *site_maui(const struct site *site, const char *key);
struct old_setting *site_mom(const struct site *site, const char *key);

/* Adds a line to slurm.conf. With a setting, that is carried by the line. */
void site_conf(struct site *site, struct old_setting *setting, const char *format, ...) PRINTS(3);
void site_add_file(struct site *site, struct new_file file);
void site_add_text(struct site *site, const char *name, mode_t mode, struct builder *text);

/* Small helpers on the command's pool. */
void *new_array(size_t count, size_t size);
const char *finish(struct builder *text);
const char *joined(const struct words *words, const char *separator);
void add_once(struct words *words, const char *word);
void add_all_once(struct words *words, const struct words *more);

#endif
