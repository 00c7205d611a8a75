# Worker profiles, in Torque jobs and in native ones.

load helper
load workers

setup_file() {
    cat > "$BATS_FILE_TMPDIR/policy.lua" <<'END'
workers "pairs" {
  threads = 2,
  variables = { WHO = "{index}/{count}:{local_index}/{local_count}:{threads}/{slots}@{first_host}" },
}
workers "hosts" { threads = "node", variables = { HOSTS = "{host_file}" } }
queue "batch" {}
queue "parallel" { defaults = { workers = "julia" } }
END
    sandbox_up --policy "$BATS_FILE_TMPDIR/policy.lua"
}

@test "a profile's variables follow the layout and the launcher" {
    worker_script <<'END'
echo $WHO $(cat $NODESPEC_WORKER_FILE)
show pbsdsh -o -u printenv WHO
show mpirun.openmpi -machinefile $NODESPEC_WORKER_FILE printenv WHO
show srun --het-group=0 -n1 printenv WHO : --het-group=1 -n2 printenv WHO
END
    run_job alice qsub -l nodes=m1:ppn=2+f1:ppn=5,workers=pairs job.sh
    all='0/3:0/1:2/2@m1 1/3:0/2:2/5@m1 2/3:1/2:2/5@m1'
    assert_lines '0/3:0/1:2/2@m1 m1 f1 f1' '0/2:0/1:2/2@m1 1/2:0/1:2/5@m1' "$all" "$all"
}

@test "a profile can have one worker on each node" {
    worker_script <<< 'echo $OMP_NUM_THREADS $NODESPEC_WORKER_COUNT $(cat $HOSTS)'
    run_job alice qsub -l nodes=f2:ppn=3+c1:ppn=2,workers=hosts job.sh
    assert_lines '3 2 f2 c1'
}

@test "R takes its cores from the profile, unless the user says otherwise" {
    worker_script <<< "Rscript -e 'library(parallel); cat(getOption(\"mc.cores\"))'"
    run_job alice qsub -l nodes=1:ppn=3,workers=r job.sh
    assert_lines 3
    run_job alice qsub -v MC_CORES=4 -l nodes=1:ppn=3,workers=r job.sh
    assert_lines 4
}

@test "a queue's profile reaches Torque jobs and native jobs" {
    worker_script <<< 'echo $JULIA_NUM_THREADS ${PBS_JOBID:+torque} $(srun printenv JULIA_NUM_THREADS)'
    run_job alice qsub -q parallel -l nodes=1:ppn=2 job.sh
    assert_lines '2 torque 1 1'
    run_job alice sbatch -p parallel --export NONE -n 2 -c 3 -w f1 job.sh
    assert_lines '3 3 3'
    worker_script <<< 'echo ${JULIA_NUM_THREADS:-none}'
    run_job alice sbatch -n 2 job.sh
    assert_lines none
}

@test "a queue's profile leaves a native job's shape and launchers alone" {
    worker_script <<< 'echo $SLURM_JOB_CPUS_PER_NODE ${OMP_NUM_THREADS:-none} ${HYDRA_LAUNCHER:-none}'
    run_job alice sbatch -p parallel -N 2 -n 12 -w c1,f1 job.sh
    assert_lines '4,8 4 none'
    run_job alice sbatch -p parallel -n 1 --exclusive -w f1 job.sh
    assert_lines '8 8 none'
    run_job alice sbatch -p parallel -N 1 -n 9 --overcommit job.sh
    assert_lines '1 none none'
    run_job alice sbatch -p parallel -n 3 --distribution arbitrary -w c1,c2,c2 job.sh
    assert_match "$output" '^[0-9(x),]+ [12] none$'
}

@test "an unknown profile is refused, with the nearest name" {
    worker_script <<< :
    assert_refused 'matlb.*matlab' alice qsub -l workers=matlb job.sh
    assert_refused 'matlb.*matlab' alice sbatch --workers=matlb job.sh
}

@test "R's processes times their threads fit the slots" {
    cat > count.R <<'END'
library(parallel)
work <- function(i) { crossprod(matrix(1, 400, 400)); length(dir("/proc/self/task")) }
cat(unlist(mclapply(seq_len(getOption("mc.cores")), work)))
END
    worker_script <<< "Rscript $PWD/count.R"
    run_job alice qsub -l nodes=1:ppn=4,workers=r job.sh
    assert_lines '1 1 1 1'
    worker_script <<< 'echo $MC_CORES $OMP_NUM_THREADS'
    for options in '-l ompthreads=2' '-v OMP_NUM_THREADS=2'; do
        # shellcheck disable=SC2086
        run_job alice qsub $options -l nodes=1:ppn=4,workers=r job.sh
        assert_lines '2 2'
    done
    worker_script <<< 'export OMP_NUM_THREADS=4; echo $MC_CORES'
    run_job alice qsub -l nodes=1:ppn=4,workers=r job.sh
    assert_lines 1
}

@test "R's parallelly sees every node of the job" {
    worker_script <<'END'
Rscript -e 'library(parallel); library(parallelly); cat(availableWorkers(), availableCores())'
END
    run_job alice qsub -l nodes=2:mem:ppn=2,workers=r job.sh
    assert_lines 'f1 f1 f2 f2 2'
}

@test "Octave computes with its share of threads" {
    (($(nproc) > 1)) || skip "OpenBLAS starts no second thread on one processor"
    # Less ".", ".." and a thread that Octave always has, and that computes nothing.
    echo 'ones(400) * ones(400); disp(numel(readdir("/proc/self/task")) - 3)' > count.m
    worker_script <<< "for tasks in -u ''; do show pbsdsh -o \$tasks octave-cli -q $PWD/count.m; done"
    run_job alice qsub -l nodes=1:ppn=2,workers=octave job.sh
    assert_lines 2 '1 1'
}
