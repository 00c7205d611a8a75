/* jobid.h: job ids as Torque writes them: N, N.server, N[] and N[3].server. */
#ifndef NODESPEC_JOBID_H
#define NODESPEC_JOBID_H

#include "lib/util/errmsg.h"

#include <stdbool.h>
#include <stdint.h>

enum { JOBID_TEXT_SIZE = 288 };

struct jobid {
    uint32_t number;
    enum jobid_form { JOBID_PLAIN, JOBID_ARRAY, JOBID_ELEMENT } form;
    uint32_t index; /* of an element */
};

/* Reads an id, with or without white space around it. Any server name may follow it, as ".server"
 * or "@server". */
int jobid_parse(const char *text, struct jobid *id, struct errmsg *err);
/* Writes the id with ".server" and returns text. */
char *jobid_format(struct jobid id, const char *server, char text[JOBID_TEXT_SIZE]);

/* Whether text names that server: with or without a domain or port, or as localhost. */
bool jobid_names_server(const char *text, const char *server);

#endif
