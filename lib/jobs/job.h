/* job.h: one job in Torque's terms, whichever part of Slurm told of it. Reports, filters and
 * commands read this, and none of Slurm's structs. */
#ifndef NODESPEC_JOB_H
#define NODESPEC_JOB_H

#include "lib/formats/notes.h"
#include "lib/jobs/job_reader.h"
#include "lib/request/jobid.h"

#include <sys/types.h>

enum hold {
    HOLD_USER = 1,
    HOLD_SYSTEM = 2,
    HOLD_DEPENDENCY = 4,
    HOLD_SLOT_LIMIT = 8,
    HOLD_QUEUE = 16, /* its queue is not started, or has yet to route it */
};

/* Why a job ended. */
enum outcome {
    OUTCOME_NONE,   /* it has not */
    OUTCOME_SCRIPT, /* its script exited, or died of a signal */
    OUTCOME_DELETED,
    OUTCOME_LOST_DEPENDENCY,
    OUTCOME_PREEMPTED,
    OUTCOME_WALLTIME,
    OUTCOME_DEADLINE,
    OUTCOME_MEMORY,
    OUTCOME_CPU_TIME,
    OUTCOME_NODE_FAILED,
    OUTCOME_BOOT_FAILED,
    OUTCOME_NOT_LAUNCHED,
    OUTCOME_ABORTED,     /* before its script began */
    OUTCOME_UNDELIVERED, /* its script succeeded, but its files did not arrive */
    OUTCOME_COUNT
};

/* Of all its parts and steps. Memory is the peak, in bytes. */
struct job_usage {
    bool known;
    uint64_t cpu_seconds, memory, virtual_memory;
};

/* One of the Slurm jobs that make up a job of unlike parts. Any other job has just one. */
struct job_component {
    uint32_t slurm_number;
    uint32_t node_count, cpus; /* what it asks for until it starts, and then what it has */
    bool same_cpus_on_each_node;
    uint64_t memory;           /* bytes on all of its nodes; 0 if it names none */
    const char *wait_reason;   /* Slurm's name for it, such as Resources; NULL if there is none */
    const char *wait_detail;   /* Slurm's further words, or NULL */
    const char *planned_hosts; /* where the scheduler expects to start it, or NULL */
    const char *hosts;         /* a host list; NULL until it starts */
    /* For each host, in a job that was loaded with hosts; otherwise NULL. Cores are Slurm's numbers
     * for them, such as 0-1,4. */
    const uint32_t *cpus_on_host;
    const char *const *cores_on_host;
    size_t host_count;
};

/* Valid while its pool, its reader and its source last. A string that is not known is NULL, and a
 * time 0. Strings are as users wrote them, and so unsafe on a terminal. */
struct job {
    struct pool *pool; /* also holds whatever is worked out from the job */
    struct job_reader *reader;
    const struct slurm_job *source; /* for changing it: see job_controller.h */
    bool from_database;             /* then it has no source: see history.h */

    struct jobid id;
    const char *full_id;   /* such as 12[3].server */
    uint32_t slurm_number; /* Slurm's own; 0 for an array, or an element that has none yet */
    uid_t uid;
    gid_t gid;
    const char *server, *name, *user, *queue, *submit_host; /* never NULL */
    const char *slurm_name;                                 /* without an element's index */
    const char *partition, *account, *qos;
    const char *work_dir, *output_pattern, *error_pattern; /* the patterns are sbatch's */
    const char *dependency;                                /* as Slurm writes it */
    const char *mail_user;
    int mail_events; /* as in lib/options/mail.h */
    bool interactive, rerunnable;
    uint32_t limit_minutes; /* Slurm's time limit; job_walltime() is exact */

    const struct record *head;        /* as record_parse_head() fills it; NULL for a native job */
    const struct record *native_head; /* of a native job that has been moved, or has a profile */
    struct stored_record *stored;
    struct job_notes notes;

    char state;     /* Q, H, W, R, S, E or C */
    unsigned holds; /* of enum hold */
    bool started;   /* it has, or had, nodes; never so for a whole array */
    time_t submitted_at, eligible_at, started_at, ended_at;
    time_t expected_start; /* of a waiting job, once the scheduler has planned all of it */
    uint64_t elapsed;      /* seconds, without those for which it was suspended */
    uint32_t restarts;
    uint32_t priority; /* Slurm's; 0 while it is held */
    enum outcome outcome;
    int wait_status; /* of its script, as wait() gives it */

    const struct job_component *components;
    size_t component_count;
    const char *first_host; /* where its script runs */

    /* Only job_details_add() fills these. */
    struct job_usage usage;
    const char *submit_arguments;
};

/* For those who fill a job: sets head, stored and notes from Slurm's two comments. */
int job_read_comments(struct job *job, const char *admin_comment, const char *comment);
/* For them too, at the end: sets full_id, server, name, user and queue from the other fields. */
int job_fill_names(struct job *job);

/* The whole record, read on demand; NULL for a native job. */
const struct record *job_record(const struct job *job);
const char *job_group(const struct job *job); /* NULL if memory runs out */
uint64_t job_walltime(const struct job *job); /* seconds; 0 if there is no limit */
bool job_is_waiting(const struct job *job);   /* in state Q, H or W */
/* Whether the controller is to release the job when its queue is started. */
bool job_in_stopped_queue(const struct job *job);
/* Why the controller cannot route the job, or has deleted it; NULL if it has not said. */
const char *job_controllers_word(const struct job *job);
/* Returns false for a job that has none: it has not ended, or was deleted before it started. */
bool job_exit_status(const struct job *job, int *status);

#endif
