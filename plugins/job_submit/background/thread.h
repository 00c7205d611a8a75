/* thread.h: the plugin's own threads. None is ever joined: see -z nodelete in Makefile.inc. */
#ifndef NODESPEC_THREAD_H
#define NODESPEC_THREAD_H

#include <pthread.h>
#include <stdint.h>

#define THREAD_SECOND UINT64_C(1000000)

/* Microseconds, on a clock that nobody sets. */
uint64_t thread_clock(void);
/* The microseconds for which the calling thread has run. */
uint64_t thread_processor_time(void);
/* Makes a condition for thread_wait_until(), which waits until a time on that clock at most. */
void thread_init_condition(pthread_cond_t *condition);
void thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t time);

/* On failure returns -1, and logs what the thread was for. */
int thread_start(void *(*function)(void *), void *argument, const char *purpose);

#endif
