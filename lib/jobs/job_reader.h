/* job_reader.h: what many jobs have in common, so that a long listing looks each thing up once. */
#ifndef NODESPEC_JOB_READER_H
#define NODESPEC_JOB_READER_H

#include "lib/formats/record.h"

#include <time.h>

struct record_cache {
    void *tree;
    size_t count;
};

/* Starts as {.default_server = ..., .now = time(NULL)}. Not for use by two threads at once. */
struct job_reader {
    const char *(*default_server)(void); /* for a job whose record names none */
    /* For the comment of a waiting job. May be NULL, or give NULL. */
    const struct inventory *(*inventory)(void);
    time_t now;
    bool skips_users; /* leaves their names empty, and so never asks a directory */
    struct pool pool;
    struct record_cache heads, records;
    void *users, *groups;
};

void job_reader_release(struct job_reader *reader);

/* The name, or the number if there is none. NULL if memory runs out. */
const char *job_reader_user(struct job_reader *reader, uint32_t uid);
const char *job_reader_group(struct job_reader *reader, uint32_t gid);

/* The record in text, or only its head. It lasts while both the reader and the pool do. NULL if it
 * cannot be read. */
const struct record *job_reader_record(struct job_reader *reader, struct pool *pool,
                                       const char *text);
const struct record *job_reader_head(struct job_reader *reader, struct pool *pool,
                                     const char *text);

#endif
