/* thread.h: the plugin's own threads. None is ever joined: see -z nodelete in Makefile.inc. */
#ifndef NODESPEC_THREAD_H
#define NODESPEC_THREAD_H

/* On failure returns -1, and logs what the thread was for. */
int thread_start(void *(*function)(void *), void *argument, const char *purpose);

#endif
