# The sandbox itself: each option gives the cluster that the other tests count on.

load helper

setup_file() {
    sandbox_up --without job_submit --without spank --threads 2 --phantoms 300 \
        --nodes 'n[1-2] CPUs=32 RealMemory=1000 Features=wide' --nodes 'g1 CPUs=4 RealMemory=1000' \
        --gpus g1=tesla:2 --conf KillWait=3 --conf 'PartitionName=parallel Nodes=n[1-2]' \
        --wrap 'slurmctld=env WRAPPED=controller' --wrap 'slurmstepd=ionice -c 2 -n 6'
}

@test "the options shape the cluster" {
    assert_equal "$(alice sinfo -h -p parallel -o '%N %c %Z %f' 2>&1)" 'n[1-2] 32 2 wide'
    assert_equal "$(alice sinfo -h -p batch -o '%N')" 'g1,n[1-2],p[1-300]'
    assert_match "$(alice scontrol show config)" 'KillWait += 3 sec'
}

@test "a job runs as its user, on its node, with its GPUs" {
    job_script <<< 'echo $(id -un) $(hostname) $CUDA_VISIBLE_DEVICES $(ionice)'
    run_job alice sbatch --gres gpu:tesla:2 job.sh
    assert_equal "$output" 'alice g1 0,1 best-effort: prio 6'
}

@test "the controller runs as slurm, under its wrapper" {
    local pid
    pid=$(root pgrep --oldest --uid slurm slurmctld)
    root grep -qz WRAPPED=controller "/proc/$pid/environ"
}

@test "a job outlives a restart of the controller, but not a crash of its node" {
    job_script <<< 'exec sleep 600'
    submit alice sbatch -w n2 --no-requeue job.sh
    eventually root pgrep --uid alice sleep
    sandbox stop slurmctld
    sandbox start slurmctld
    await_state RUNNING
    sandbox crash n2
    run -1 root pgrep --uid alice sleep
    sandbox start n2
}

@test "bad arguments are refused, and a folder that is no sandbox is kept" {
    touch mine
    assert_refused 'not a sandbox' "$checkout/contrib/sandbox" down .
    assert_refused 'not empty' "$checkout/contrib/sandbox" up .
    assert_refused "does not take 'many'" "$checkout/contrib/sandbox" up new --compute many
    assert_refused 'NoSuchSetting' "$checkout/contrib/sandbox" up new --conf NoSuchSetting=1
    assert_equal "$(ls)" mine
}
