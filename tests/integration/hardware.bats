# Nodes with two threads a core, and with GPUs declared in gres.conf.

load helper
load placement
setup_file() { sandbox_up --threads 2 --gpus 'f[1-2]=2' --gpus c4=tesla:1; }

@test "overlapping specs start, and count slots where Slurm counts whole cores" {
    assert_random_specs_start 3 "${SPECS:-15}" :gpus=1 :gpus=1 :gpus=2
}

@test "procs gives that many lines, and srun that many tasks" {
    job_script <<< 'wc -l < $PBS_NODEFILE; srun hostname | sort | diff - <(sort $PBS_NODEFILE)'
    run_job alice qsub -l procs=13 job.sh
    assert_equal "$output" 13
}

@test "Open MPI 5 is told not to bind where ranks outnumber cores" {
    job_script <<< 'echo "<$PRTE_MCA_hwloc_default_binding_policy>"'
    for resources in nodes=1:master+1:mem:ppn=4 procs=6; do
        run_job alice qsub -l "$resources" job.sh
        assert_equal "$output" '<none>'
    done
    run_job alice qsub -l select=2:ncpus=4:mpiprocs=2 job.sh
    assert_equal "$output" '<>'
    run_job alice qsub -l nodes=1:ppn=4 -v PRTE_MCA_bindto=hwthread job.sh
    assert_equal "$output" '<>'
}

@test "pmem is for each slot, not for each thread of its core" {
    job_script <<< 'slots; srun --het-group=0,1 hostname | wc -l'
    run_job alice qsub -l nodes=1:master+1:compute:ppn=2,pmem=3gb job.sh
    assert_match "$(xargs <<< "$output")" '^m1:1 c.:2 3$'
}

@test "the GPU file names the GPUs that Slurm gave, on every node" {
    job_script <<< 'sleep 60'
    submit alice qsub -l nodes=f2:gpus=1 job.sh
    await_state RUNNING
    job_script <<< 'cat $PBS_GPUFILE'
    run_job alice qsub -l nodes=1:master+f2:gpus=1:exclusive_process+1:gpus=2+c4:gpus=1 job.sh
    assert_equal "$(xargs <<< "$output")" 'f2-gpu1 f1-gpu0 f1-gpu1 c4-gpu0'
    run_job alice qsub -l nodes=1 job.sh
    assert_equal "$output" ''
}

@test "PBS Pro's chunks bring their GPUs to a shared node" {
    job_script <<< 'slots; cat $PBS_GPUFILE'
    run_job alice qsub -l select=4:ncpus=2:ngpus=1:mem=1gb:bigmem=true job.sh
    assert_equal "$(xargs <<< "$output")" 'f1:2 f2:2 f1-gpu0 f1-gpu1 f2-gpu0 f2-gpu1'
}

@test "more GPUs than a node has are refused" {
    job_script <<< :
    assert_refused '3 GPUs.*2 GPUs' alice qsub -l nodes=1:gpus=3 job.sh
}
