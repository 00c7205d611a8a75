/* reservation.h: what one of Slurm's reservations means for a job that is submitted now. */
#ifndef NODESPEC_RESERVATION_H
#define NODESPEC_RESERVATION_H

#include "lib/plan/inventory.h"
#include "lib/slurm/compat.h"

/* over_run is ResvOverRun. The result borrows its strings from info. */
struct reservation_terms reservation_terms_of(const reserve_info_t *info, uint16_t over_run,
                                              time_t now);

#endif
