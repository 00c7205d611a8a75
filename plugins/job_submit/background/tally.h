/* tally.h: how many jobs each queue holds, for max_queuable and max_user_queuable. A plugin cannot
 * ask the controller whose locks it holds. So the pass counts, and each job that is let in since
 * takes a place until a later count has it. */
#ifndef NODESPEC_TALLY_H
#define NODESPEC_TALLY_H

#include "lib/policy/submitter.h"
#include "lib/util/errmsg.h"

/* Held from reading the tally to taking a place, so that two jobs never take the last one. */
void tally_lock(void);
void tally_unlock(void);

/* These three need the lock. */
/* Fills who->occupancy. Returns 0, or -1 if memory runs out. */
int tally_read(uid_t uid, struct pool *pool, struct submitter *who);
/* The time on thread_clock() up to which the tally is exact; 0 if there is no count yet. Later,
 * jobs may have ended, or have taken a place and then been refused by Slurm. */
uint64_t tally_exact_until(void);
enum arrival { ARRIVAL_NEW, ARRIVAL_MOVED };
int tally_take_place(const char *queue, uid_t uid, uint32_t jobs, enum arrival arrival,
                     struct errmsg *err);

#endif
