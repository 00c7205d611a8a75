/* rank.h: gives an MPI rank its share of threads, just before its program starts. */
#ifndef NODESPEC_RANK_H
#define NODESPEC_RANK_H

#include <stdbool.h>

enum { RANK_NOT_FOUND = 127 };

/* The variables in which a launcher tells a rank who it is. */
struct rank_variables {
    const char *index, *count, *local_index, *local_count;
};

/* may_unbind: the user did not ask for the rank's binding, so it yields to the thread count. */
void rank_prepare(const struct rank_variables *names, bool may_unbind);

#endif
