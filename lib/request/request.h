/* request.h: what a user asked for, unresolved. It says nothing of who the user is. */
#ifndef NODESPEC_REQUEST_H
#define NODESPEC_REQUEST_H

#include "lib/request/resources.h"

/* The way in. */
enum submit_command {
    BY_QSUB,
    BY_INTERACTIVE, /* qsub -I */
    BY_WRAPPER,     /* nodespec-sbatch */
    BY_SBATCH,      /* plain sbatch, which cannot add components */
};

/* What Slurm has no field for, under the names that qstat -f gives it. Other users can read these,
 * but for the paths that lib/formats/private_values.h keeps out of the record. */
enum attribute_id {
    ATTR_JOIN_PATH,
    ATTR_KEEP_FILES,
    ATTR_MAIL_POINTS,
    ATTR_PRIORITY,
    ATTR_CHECKPOINT,
    ATTR_ARRAY_REQUEST,
    ATTR_PRO_ARRAY, /* the same, and set only by PBS Pro's -J */
    ATTR_PROJECT,
    ATTR_GROUP_LIST,
    ATTR_UMASK,
    ATTR_FAULT_TOLERANT,
    ATTR_INTERACTIVE,
    ATTR_STAGEIN,
    ATTR_STAGEOUT,
    ATTR_DEPEND, /* only what Slurm lacks: see depend.h */
    ATTR_COUNT
};

enum { ATTRIBUTE_MAX_TEXT = 4096, REQUEST_MAX_NAME = 256 };

struct attributes {
    const char *text[ATTR_COUNT]; /* NULL where the user gave none */
};

const char *attribute_name(enum attribute_id id);
/* As the key "attributes" of parent, which is left out if none is set. */
void attributes_to_json(const struct attributes *set, struct json_work *work, json_object *parent);
void attributes_from_json(struct attributes *set, struct json_work *work, json_object *parent);

/* Borrows its strings. */
struct request {
    enum submit_command submitted_by;
    const char *queue;    /* NULL for the default */
    const char *server;   /* as in queue@server; NULL for this one */
    const char *in_queue; /* where a job that is to be changed is now; NULL for a new job */
    const char *name;
    const char *account;
    uint32_t array_size;     /* 0 for a job that is not an array */
    uint64_t node_memory_mb; /* sbatch's --mem, which stands in for mem; 0 if not given */
    bool one_job; /* it has sbatch options that the planner cannot weigh across components */
    struct resources resources;
    struct attributes attributes;
    /* For hooks. Slurm carries these itself, so the JSON does not. Each may be NULL. */
    const char *work_folder, *script, *mail_users;
};

/* Checks a job's name: clients split qstat's lines at blanks, so it holds none. */
int request_check_name(const char *name, struct errmsg *err);
/* Reads the value of -p as Slurm's nice value. A user can only lower a job's priority there, so a
 * positive one gives 0. */
int request_parse_priority(const char *text, uint32_t *nice, struct errmsg *err);

void request_to_json(const struct request *request, struct json_work *work, json_object *object);
/* Checks all that it reads, since anyone can send a request. Strings go in the pool. */
int request_from_json(struct request *request, struct pool *pool, json_object *object,
                      struct errmsg *err);

#endif
