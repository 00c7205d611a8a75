/* arena.h: a heap in one block of address space, which can be put back as it once was. */
#ifndef NODESPEC_ARENA_H
#define NODESPEC_ARENA_H

#include <stddef.h>

enum { ARENA_SIZE_CLASSES = 48 };

struct arena_state {
    size_t used;
    void *free[ARENA_SIZE_CLASSES];
};

/* Starts as {0}. */
struct arena {
    char *base;
    size_t size;
    size_t limit; /* of state.used; the owner may move it, up to size */
    struct arena_state state, saved_state;
    char *saved;
};

/* These two return -1 if memory runs out. */
int arena_open(struct arena *arena, size_t size);
int arena_save(struct arena *arena);
/* Undoes every write and allocation since arena_save(), however half-done. */
void arena_restore(struct arena *arena);
void arena_close(struct arena *arena);

/* Like realloc() for a block whose size the caller knows. NULL for size 0, or past the limit. */
void *arena_resize(struct arena *arena, void *block, size_t old_size, size_t size);

#endif
