/* snapshot.h: the inventory, kept current by a thread, as a plugin can make no call to the
 * controller whose locks it holds. */
#ifndef NODESPEC_SNAPSHOT_H
#define NODESPEC_SNAPSHOT_H

#include "lib/plan/inventory.h"

#include <time.h>

struct snapshot {
    struct inventory *inventory;
    uint64_t begun, ended; /* microseconds, on the clock of snapshot_refresh() */
    time_t date;           /* it shows each configuration that was read before this second */
    unsigned holders;
};

/* Starts the thread the first time, and later ends its pause. */
int snapshot_start(void);
void snapshot_pause(void);

/* NULL until the first is taken, and in a standby controller. Give it back with snapshot_release(),
 * which accepts NULL. */
struct snapshot *snapshot_acquire(void);
/* The same, but NULL until one shows the configuration that Slurm read at that time. */
struct snapshot *snapshot_acquire_since(time_t configured);
void snapshot_release(struct snapshot *snapshot);

/* Asks for a new snapshot soon, and returns the time now. */
uint64_t snapshot_refresh(void);
/* Whether it is younger than that, or than the pause that the controller is owed between two. */
bool snapshot_is_recent(const struct snapshot *snapshot, uint64_t microseconds);

#endif
