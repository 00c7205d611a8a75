/* tm.h: Torque's task manager calls, with which a program in a job starts tasks on its nodes.
 *
 * A call that takes an event returns at once. Its results are filled in by the tm_poll() that
 * returns this event, so they must stay where they are until then. Each call returns TM_SUCCESS or
 * an error. As in Torque, only one thread may call at a time. */
#ifndef TM_H
#define TM_H

typedef int tm_node_id; /* a line of $PBS_NODEFILE, counting from 0 */
typedef int tm_host_id;
typedef int tm_event_t;
typedef unsigned int tm_task_id; /* the task's $PBS_TASKNUM */

#define TM_ERROR_NODE ((tm_node_id)-1)
#define TM_NULL_EVENT ((tm_event_t)0)
#define TM_ERROR_EVENT ((tm_event_t)-1)
#define TM_NULL_TASK ((tm_task_id)0)

#define TM_POLL_NOWAIT 0
#define TM_POLL_WAIT 1

#define TM_SUCCESS 0
#define TM_OKAY 0
#define TM_ERROR 999
#define TM_ESYSTEM 17000
#define TM_ENOEVENT 17001
#define TM_ENOTCONNECTED 17002
#define TM_EUNKNOWNCMD 17003
#define TM_ENOTIMPLEMENTED 17004
#define TM_EBADENVIRONMENT 17005 /* not in a job */
#define TM_ENOTFOUND 17006
#define TM_BADINIT 17007 /* before tm_init(), or a second one */
#define TM_EPERM 17008

struct tm_roots {
    tm_task_id tm_me;
    tm_task_id tm_parent;
    int tm_nnodes;
    int tm_ntasks;
    int tm_taskpoolid;
    tm_task_id *tm_tasklist;
};

#ifdef __cplusplus
extern "C" {
#endif

int tm_init(void *unused, struct tm_roots *roots);
/* Tasks that still run go on, until they end or the job does. */
int tm_finalize(void);

/* Gives the next event that is complete, and its error. Unless it waits, there may be none: then
 * *event is TM_NULL_EVENT. any must be TM_NULL_EVENT. */
int tm_poll(tm_event_t any, tm_event_t *event, int wait, int *error);

/* The task starts in the home folder, with the job's first variables and those of envp, and writes
 * to the job's output files. */
int tm_spawn(int argc, char **argv, char **envp, tm_node_id where, tm_task_id *task,
             tm_event_t *event);
/* The next three know the tasks that this process started. */
int tm_kill(tm_task_id task, int signal, tm_event_t *event);
/* Completes when the task has ended. *status is its exit status, or 256 and the signal. */
int tm_obit(tm_task_id task, int *status, tm_event_t *event);
int tm_atnode(tm_task_id task, tm_node_id *node);

/* Release *list with free(). */
int tm_nodeinfo(tm_node_id **list, int *count);
/* Describes a node as uname would, in five words, the second of which is the host; then a ':'. */
int tm_rescinfo(tm_node_id node, char *text, int size, tm_event_t *event);

#ifdef __cplusplus
}
#endif

#endif
