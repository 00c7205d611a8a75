/* torque.h: the part of Torque's C interface that libtorque.so provides, in Torque's layouts.
 * A failing call sets pbs_errno, and no call clears it. Threads may call at once. */
#ifndef NODESPEC_TORQUE_H
#define NODESPEC_TORQUE_H

enum batch_op { SET, UNSET, INCR, DECR, EQ, NE, GE, GT, LE, LT };

/* Also Torque's struct attropl, which has the same layout. */
struct attrl {
    struct attrl *next;
    char *name, *resource, *value;
    enum batch_op op;
};

struct batch_status {
    struct batch_status *next;
    char *name;
    struct attrl *attribs;
    char *text;
};

enum {
    PBSE_UNKJOBID = 15001,
    PBSE_IVALREQ = 15004,
    PBSE_PERM = 15007,
    PBSE_SYSTEM = 15012,
    PBSE_BADATVAL = 15016,
    PBSE_BADSTATE = 15018,
    PBSE_UNKQUE = 15020,
    PBSE_NOSUP = 15031,
    PBSE_UNKRESC = 15037,
    PBSE_UNKNODE = 15064,
};

extern int pbs_errno;
extern char *pbs_server;

/* The cluster is the one in slurm.conf, whatever the server's name. */
int pbs_connect(const char *server);
int pbs_disconnect(int connection);
char *pbs_default(void);
/* For this thread's last failure the text has the cause; it lasts until the thread's next call. */
char *pbs_strerror(int error);

/* An empty or NULL id asks for all, and a NULL list for every attribute. Release the result with
 * pbs_statfree(). It is NULL on failure, and also if there is nothing to list. */
struct batch_status *pbs_statjob(int connection, const char *id, struct attrl *wanted,
                                 const char *extend);
struct batch_status *pbs_selstat(int connection, struct attrl *conditions, const char *extend);
struct batch_status *pbs_statnode(int connection, const char *id, struct attrl *wanted,
                                  const char *extend);
struct batch_status *pbs_statque(int connection, const char *id, struct attrl *wanted,
                                 const char *extend);
struct batch_status *pbs_statserver(int connection, struct attrl *wanted, const char *extend);
void pbs_statfree(struct batch_status *list);

/* These return 0, or the error's number. */
int pbs_deljob(int connection, const char *id, const char *extend);
int pbs_holdjob(int connection, const char *id, const char *holds, const char *extend);
int pbs_rlsjob(int connection, const char *id, const char *holds, const char *extend);

/* Always fails with PBSE_NOSUP: submit with qsub. */
char *pbs_submit(int connection, struct attrl *attributes, const char *script, const char *queue,
                 const char *extend);

#endif
