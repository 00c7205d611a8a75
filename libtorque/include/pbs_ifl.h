/* pbs_ifl.h: the part of Torque's C interface that libtorque provides, in Torque's layouts.
 * A failing call sets pbs_errno, of pbs_error.h. Threads may call at once.
 * No call changes a string. They are not const because some programs repeat these declarations. */
#ifndef PBS_IFL_H
#define PBS_IFL_H

/* What a job is submitted with. Those of one letter are named after qsub's options. */
#define ATTR_a "Execution_Time"
#define ATTR_A "Account_Name"
#define ATTR_c "Checkpoint"
#define ATTR_e "Error_Path"
#define ATTR_f "fault_tolerant"
#define ATTR_g "group_list"
#define ATTR_h "Hold_Types"
#define ATTR_j "Join_Path"
#define ATTR_k "Keep_Files"
#define ATTR_l "Resource_List"
#define ATTR_m "Mail_Points"
#define ATTR_M "Mail_Users"
#define ATTR_N "Job_Name"
#define ATTR_o "Output_Path"
#define ATTR_p "Priority"
#define ATTR_q "destination"
#define ATTR_r "Rerunable"
#define ATTR_S "Shell_Path_List"
#define ATTR_t "job_array_request"
#define ATTR_u "User_List"
#define ATTR_v "Variable_List"
#define ATTR_args "job_arguments"
#define ATTR_depend "depend"
#define ATTR_init_work_dir "init_work_dir"
#define ATTR_inter "interactive"
#define ATTR_node_exclusive "node_exclusive"
#define ATTR_stagein "stagein"
#define ATTR_stageout "stageout"
#define ATTR_umask "umask"

/* What else is told of a job. */
#define ATTR_altid "alt_id"
#define ATTR_array_id "job_array_id"
#define ATTR_comment "comment"
#define ATTR_comp_time "comp_time"
#define ATTR_ctime "ctime"
#define ATTR_egroup "egroup"
#define ATTR_etime "etime"
#define ATTR_euser "euser"
#define ATTR_exec_gpus "exec_gpus"
#define ATTR_exechost "exec_host"
#define ATTR_exitstat "exit_status"
#define ATTR_mtime "mtime"
#define ATTR_name "Job_Name"
#define ATTR_owner "Job_Owner"
#define ATTR_qtime "qtime"
#define ATTR_queue "queue"
#define ATTR_server "server"
#define ATTR_session "session_id"
#define ATTR_start_count "start_count"
#define ATTR_start_time "start_time"
#define ATTR_state "job_state"
#define ATTR_submit_args "submit_args"
#define ATTR_submit_host "submit_host"
#define ATTR_substate "substate"
#define ATTR_used "resources_used"

/* Queues and the server. */
#define ATTR_count "state_count"
#define ATTR_dfltque "default_queue"
#define ATTR_enable "enabled"
#define ATTR_maxque "max_queuable"
#define ATTR_maxrun "max_running"
#define ATTR_maxuserrun "max_user_run"
#define ATTR_pbsversion "pbs_version"
#define ATTR_qtype "queue_type"
#define ATTR_rescassn "resources_assigned"
#define ATTR_rescavail "resources_available"
#define ATTR_rescdflt "resources_default"
#define ATTR_rescmax "resources_max"
#define ATTR_rescmin "resources_min"
#define ATTR_routedest "route_destinations"
#define ATTR_scheduling "scheduling"
#define ATTR_start "started"
#define ATTR_status "server_state"
#define ATTR_total "total_jobs"

/* Nodes, and their states. */
#define ATTR_NODE_gpus "gpus"
#define ATTR_NODE_jobs "jobs"
#define ATTR_NODE_note "note"
#define ATTR_NODE_np "np"
#define ATTR_NODE_ntype "ntype"
#define ATTR_NODE_properties "properties"
#define ATTR_NODE_state "state"
#define ATTR_NODE_status "status"
#define ND_busy "busy"
#define ND_down "down"
#define ND_free "free"
#define ND_job_exclusive "job-exclusive"
#define ND_job_sharing "job-sharing"
#define ND_offline "offline"
#define ND_reserve "reserve"
#define ND_state_unknown "state-unknown"

