/* guess.h: the components that a request will most likely get. */
#ifndef NODESPEC_GUESS_H
#define NODESPEC_GUESS_H

#include "lib/formats/exchange.h"

/* Sending the right ones at once saves a round trip, and the plugin corrects a wrong guess. Returns
 * them and sets *count, or returns NULL if one component is as likely. */
const struct geometry *guess_components(const struct request *request, uint32_t *count);

#endif
