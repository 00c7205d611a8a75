/* file.h: changing nodespec-queues.json, one writer at a time. */
#ifndef NODESPEC_QMGR_FILE_H
#define NODESPEC_QMGR_FILE_H

#include "lib/util/errmsg.h"

/* Waits for other writers. Returns a descriptor that holds the lock until it is closed, or -1. */
int file_lock(const char *folder, struct errmsg *err);
/* Readers see the old text or the new, also after a crash. The file keeps its owner and mode. */
int file_replace(const char *folder, const char *text, struct errmsg *err);

#endif
