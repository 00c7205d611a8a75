#include "plugins/spank/in_sbatch.h"

#include "lib/formats/sbatch_check.h"
#include "lib/slurm/compat.h"
#include "lib/util/builder.h"
#include "lib/util/text.h"
#include "lib/util/words.h"

#include <errno.h>
#include <fcntl.h>
#include <slurm/spank.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define IGNORE_PBS "SBATCH_IGNORE_PBS"

enum { HEAD_BYTES = 65536 };

enum script_kind { NO_SCRIPT, NATIVE_SCRIPT, SCRIPT_WITH_PBS };

static bool told_to_ignore;

/* SPANK shows a plugin no arguments but its own. Gives none on failure. */
static struct words own_arguments(struct pool *pool)
{
    FILE *stream = fopen("/proc/self/cmdline", "re");
    struct words words = {0};
    char *word = NULL;
    size_t size = 0;

    if (!stream)
        return words;
    while (getdelim(&word, &size, '\0', stream) > 0) {
        if (words_add(&words, pool, pool_strdup(pool, word)) < 0) {
            words.count = 0;
            break;
        }
    }
    free(word);
    fclose(stream);
    return words;
}

static enum script_kind kind_of(const char *path)
{
    static char head[HEAD_BYTES];
    struct stat status;
    ssize_t length;
    int fd;

    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
        return NO_SCRIPT;
    fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NO_SCRIPT;
    length = read(fd, head, sizeof head);
    close(fd);
    if (length < 2 || memcmp(head, "#!", 2) != 0)
        return NO_SCRIPT;
    return memmem(head, (size_t)length, "#PBS", strlen("#PBS")) ? SCRIPT_WITH_PBS : NATIVE_SCRIPT;
}

/* A quick look, so that most native jobs and all of qsub's start no program. */
static enum script_kind look_at(const struct words *argv)
{
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->item[i];
        enum script_kind kind;

        if (strcmp(word, "--ignore-pbs") == 0 || text_after(word, "--wrap"))
            return NATIVE_SCRIPT;
        kind = *word == '-' ? NO_SCRIPT : kind_of(word);
        if (kind != NO_SCRIPT)
            return kind;
    }
    return NO_SCRIPT;
}

/* Returns the program's exit status. If it cannot run, the job is left as it is. */
static int run_check(const struct words *argv, int copy)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions), status = 0;
    pid_t pid;

    if (failure)
        return SBATCH_CHECK_NATIVE;
    if (copy >= 0)
        failure = posix_spawn_file_actions_adddup2(&actions, copy, SBATCH_CHECK_COPY);
    else
        failure = posix_spawn_file_actions_addclose(&actions, SBATCH_CHECK_COPY);
    if (!failure)
        failure = posix_spawn(&pid, SBATCH_CHECK_PROGRAM, &actions, NULL, (char *const *)argv->item,
                              environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        slurm_error("nodespec: cannot run " SBATCH_CHECK_PROGRAM ": %s", strerror(failure));
        return SBATCH_CHECK_NATIVE;
    }
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        ;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}

static int check_standard_input(const struct words *argv)
{
    int copy = isatty(STDIN_FILENO) ? -1 : memfd_create("script", 0), status;

    if (copy < 0)
        return SBATCH_CHECK_NATIVE;
    status = run_check(argv, copy);
    if (lseek(copy, 0, SEEK_END) > 0) {
        lseek(copy, 0, SEEK_SET);
        dup2(copy, STDIN_FILENO);
    }
    if (copy != STDIN_FILENO)
        close(copy);
    return status;
}

static int check_job(const struct words *argv)
{
    enum script_kind kind = look_at(argv);

    if (!argv->count || kind == NATIVE_SCRIPT)
        return SBATCH_CHECK_NATIVE;
    return kind == SCRIPT_WITH_PBS ? run_check(argv, -1) : check_standard_input(argv);
}

/* Without that plugin nobody would read the lines at all. */
static bool controller_reads_directives(void)
{
    return slurm_conf.job_submit_plugins && strstr(slurm_conf.job_submit_plugins, "nodespec");
}

void in_sbatch_begin(void)
{
    struct pool pool = {0};
    struct words argv;
    int status;

    if (strcmp(program_invocation_short_name, "sbatch") != 0 || getenv(IGNORE_PBS))
        return;
    if (!controller_reads_directives())
        return;
    argv = own_arguments(&pool);
    status = check_job(&argv);
    pool_release(&pool);
    if (status == SBATCH_CHECK_OURS)
        told_to_ignore = setenv(IGNORE_PBS, "1", 1) == 0;
    else if (status != SBATCH_CHECK_NATIVE)
        exit(EXIT_FAILURE); /* a failing hook would add Slurm's words about a broken plugin */
}

/* To the controller the variable would say that the job is native. */
void in_sbatch_end(void)
{
    if (told_to_ignore)
        unsetenv(IGNORE_PBS);
}
