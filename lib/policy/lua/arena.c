#include "lib/policy/lua/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

/* KEPT_BYTES stay resident from one use to the next. It is a multiple of every page size. */
enum { GRAIN = 16, FINE_CLASSES = 16, KEPT_BYTES = 256 << 10 };

int arena_open(struct arena *arena, size_t size)
{
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (base == MAP_FAILED)
        return -1;
    *arena = (struct arena){.base = base, .size = size, .limit = size};
    return 0;
}

void arena_close(struct arena *arena)
{
    if (arena->base)
        munmap(arena->base, arena->size);
    free(arena->saved);
}

int arena_save(struct arena *arena)
{
    arena->saved = malloc(arena->state.used);
    if (!arena->saved)
        return -1;
    memcpy(arena->saved, arena->base, arena->state.used);
    arena->saved_state = arena->state;
    return 0;
}

void arena_restore(struct arena *arena)
{
    size_t kept = (arena->saved_state.used / KEPT_BYTES + 2) * KEPT_BYTES;

    if (arena->state.used > kept)
        madvise(arena->base + kept, arena->state.used - kept, MADV_DONTNEED);
    arena->state = arena->saved_state;
    memcpy(arena->base, arena->saved, arena->state.used);
}

/* Rounds size up to its class: small ones go in steps of GRAIN, and the rest double. */
static size_t size_class(size_t *size)
{
    size_t class = MIN((*size - 1) / GRAIN, FINE_CLASSES - 1), rounded = (class + 1) * GRAIN;

    for (; rounded < *size; class += 1)
        rounded *= 2;
    *size = rounded;
    return class;
}

static void *take(struct arena *arena, size_t size)
{
    void **list = &arena->state.free[size_class(&size)];
    void *block = *list;

    if (block) {
        *list = *(void **)block;
    } else if (arena->state.used + size <= arena->limit) {
        block = arena->base + arena->state.used;
        arena->state.used += size;
    }
    return block;
}

static void give_back(struct arena *arena, void *block, size_t size)
{
    void **list = &arena->state.free[size_class(&size)];

    *(void **)block = *list;
    *list = block;
}

void *arena_resize(struct arena *arena, void *block, size_t old_size, size_t size)
{
    void *moved = NULL;

    if (size) {
        moved = size <= arena->limit ? take(arena, size) : NULL;
        if (!moved)
            return NULL;
        if (block)
            memcpy(moved, block, MIN(old_size, size));
    }
    if (block)
        give_back(arena, block, old_size);
    return moved;
}
