/* descriptor.h: reads and writes Slurm's description of a job, in Slurm's memory. */
#ifndef NODESPEC_DESCRIPTOR_H
#define NODESPEC_DESCRIPTOR_H

#include "lib/formats/record.h"
#include "lib/slurm/compat.h"
#include "lib/util/words.h"

/* Replaces a string field with a copy of text, which may be NULL. */
void descriptor_set(char **field, const char *text);
/* Adds text to a string field, after the separator unless the field is empty. */
void descriptor_append(char **field, char separator, const char *text);
/* Sets a variable, or with a NULL value removes it. A job of salloc or srun has none. */
void descriptor_setenv(job_desc_msg_t *job, const char *name, const char *value);

/* The value of one of our SPANK options, or NULL. Borrowed until descriptor_strip(). */
const char *descriptor_option(const job_desc_msg_t *job, const char *name);
/* Removes our options, and all variables that the job has from a job of ours that submitted it. */
void descriptor_strip(job_desc_msg_t *job);

/* A mark is an entry among the SPANK options. Taking one returns how many there were before. */
void descriptor_add_mark(job_desc_msg_t *job, const char *mark);
size_t descriptor_take_mark(job_desc_msg_t *job, const char *mark);

/* Copies the numbers, and into the pool the strings that say where the job runs and to whom it is
 * charged. The copy's other pointers must not be used. Fails if memory runs out. */
int descriptor_copy(struct pool *pool, const job_desc_msg_t *job, job_desc_msg_t *copy);

struct geometry descriptor_geometry(const job_desc_msg_t *job);
/* Whether the client gave the counts that it needs to set srun's variables right. */
bool geometry_meets(const struct geometry *given, const struct geometry *planned);
bool descriptor_has_geometry(const job_desc_msg_t *job, const struct geometry *planned);

/* These write a component: how much it gets, what its nodes must be, and which it must leave. */
void descriptor_shape(job_desc_msg_t *job, const struct component *component, enum sharing sharing);
void descriptor_constrain(job_desc_msg_t *job, const struct component *component);
void descriptor_exclude(job_desc_msg_t *job, const char *hosts);
/* Sets the variables from which srun takes its counts in a job of one component. */
void descriptor_tell_srun(job_desc_msg_t *job, const struct geometry *geometry);

void descriptor_put_variables(job_desc_msg_t *job, const struct words *variables);
/* Puts the record in admin_comment and in the job's variables. Returns the variable's value, in the
 * pool; on failure returns NULL and fills err. */
const char *descriptor_attach_record(job_desc_msg_t *job, const struct record *record,
                                     struct pool *pool, struct errmsg *err);

#endif
