/* hydra-hook.so: has a rank of MPICH start over, through hydra-rank.
 *
 * MPICH's launcher, Hydra, has no setting for a program to start ranks with, but hydra.conf can
 * give them a variable. It names this file in LD_AUDIT, which unlike LD_PRELOAD is seldom the
 * user's, and is loaded before any of the rank's own code has run. */
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define RANK_PROGRAM NODESPEC_LIBEXECDIR "/hydra-rank"

/* For a script, the kernel puts its interpreter and perhaps one argument first. */
enum { INTERPRETER_MAX_WORDS = 2 };

unsigned la_version(unsigned version);

/* The loader asks this of every such library. 0 has it drop this one. */
unsigned la_version(unsigned version)
{
    (void)version;
    return 0;
}

/* The position of the word that was asked to run, or -1. */
static int find_program(int argc, char **argv)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the call returns it. */
    const char *path = (const char *)getauxval(AT_EXECFN);

    for (int i = 0; path && i < argc && i <= INTERPRETER_MAX_WORDS; i++) {
        if (strcmp(basename(argv[i]), basename(path)) == 0)
            return i;
    }
    return -1;
}

/* glibc passes a constructor the arguments of main(). */
__attribute__((constructor)) static void start_over(int argc, char **argv)
{
    int first = find_program(argc, argv);
    const char **words = calloc((size_t)argc + 2, sizeof *words);

    unsetenv("LD_AUDIT");
    if (words && first >= 0) {
        words[0] = RANK_PROGRAM;
        memcpy(words + 1, argv + first, (size_t)(argc - first) * sizeof *words);
        execv(RANK_PROGRAM, (char *const *)words);
    }
    free(words);
}