#define NO_HOLD "n"
#define USER_HOLD "u"
#define OTHER_HOLD "o"
#define SYSTEM_HOLD "s"
#define NO_KEEP "n"
#define SIG_SUSPEND "suspend"
#define SIG_RESUME "resume"
/* For the argument "extend" of pbs_deljob(). */
#define DELDELAY "deldelay="
#define DELPURGE "delpurge="

/* Sizes for buffers. */
#define PBS_MAXUSER 32
#define PBS_MAXQUEUENAME 15
#define PBS_MAXHOSTNAME 1024
#define PBS_MAXSERVERNAME PBS_MAXHOSTNAME
#define PBS_MAXDEST 1024
#define PBS_MAXSEQNUM 12
#define PBS_MAXPORTNUM 5
#define PBS_MAXSVRJOBID 1050
#define PBS_MAXCLTJOBID 2088

enum batch_op { SET, UNSET, INCR, DECR, EQ, NE, GE, GT, LE, LT, DFLT };

/* resource is NULL or empty but in a list such as Resource_List. */
struct attrl {
    struct attrl *next;
    char *name, *resource, *value;
    enum batch_op op; /* not read */
};

struct attropl {
    struct attropl *next;
    char *name, *resource, *value;
    enum batch_op op; /* read only in a condition */
};

struct batch_status {
    struct batch_status *next;
    char *name;
    struct attrl *attribs;
    char *text;
};

#ifdef __cplusplus
extern "C" {
#endif

extern char *pbs_server;

/* The cluster is the one in slurm.conf, whatever the server's name. */
int pbs_connect(char *server);
int pbs_disconnect(int connection);
char *pbs_default(void);
char *pbs_get_server_list(void);
int pbs_query_max_connections(void);
/* The cause, if this thread's last request failed; otherwise NULL. */
char *pbs_geterrmsg(int connection);

/* An empty or NULL id asks for all, and a NULL list for every attribute. Release the result with
 * pbs_statfree(). It is NULL on failure, and also if there is nothing to list. */
struct batch_status *pbs_statjob(int connection, char *id, struct attrl *wanted, char *extend);
struct batch_status *pbs_selstat(int connection, struct attropl *conditions, char *extend);
struct batch_status *pbs_statnode(int connection, char *id, struct attrl *wanted, char *extend);
struct batch_status *pbs_statque(int connection, char *id, struct attrl *wanted, char *extend);
struct batch_status *pbs_statserver(int connection, struct attrl *wanted, char *extend);
void pbs_statfree(struct batch_status *list);

/* Release each of these results with one free(). NULL on failure. */

/* The ids of the jobs that meet the conditions, ending with NULL. */
char **pbs_selectjob(int connection, struct attropl *conditions, char *extend);
/* The name of the job's server. */
char *pbs_locjob(int connection, char *id, char *extend);
/* The new job's id. As in Torque, the script's #PBS lines are not read. queue may be NULL. */
char *pbs_submit(int connection, struct attropl *attributes, char *script, char *queue,
                 char *extend);

/* These return 0, or the error's number. */
int pbs_alterjob(int connection, char *id, struct attrl *attributes, char *extend);
int pbs_alterjob_async(int connection, char *id, struct attrl *attributes, char *extend);
int pbs_deljob(int connection, char *id, char *extend);
int pbs_holdjob(int connection, char *id, char *holds, char *extend);
int pbs_rlsjob(int connection, char *id, char *holds, char *extend);
int pbs_movejob(int connection, char *id, char *queue, char *extend);
int pbs_rerunjob(int connection, char *id, char *extend);
int pbs_sigjob(int connection, char *id, char *signal, char *extend);
int pbs_sigjobasync(int connection, char *id, char *signal, char *extend);

#ifdef __cplusplus
}
#endif

#endif
