/* wrap.h: breaks a long attribute into lines as Torque does, which is what old scripts undo. */
#ifndef NODESPEC_WRAP_H
#define NODESPEC_WRAP_H

#include <stdio.h>

/* column is how much of the first line is taken. Lines break after a comma, or else mid-word. */
void wrap_value(FILE *stream, size_t column, const char *value);

#endif
