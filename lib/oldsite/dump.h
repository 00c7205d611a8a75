/* dump.h: the output of an old server's qmgr -c 'print server'. */
#ifndef NODESPEC_OLD_DUMP_H
#define NODESPEC_OLD_DUMP_H

#include "lib/oldsite/nodesfile.h"
#include "lib/oldsite/settings.h"

/* Carries out a dump on the editor's store and on nodes, and adds what it sets to settings, with
 * the kinds "server", "queue", "node" and so on. On failure *line tells where. */
int old_dump_parse(struct old_settings *settings, struct qmgr_editor *editor,
                   struct old_nodes *nodes, const char *file, const char *text, unsigned *line,
                   struct errmsg *err);

#endif
