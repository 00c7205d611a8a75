# Launchers wait for a controller that is away.

load helper
load workers

# srun gives up on the controller after MessageTimeout.
setup_file() { sandbox_up --conf MessageTimeout=3; }

sruns() { root pgrep -x srun | sort; }
all_sruns_are_new() { # OLD
    local now
    now=$(sruns)
    [[ $now && -z $(comm -12 <(echo "$1") <(echo "$now")) ]]
}

@test "pbsdsh, nodespec-rsh and mpirun outwait the controller, and run each task once" {
    local old
    worker_script <<END
cd $PWD; touch ready; until [ -e go ]; do sleep 0.1; done
pbsdsh -o hostname > 1.out 2>&1 &
echo input | nodespec-rsh f1 cat > 2.out 2>&1 &
mpirun.openmpi hostname > 3.out &
mpirun.mpich hostname > 4.out 2>&1 &
wait
for out in ?.out; do sort \$out | xargs; done
END
    submit alice qsub -l nodes=m1+f1:ppn=2 job.sh
    eventually test -e ready
    sandbox stop slurmctld
    touch go
    # More tries than a step gets that fails for another reason.
    for _ in 1 2 3 4; do
        eventually all_sruns_are_new "${old:-}"
        old=$(sruns)
    done
    sandbox start slurmctld
    await_job
    run cat job.out
    assert_lines 'f1 f1 m1' input 'f1 f1 m1' 'f1 f1 m1'
}
