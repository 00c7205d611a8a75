/* output.h: where a job's output goes, as patterns for Slurm's --output and --error. */
#ifndef NODESPEC_OUTPUT_H
#define NODESPEC_OUTPUT_H

#include "lib/options/options.h"

#define OUTPUT_UNKNOWN_FOLDER                                                                      \
    "the folder's name holds the job's id, queue or host, so it cannot be checked at submission; " \
    "put that in the file's name"

struct output_context {
    const char *name;
    const char *folder;           /* where a relative path starts */
    const char *work_folder;      /* PBS_O_WORKDIR, where files go by default */
    const char *const *variables; /* NAME=value; a later one wins */
    size_t variable_count;
    bool (*is_folder)(const char *path); /* NULL where no file may be looked at */
};

/* The option that names the path of a stream, 'o' or 'e'. */
enum option_id output_option(char stream);

/* The pattern for one stream, 'o' or 'e', from its path, which is NULL for the default. Besides
 * Slurm's own marks it may hold two for output_complete(). Returns NULL and fills err on failure.
 */
char *output_pattern(struct pool *pool, const struct options *options,
                     const struct output_context *context, char stream, const char *path,
                     struct errmsg *err);

/* Fills in what only the controller knows. NULL if memory runs out. */
char *output_complete(struct pool *pool, const char *pattern, const char *server,
                      const char *queue);

/* The start of a pattern as a plain path, for one array index. NULL if memory runs out, or if that
 * part holds something that is not known before the job starts: then *unknown is set. */
char *output_literal(struct pool *pool, const char *pattern, size_t length, uint32_t index,
                     bool *unknown);

#endif
