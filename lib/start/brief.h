/* brief.h: all that the starter and the site's scripts need to know of a job on one node.
 *
 * The SPANK plugin writes it before any of the user's programs has run. The starter gets it in a
 * variable. Root keeps a copy that the user cannot change, from which the job's end is finished
 * even if the starter was killed. A job can outlive an upgrade: add keys, and change none. */
#ifndef NODESPEC_BRIEF_H
#define NODESPEC_BRIEF_H

#include "lib/formats/environment.h"
#include "lib/util/errmsg.h"
#include "lib/util/words.h"

#include <stdint.h>

#define ENV_BRIEF ENV_PREFIX "BRIEF"
/* Marks the step by which the starter readies the job's other nodes. */
#define ENV_JOIN ENV_PREFIX "JOIN"

#define STARTER_PROGRAM NODESPEC_LIBEXECDIR "/starter"
#define STARTER_ROOT_PROGRAM NODESPEC_LIBEXECDIR "/starter-root"
#define STARTER_SLURM_PROGRAM NODESPEC_LIBEXECDIR "/starter-slurm"

/* The starter's two tasks for starter-root. The second takes two descriptors. */
#define STARTER_EPILOGUES_OPTION "--epilogues"
#define STARTER_FILES_OPTION "--files"

/* How "starter-root end-if-missed" exits if the controller does not answer. */
enum { MISSED_END_NO_CONTROLLER = 11 };

/* For each process of the job; 0 is no limit. cpu_seconds is also a limit on their sum. */
struct process_limits {
    int64_t cpu_seconds, process_cpu_seconds;
    int64_t address_space, file_size; /* bytes */
    int64_t nice;
};

/* The job's output, or its errors. */
struct stream {
    const char *path;  /* NULL for a terminal or a device */
    const char *spool; /* where it is written until the job ends; NULL if it is written live */
    int64_t mode;
};

enum { STREAM_OUTPUT, STREAM_ERRORS, STREAM_COUNT };

struct brief {
    bool is_first;  /* the job's script, or the shell of qsub -I */
    bool is_sister; /* the task that readies another node; with neither, a task of a step */
    bool is_interactive;
    bool has_sisters;
    bool watches_memory; /* for a task of a step: the job ends if the kernel kills part of it */
    const char *program; /* the task's own, if the starter has taken its place in argv */
    const char *node;
    int64_t slurm_id; /* of the first component */
    int64_t uid, gid;
    int64_t cpus; /* on this node */
    int64_t memory_mb;
    struct process_limits limits;

    /* For the prologues and epilogues: */
    const char *id, *user, *group, *name, *resources, *queue, *account, *script, *home;
    struct words variables;
    const char *mom_priv, *own_prologue, *own_epilogue;
    int64_t prologalarm;

    int64_t session; /* the starter's process id */
    int64_t started_at, walltime;
    int64_t ends_at;  /* by Slurm's limit, which is walltime rounded up to minutes */
    int64_t rounding; /* the seconds that this adds */
    int64_t warning_signal, warning_seconds;
    bool mails_only_aborts;

    const char *umask; /* the site's, in octal */
    bool skips_profile;
    const char *tmpdir;
    bool owns_tmpdir;     /* false where it is on a shared file system, and another node made it */
    const char *progress; /* a file of the user's, which says how far the starter came */
    struct stream streams[STREAM_COUNT];
    struct words stage_in, stage_out; /* for each file, its path here and then at its source */
    const char *rcpcmd;

    /* Root adds these to its copy as it learns them: */
    bool prologue_began, prologue_failed;
    bool task_ended;
    int64_t wait_status, ended_at, used_cpu_seconds, used_memory_kb;
    int64_t status; /* Torque's exit status */
    bool is_requeued;
};

/* One line, or NULL if memory runs out. */
char *brief_encode(struct pool *pool, const struct brief *brief);
int brief_decode(struct pool *pool, const char *text, struct brief *brief, struct errmsg *err);

/* Root's copy. brief_add() adds the members that are set in news. */
int brief_load(struct pool *pool, const char *path, struct brief *brief, struct errmsg *err);
int brief_add(const char *path, const struct brief *news);

#endif
