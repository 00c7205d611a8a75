/* nodesfile.h: the nodes of a Torque server, from its nodes file or from qmgr's commands. */
#ifndef NODESPEC_NODESFILE_H
#define NODESPEC_NODESFILE_H

#include "lib/oldsite/settings.h"
#include "lib/qmgr/qmgr.h"
#include "lib/util/words.h"

struct old_node {
    const char *name; /* may hold a range, as in c[01-16] */
    uint32_t slots, gpus;
    struct words properties;
    struct old_node *next;
};

/* Starts as {.pool = pool}, and ends in old_nodes_release(). */
struct old_nodes {
    struct pool *pool;
    struct old_settings *settings; /* unless NULL, gets the lines of a nodes file */
    const char *file;              /* its name there */
    struct old_node *first, *last;
    void *by_name;
    struct words notices;
};

/* Adds the lines of a nodes file. On failure *line tells where. */
int old_nodes_parse(struct old_nodes *nodes, const char *text, unsigned *line, struct errmsg *err);
/* Adds what a command that creates or sets a node says. */
int old_nodes_edit(struct old_nodes *nodes, const struct qmgr_command *command, struct errmsg *err);
/* Whether a node keeps the value of this key. */
bool old_nodes_keep(const char *key);
void old_nodes_release(struct old_nodes *nodes);

#endif
