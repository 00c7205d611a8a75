# A launcher of ours on the TM calls, built against the installed headers as a site would build one.

load helper
load workers

setup_file() {
    sandbox_up
    # shellcheck disable=SC2046
    gcc -D_GNU_SOURCE "$checkout/tests/clients/tm_launch.c" -o "$SANDBOX/home/alice/tm_launch" $(pbs-config --cflags --libs)
}

spec=nodes=m1+f1:ppn=2

@test "a task runs in each slot, with its status, its own node's variables and the caller's" {
    worker_script <<'END'
export MINE=passed
~/tm_launch sh -c 'echo $(hostname):$PBS_NODENUM:$PBS_VNODENUM:$PBS_TASKNUM:$OMP_NUM_THREADS:$MINE; exit $PBS_VNODENUM' | xargs
~/tm_launch nosuch | xargs
END
    run_job alice qsub -o out -e err -l $spec job.sh
    assert_lines '0@m1=0 1@f1=1 2@f1=2' '0@m1=254 1@f1=254 2@f1=254'
    assert_equal "$(sort out | xargs)" 'f1:1:1:3:1:passed f1:1:2:4:1:passed m1:0:0:2:1:passed'
    assert_equal "$(sort -u err)" 'PBS: nosuch: No such file or directory'
}

@test "a signal reaches a task and its children" {
    worker_script <<END
cd $PWD
until [ -e up.0 -a -e up.1 -a -e up.2 ]; do sleep 0.1; done |
    ~/tm_launch -k 15 sh -c "sleep 984 & touch $PWD/up.\\\$PBS_VNODENUM; wait" | xargs
while pgrep -f '^sleep 984' > /dev/null; do sleep 0.1; done
END
    run_job alice qsub -l $spec job.sh
    assert_lines '0@m1=271 1@f1=271 2@f1=271'
}

@test "tasks outlive their launcher, and end with the job" {
    worker_script <<END
~/tm_launch -d sh -c 'until [ -e $PWD/left ]; do sleep 0.1; done; touch $PWD/\$(hostname); exec sleep 983' | cat
touch $PWD/left; sleep 600
END
    submit alice qsub -l $spec job.sh
    eventually test -e f1 -a -e m1
    alice qdel "$job"
    await_job
    eventually prints 0 root sh -c 'pgrep -cf "^sleep 983|task-serve[r]" || true'
}

@test "outside a job, tm_init says so" {
    run alice "$SANDBOX/home/alice/tm_launch" true
    assert_equal "$output" 'tm_init: 17005'
}
