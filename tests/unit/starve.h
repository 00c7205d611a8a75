/* starve.h: fails each allocation in turn. A test that uses it is linked with $(starve_flags). */
#ifndef NODESPEC_STARVE_H
#define NODESPEC_STARVE_H

/* Runs scene once for each allocation that it makes, with that one failing. Each run must give NULL
 * or what the scene gives undisturbed. Returns how many gave NULL. */
long starve(const char *(*scene)(const char *input), const char *input);

#endif
