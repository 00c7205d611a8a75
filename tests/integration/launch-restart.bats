# Launchers, and a job that starts, wait for a controller that is away.

load helper
load workers

setup_file() {
    # While the file "hold" exists, a job that the controller has started gets no further.
    export hold=$SANDBOXES/hold
    printf '%s\n' '#!/bin/sh' "while [ -e $hold ]; do touch $hold.met; sleep 0.1; done" 'exec "$@"' |
        install -m 755 /dev/stdin "$hold.sh"
    # srun gives up on the controller after MessageTimeout.
    sandbox_up --conf MessageTimeout=3 --wrap "slurmstepd=$hold.sh" --share "$SANDBOXES"
}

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
    # An srun whose request has timed out, as they do in 26.05, sleeps two minutes before its next.
    PATIENCE=200 await_job
    run cat job.out
    assert_lines 'f1 f1 m1' input 'f1 f1 m1' 'f1 f1 m1'
}

@test "a job whose first task starts while the controller is away waits for it" {
    job_script <<< 'slots; echo "$PBS_QUEUE"'
    submit alice qsub -h -l nodes=1:master job.sh
    alice qmove parallel "$job"
    touch "$hold"
    alice qrls "$job"
    eventually test -e "$hold.met"
    sandbox stop slurmctld
    rm "$hold"
    sleep 5 # past MessageTimeout
    sandbox start slurmctld
    await_job
    assert_equal "$(xargs < job.out)" 'm1:1 parallel'
}

@test "a job whose other node's slurmd restarts as it starts is not given up" {
    job_script <<< 'pbsdsh -o -u hostname | sort'
    touch "$hold"
    rm -f "$hold.met"
    submit alice qsub -r n -l nodes=m1+f1:ppn=2 job.sh
    eventually test -e "$hold.met"
    sandbox stop f1
    rm "$hold"
    # The first step has failed once there is a later one.
    eventually root sh -c 'squeue --steps --noheader --format %i | grep "\.[1-9]$"'
    sandbox start f1
    await_job
    assert_equal "$(xargs < job.out)" 'f1 m1'
}
