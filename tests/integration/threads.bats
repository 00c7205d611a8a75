# Thread counts, as real OpenMP and OpenBLAS programs have them.

load helper
load workers

setup_file() {
    sandbox_up
    build_thread_counters
}

@test "the script has its node's slots, and tasks share them" {
    worker_script <<'END'
echo "ppn=$PBS_NUM_PPN np=$PBS_NP per_task=$SLURM_CPUS_PER_TASK omp=$OMP_NUM_THREADS ncpus=$NCPUS"
for launcher in '' srun 'srun -n2' 'srun -n1 -c3' 'srun -n1 -c1' 'srun -n1 --exact' 'mpirun.openmpi -np 2'; do
    show $launcher ~/openmp
done
END
    run_job alice qsub -l nodes=c1:ppn=4 job.sh
    assert_lines 'ppn=4 np=4 per_task= omp=4 ncpus=4' c1:4 'c1:1 c1:1 c1:1 c1:1' 'c1:2 c1:2' \
        c1:3 c1:1 c1:1 'c1:2 c1:2'
}

@test "on unlike nodes, each task has its share of its own node" {
    worker_script <<'END'
for launcher in 'pbsdsh -o -u' 'pbsdsh -o -c 4' 'mpirun.openmpi -npernode 1' \
    'mpirun.openmpi -npernode 2' 'srun --het-group=1 -n3 --ntasks-per-node=3' 'nodespec-rsh f1'; do
    show $launcher ~/openmp
done
END
    run_job alice qsub -l nodes=m1:ppn=2+f1:ppn=6 job.sh
    assert_lines 'f1:6 m1:2' 'f1:3 f1:3 m1:1 m1:1' 'f1:6 m1:2' 'f1:3 f1:3 m1:1 m1:1' \
        'f1:2 f1:2 f1:2' f1:6
}

@test "OpenBLAS follows" {
    (($(nproc) > 1)) || skip "OpenBLAS starts no second thread on one processor"
    worker_script <<'END'
for launcher in '' srun 'pbsdsh -o' 'pbsdsh -o -u' mpirun.openmpi; do show $launcher ~/blas; done
END
    run_job alice qsub -l nodes=c1:ppn=2 job.sh
    assert_lines c1:2 'c1:1 c1:1' 'c1:1 c1:1' c1:2 'c1:1 c1:1'
}

@test "a rank's threads are not squeezed onto one core" {
    (($(nproc) > 1)) || skip "binding changes nothing on one processor"
    worker_script <<'END'
show mpirun.openmpi -np 1 env -u OMP_NUM_THREADS nproc
show mpirun.openmpi -np 1 --use-hwthread-cpus --bind-to hwthread ~/openmp
END
    run_job alice qsub -l nodes=c1:ppn=4 job.sh
    assert_lines "$(nproc)" c1:1
}

@test "the user's own count wins" {
    worker_script <<'END'
[ $PBS_JOBNAME = exported ] && export OMP_NUM_THREADS=3
for launcher in '' 'srun -n1' 'pbsdsh -o -u' 'mpirun.openmpi -npernode 1' 'mpirun.mpich -ppn 1 -np 2'; do
    show $launcher ~/openmp
done
END
    for options in '-N exported' '-v OMP_NUM_THREADS=3' '-l ompthreads=3'; do
        # shellcheck disable=SC2086
        run_job alice qsub $options -l nodes=c1:ppn=4+f1:ppn=6 job.sh
        assert_lines c1:3 c1:3 'c1:3 f1:3' 'c1:3 f1:3' 'c1:3 f1:3'
    done
}

@test "select's ranks share their chunk's CPUs" {
    worker_script <<'END'
for launcher in srun 'pbsdsh -o' mpirun.openmpi; do show $launcher ~/openmp; done
END
    run_job alice qsub -l select=1:ncpus=6:mpiprocs=2:host=f1 job.sh
    assert_lines 'f1:3 f1:3' 'f1:3 f1:3' 'f1:3 f1:3'
    run_job alice qsub -l select=1:ncpus=6:mpiprocs=2:ompthreads=2:host=f1 job.sh
    assert_lines 'f1:2 f1:2' 'f1:2 f1:2' 'f1:2 f1:2'
}

@test "a job submitted from a job gets its own counts" {
    worker_script <<< 'show ~/openmp'
    run_job alice qsub -l nodes=c1:ppn=4 <<< "cd $PWD; qsub -V -l nodes=c2:ppn=2 job.sh
        until [ -s job.out ]; do sleep 0.1; done"
    assert_lines c2:2
}

@test "a count that the script states holds, even if it equals ours" {
    worker_script <<'END'
echo "${OMP_NUM_THREADS:-unset}"
show mpirun.openmpi --bind-to none -np 2 -H m1,c1 -x OMP_NUM_THREADS=1 ~/openmp
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
for launcher in 'pbsdsh -o -u' 'mpirun.openmpi -npernode 1' 'mpirun.mpich -ppn 1 -np 2' 'nodespec-rsh c1' \
    'srun --het-group=1 -n1'; do
    show $launcher ~/openmp
done
END
    run_job alice qsub -l nodes=m1+c1:ppn=4 job.sh
    assert_lines unset 'c1:1 m1:1' 'c1:1 m1:1' 'c1:1 m1:1' 'c1:1 m1:1' c1:1 c1:1
}

@test "so does one in a file that the script reads, under plain sbatch too" {
    echo 'export OMP_NUM_THREADS=4' > settings
    worker_script '#PBS -l nodes=c1:ppn=4' <<< 'cd $PBS_O_WORKDIR; . ./settings; show srun -n2 ~/openmp'
    for command in qsub sbatch; do
        run_job alice $command job.sh
        assert_lines 'c1:4 c1:4'
    done
}

@test "MPICH's ranks have their share, and no trace of how they got it" {
    worker_script <<'END'
for options in '' '-ppn 1 -np 2' '-ppn 2 -np 4' '-np 1'; do show mpirun.mpich $options ~/openmp; done
show mpirun.mpich -ppn 1 -np 2 sh -c 'echo "<$LD_AUDIT>"'
printf '%s\n' '#!/bin/sh -e' 'echo $HOSTNAME:$OMP_NUM_THREADS:$#' > rank; chmod +x rank
show mpirun.mpich -ppn 1 -np 2 ./rank a b
show mpirun.mpich -launcher fork -np 2 ~/openmp
END
    run_job alice qsub -l nodes=m1:ppn=2+c1:ppn=4 job.sh
    assert_lines 'c1:1 c1:1 c1:1 c1:1 m1:1 m1:1' 'c1:4 m1:2' 'c1:2 c1:2 m1:1 m1:1' m1:2 '<> <>' \
        'c1:4:2 m1:2:2' 'm1:1 m1:1'
}

@test "a process has the CPUs of one part of a select, and pbsdsh -n those of one slot" {
    worker_script <<< 'echo $NCPUS; show ~/openmp; show pbsdsh -o ~/openmp; show pbsdsh -o -n 1 ~/openmp'
    run_job alice qsub -l select=2:ncpus=3:host=f1,place=pack job.sh
    assert_lines 3 f1:3 'f1:3 f1:3' f1:3
    run_job alice qsub -l nodes=f1:ppn=2 job.sh
    assert_lines 2 f1:2 'f1:1 f1:1' f1:1
}
