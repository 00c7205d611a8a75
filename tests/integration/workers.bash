# Real programs for the tests of MPI and threads. Each is built in alice's home, after sandbox_up.

# hello.IMPLEMENTATION prints rank/size@host, once all ranks have met.
build_mpi_hello() { # IMPLEMENTATION
    "mpicc.$1" -x c - -o "$SANDBOX/home/alice/hello.$1" <<'C'
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>
int main(void)
{
    int rank, one = 1, size;
    char host[64];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&one, &size, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    gethostname(host, sizeof host);
    printf("%d/%d@%s\n", rank, size, host);
    return MPI_Finalize();
}
C
}

# openmp and blas each do some work, then print host:threads as the kernel counts them.
build_thread_counters() {
    local source='
#include <dirent.h>
#include <stdio.h>
#include <unistd.h>
#ifndef _OPENMP
#include <cblas.h>
#endif
int main(void)
{
    static double a[300 * 300], b[300 * 300];
    DIR *tasks = opendir("/proc/self/task");
    int threads = -2;
    char host[64];
#ifdef _OPENMP
#pragma omp parallel for
    for (int i = 0; i < 300 * 300; i++)
        a[i] = b[i] + i;
#else
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 300, 300, 300, 1, a, 300, a, 300, 0, b, 300);
#endif
    while (readdir(tasks))
        threads++;
    gethostname(host, sizeof host);
    printf("%s:%d\n", host, threads);
    return 0;
}'
    gcc -fopenmp -x c - -o "$SANDBOX/home/alice/openmp" <<< "$source"
    gcc -x c - -o "$SANDBOX/home/alice/blas" -lopenblas <<< "$source"
}

# Like job_script, with `show COMMAND...`, which prints the command's output sorted, on one line.
# Open MPI 5 would refuse to bind, as the nodes claim more CPUs than the machine has, and it needs
# the HOME that sbatch's --export=NONE leaves out here.
worker_script() {
    job_script "$@" <<< "export PRTE_MCA_hwloc_default_binding_policy=none HOME=~
show() { timeout 60 \"\$@\" < /dev/null 2>> '$PWD/errors' | sort -V | xargs; }
$(cat)"
}

assert_lines() { # LINE...
    # shellcheck disable=SC2154 # run_job sets it
    assert_equal "$output" "$(printf '%s\n' "$@")" || {
        cat errors 2> /dev/null
        return 1
    }
}

# In the sandbox's own passwd file, which is mounted and so must be written in place.
set_login_shell() { # PATH
    root sh -c 'text=$(sed "/^alice:/s,[^:]*\$,$0," /etc/passwd); echo "$text" > /etc/passwd' "$1"
}
