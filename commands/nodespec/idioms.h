/* idioms.h: what an old script's commands may count on, and will find different. */
#ifndef NODESPEC_IDIOMS_H
#define NODESPEC_IDIOMS_H

/* Calls found() with the line, counted from 1, and the cause and fix of each. */
void idioms_find(const char *script, void (*found)(void *context, unsigned line, const char *text),
                 void *context);

#endif
