/* targets.h: each parser, with all that then works on what it read. The fuzzer feeds them random
 * text, and a unit test fails each of their allocations. */
#ifndef NODESPEC_TARGETS_H
#define NODESPEC_TARGETS_H

#include <stddef.h>

enum { TARGET_COUNT = 12, TARGET_SEEDS = 10 };

extern const struct target {
    const char *name;
    /* Returns the result as text, in the pool of unit.h; or NULL, having filled its err. */
    const char *(*run)(const char *text);
    const char *seeds[TARGET_SEEDS]; /* texts that it accepts */
} targets[TARGET_COUNT];

#endif
