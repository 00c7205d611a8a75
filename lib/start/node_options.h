/* node_options.h: the SPANK plugin's options in plugstack.conf, which stand for Torque's
 * mom_priv/config. */
#ifndef NODESPEC_NODE_OPTIONS_H
#define NODESPEC_NODE_OPTIONS_H

#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <stdint.h>

/* Borrows its strings from the options. */
struct node_options {
    const char *dir;      /* for jobs' files */
    const char *mom_priv; /* has the site's prologue and epilogue; NULL for none */
    const char *tmpdir;   /* has each job's TMPDIR; NULL for Slurm's TmpFS */
    const char *spool;    /* has output until it is delivered; NULL for the same as TMPDIR's */
    const char *rcpcmd;   /* a program and its arguments, joined by commas */
    const char *umask;    /* of a job that gives none; NULL for Torque's 077 */
    struct words usecp;   /* each like *.example.org:/home,/home */
    int64_t prologalarm;  /* seconds */
    bool skips_profile;   /* source_login_batch=false */
};

/* Sets every member even when it fails, from the options that are right and the defaults. */
int node_options_parse(struct pool *pool, size_t count, char *const *words,
                       struct node_options *options, struct errmsg *err);

#endif
