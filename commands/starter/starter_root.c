/* starter_root.c: root's part in a job's start and end on one node. The SPANK plugin runs it:
 *
 *     starter-root prologue BRIEF    waits for a byte on its input, then runs the site's prologue
 *     starter-root end BRIEF         from Slurm's epilog, when none of the job's processes is left
 *     starter-root end-if-missed FOLDER NAME-OF-BRIEF
 *                                    the same when slurmd starts, once Slurm is done with the job
 *
 * The brief is root's own file. Users' text in it is only ever passed on, as arguments. All that
 * touches a user's files is left to the starter, which runs as the user. */
#include "commands/common/command.h"
#include "lib/formats/ending.h"
#include "lib/slurm/cluster.h"
#include "lib/slurm/compat.h"
#include "lib/slurm/hostlist.h"
#include "lib/start/descendants.h"
#include "lib/start/jobfiles.h"
#include "lib/start/process.h"
#include "lib/start/progress.h"
#include "lib/start/site_script.h"
#include "lib/start/spool.h"
#include "lib/util/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

enum {
    SECONDS_FOR_FILES = 3600, /* the node is out of use until they are done */
    SECONDS_BETWEEN_QUESTIONS = 3,
};

static bool has_one_stream(const struct brief *brief)
{
    const char *output = brief->streams[STREAM_OUTPUT].path;

    return output && text_equal(output, brief->streams[STREAM_ERRORS].path);
}

/* Exits with an enum script_result. Its output and errors are files that the task then reads. */
static int run_prologue(const char *path)
{
    enum script_result result;
    struct brief brief;
    struct errmsg err;
    char go;

    if (read(STDIN_FILENO, &go, 1) != 1)
        return SCRIPT_PASSED;
    if (brief_load(&command_pool, path, &brief, &err) < 0)
        command_die(SCRIPT_RETRIES, "%s", err.text);
    if (has_one_stream(&brief))
        dup2(STDOUT_FILENO, STDERR_FILENO);
    brief_add(path, &(struct brief){.prologue_began = true});
    result = site_script_run(&brief, SITE_PROLOGUE, &err);
    if (result != SCRIPT_PASSED) {
        brief_add(path, &(struct brief){.prologue_failed = true});
        syslog(LOG_ERR, "job %s: %s", brief.id, err.text);
        command_report(&err);
    }
    return (int)result;
}

static void take_state(struct brief *brief, const slurm_job_info_t *job)
{
    /* qalter may have changed it. */
    if (job->time_limit != INFINITE && job->time_limit * 60LL != brief->walltime + brief->rounding)
        brief->walltime = job->time_limit * 60LL;
    switch (job->job_state & JOB_STATE_BASE) {
    case JOB_TIMEOUT:
    case JOB_DEADLINE:
        brief->status = ENDING_OVER_WALLTIME;
        break;
    case JOB_OOM:
        brief->status = ENDING_OVER_MEMORY;
        break;
    case JOB_NODE_FAIL:
        brief->status = ENDING_NODE_FAILED;
        break;
    case JOB_PENDING:
        brief->is_requeued = true;
        break;
    case JOB_CANCELLED:
    case JOB_PREEMPTED:
        brief->status = ENDING_SIGNALLED + SIGTERM;
        break;
    default:
        if (brief->is_sister)
            brief->status = ending_status((int)job->exit_code);
    }
}

/* What the controller last said of the job's components; NULL if it has not, or has forgotten it.
 */
static job_info_msg_t *components;

