/* snapshot.h: the inventory, kept current by a thread, as a plugin can make no call to the
 * controller whose locks it holds. */
#ifndef NODESPEC_SNAPSHOT_H
#define NODESPEC_SNAPSHOT_H

#include "lib/plan/inventory.h"

struct snapshot {
    struct inventory *inventory;
    uint64_t begun, ended; /* microseconds, on the clock of snapshot_refresh() */
    unsigned holders;
};

/* Starts the thread the first time, and later ends its pause. */
int snapshot_start(void);
void snapshot_pause(void);

/* NULL until the first is taken. Give it back with snapshot_release(), which accepts NULL. */
struct snapshot *snapshot_acquire(void);
void snapshot_release(struct snapshot *snapshot);

/* Asks for a new snapshot soon, and returns the time now. */
uint64_t snapshot_refresh(void);
/* Whether this one will do: it was begun after since, or is younger than slack or than the pause
 * that the controller is owed between two. A since or slack of 0 gives no such allowance. */
bool snapshot_is_fresh(const struct snapshot *snapshot, uint64_t since, uint64_t slack);

#endif
