/* descendants.h: the processes that descend from this one. Those whose parents have died count only
 * if this process is a subreaper. */
#ifndef NODESPEC_DESCENDANTS_H
#define NODESPEC_DESCENDANTS_H

#include <sys/types.h>

struct descendants {
    double cpu_seconds; /* theirs, and that of all the children that they or we have waited for */
    double most_cpu_seconds; /* of any one that is alive */
};

struct descendants descendants_measure(void);
/* Signals all but the one that is spared. Returns how many were alive. */
size_t descendants_signal(int signal, pid_t spared);
/* Kills them all, and waits for them. */
void descendants_kill(void);

#endif