/* Returns whether it answered. */
static bool ask_controller(const struct brief *brief)
{
    job_info_msg_t *reply;

    if (!slurm_conf.cluster_name)
        cluster_connect();
    slurm_free_job_info_msg(components);
    components = NULL;
    if (slurm_load_job(&reply, (uint32_t)brief->slurm_id, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return errno == ESLURM_INVALID_JOB_ID;
    components = reply;
    return true;
}

/* Only the controller knows why it ended a job. */
static void ask_why_it_ended(struct brief *brief)
{
    if (!components)
        ask_controller(brief);
    for (uint32_t i = 0; components && i < components->record_count; i++)
        if (components->job_array[i].job_id == brief->slurm_id)
            take_state(brief, &components->job_array[i]);
}

static bool ended_by_itself(const struct brief *brief)
{
    return progress_read(brief) == PROGRESS_DONE &&
           text_number_or_zero(getenv("SLURM_JOB_EXIT_CODE")) != SLURM_OUT_OF_MEMORY;
}

/* Outside the job nothing confines the user's programs, so none may outlive this call. */
static void call_starter(const struct brief *brief, const char *const *argv, int64_t seconds)
{
    const char *conf = getenv("SLURM_CONF");
    const char *text = command_need(brief_encode(&command_pool, brief));
    const char *environment[] = {command_printf(ENV_BRIEF "=%s", text),
                                 command_printf("HOME=%s", brief->home),
                                 "PATH=/usr/local/bin:/usr/bin:/bin",
                                 conf ? command_printf("SLURM_CONF=%s", conf) : NULL, NULL};
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    struct process process = {
        .argv = argv,
        .environment = environment,
        .folder = "/",
        .output = nowhere,
        .errors = nowhere,
        .seconds = seconds,
        .user = brief->user,
        .uid = (uid_t)brief->uid,
        .gid = (gid_t)brief->gid,
    };
    struct errmsg err;

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (process_run(&process, &err) < 0)
        syslog(LOG_ERR, "job %s: %s", brief->id, err.text);
    descendants_kill();
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    close(nowhere);
}

/* Makes a new file this process's descriptor fd, so that the site's epilogue writes to it. */
static void capture(int fd)
{
    int file = memfd_create("epilogue", MFD_CLOEXEC);

    if (file >= 0 && file != fd) {
        dup2(file, fd);
        close(file);
    }
}

/* A descriptor that the starter inherits, and from which it reads what was captured. */
static const char *hand_over(int fd)
{
    int copy = open(command_printf("/proc/self/fd/%d", fd), O_RDONLY);

    return command_printf("%d", copy < 0 ? STDIN_FILENO : copy);
}

static void run_epilogue(const struct brief *brief)
{
    int errors = dup(STDERR_FILENO);
    struct errmsg err;

    fcntl(errors, F_SETFD, FD_CLOEXEC);
    if (has_one_stream(brief))
        dup2(STDOUT_FILENO, STDERR_FILENO);
    if (site_script_run(brief, SITE_EPILOGUE, &err) != SCRIPT_PASSED) {
        syslog(LOG_ERR, "job %s: %s", brief->id, err.text);
        command_report(&err);
    }
    dup2(errors, STDERR_FILENO);
    close(errors);
}

static struct brief load_brief(const char *path)
{
    struct brief brief;
    struct errmsg err;

    if (brief_load(&command_pool, path, &brief, &err) < 0)
        command_fail(&err);
    return brief;
}

static int end_job(struct brief brief)
{
    static const char starter[] = STARTER_PROGRAM;

    /* The task never wrote it: the job is native, or its node could not start it. */
    if (!brief.user)
        return 0;
    if (!brief.task_ended)
        brief.status = ENDING_NODE_FAILED;
    else if (brief.status != ENDING_OVER_MEMORY)
        brief.status = ending_status((int)brief.wait_status);
    brief.task_ended = true;
    if (brief.is_sister || !brief.ended_at)
        brief.ended_at = time(NULL);
    if (brief.is_sister ? brief.mom_priv != NULL : !ended_by_itself(&brief)) {
        ask_why_it_ended(&brief);
        /* Time for the three scripts that run as the user. */
        call_starter(&brief, (const char *[]){starter, STARTER_EPILOGUES_OPTION, NULL},
                     4 * brief.prologalarm);
    }
    capture(STDOUT_FILENO);
    capture(STDERR_FILENO);
    if (brief.prologue_began && !brief.prologue_failed)
        run_epilogue(&brief);
    call_starter(&brief,
                 (const char *[]){starter, STARTER_FILES_OPTION, hand_over(STDOUT_FILENO),
                                  hand_over(STDERR_FILENO), NULL},
                 SECONDS_FOR_FILES);
    return 0;
}

/* Where a job stands on this node, as the controller sees it. */
enum standing { STANDING_UNKNOWN, STANDING_RUNS, STANDING_ENDS, STANDING_GONE };

/* While a job is completing, Slurm lists the nodes whose epilog is yet to end. */
static bool is_ending_here(const struct brief *brief, const slurm_job_info_t *job)
{
    struct words hosts = {0};
    struct pool pool = {0};
    struct errmsg err;
    bool is_listed;

    if (!(job->job_state & JOB_COMPLETING) || !job->nodes || !*job->nodes)
        return false;
    is_listed =
        hostlist_expand(&pool, job->nodes, &hosts, &err) < 0 || words_has(&hosts, brief->node);
    pool_release(&pool);
    return is_listed;
}

static enum standing ask_standing(const struct brief *brief)
{
    enum standing standing = STANDING_GONE;

    if (!ask_controller(brief))
        return STANDING_UNKNOWN;
    for (uint32_t i = 0; components && i < components->record_count; i++) {
        const slurm_job_info_t *job = &components->job_array[i];
        uint32_t state = job->job_state & JOB_STATE_BASE;

        if (job->job_id != brief->slurm_id && job->het_job_id != brief->slurm_id)
            continue;
        /* Even a run on other nodes may share this one's TMPDIR. */
        if (state == JOB_RUNNING || state == JOB_SUSPENDED)
            return STANDING_RUNS;
        if (is_ending_here(brief, job))
            standing = STANDING_ENDS;
    }
    return standing;
}

/* An epilog removes the brief, and a new run of the job replaces it. */
static bool is_removed(int file)
{
    struct stat status;

    return fstat(file, &status) < 0 || status.st_nlink == 0;
}

/* A slurmd that restarts while it ends a job skips the epilog, and yet reports it as done. So a
 * child of ours stays to see. Only that returns, with true if the end is left to it. */
static bool outwait_ending(const struct brief *brief, int file)
{
    enum standing standing = STANDING_ENDS;

    if (daemon(0, 0) < 0)
        return false;
    while ((standing == STANDING_ENDS || standing == STANDING_UNKNOWN) && !is_removed(file)) {
        sleep(SECONDS_BETWEEN_QUESTIONS);
        standing = ask_standing(brief);
    }
    return standing == STANDING_GONE && !is_removed(file);
}

/* The job may have run again since, and those results must stay. */
static void end_missed_job(struct brief brief)
{
    char kept[PATH_MAX];

    brief.is_requeued = true;
    for (int which = 0; which < STREAM_COUNT; which++) {
        if (!brief.streams[which].spool)
            continue;
        spool_name_kept_file(&brief, which, kept);
        brief.streams[which].path = command_printf("%s", kept);
    }
    end_job(brief);
}

static int end_if_missed(const char *folder, const char *name)
{
    const char *path = command_printf("%s/%s", folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    struct brief brief = load_brief(path);
    enum standing standing;

    /* It is locked if one of ours, from an earlier start of slurmd, still waits for the job. */
    if (!brief.user || flock(file, LOCK_EX | LOCK_NB) < 0)
        return 0;
    /* A job whose starter runs needs no question to the controller. */
    if (brief.is_first && kill((pid_t)brief.session, 0) == 0)
        return 0;
    standing = ask_standing(&brief);
    if (standing == STANDING_UNKNOWN)
        return MISSED_END_NO_CONTROLLER;
    if (standing == STANDING_RUNS)
        return 0;
    if (standing == STANDING_ENDS && !outwait_ending(&brief, file))
        return 0;
    end_missed_job(brief);
    if (!is_removed(file))
        jobfiles_remove(folder, (uint32_t)strtoul(name, NULL, 10));
    return 0;
}

/* Slurm leaves some of its own open, and the user's programs must get none. */
static void close_inherited_descriptors(void)
{
    DIR *listing = opendir("/proc/self/fd");

    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        int fd = (int)text_number_or_zero(entry->d_name);

        if (fd > STDERR_FILENO && fd != dirfd(listing))
            close(fd);
    }
    closedir(listing);
}

/* Slurm's epilog may come with one of these closed. A file that took its number would be replaced
 * in a child, before the child could read it. */
static void fill_standard_descriptors(void)
{
    int fd = open("/dev/null", O_RDWR);

    while (fd >= 0 && fd <= STDERR_FILENO)
        fd = open("/dev/null", O_RDWR);
    if (fd >= 0)
        close(fd);
}

int main(int argc, char **argv)
{
    static char name[] = "nodespec";

    program_invocation_short_name = name;
    openlog(name, 0, LOG_DAEMON);
    umask(S_IWGRP | S_IWOTH);
    close_inherited_descriptors();
    fill_standard_descriptors();
    if (argc == 3 && text_equal(argv[1], "prologue"))
        return run_prologue(argv[2]);
    if (argc == 3 && text_equal(argv[1], "end"))
        return end_job(load_brief(argv[2]));
    if (argc == 4 && text_equal(argv[1], "end-if-missed"))
        return end_if_missed(argv[2], argv[3]);
    command_die(STATUS_USAGE, "starter-root: this program is for the SPANK plugin");
}
