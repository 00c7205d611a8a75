# A job of unlike parts runs again whole, or ends whole, whichever of its nodes fails.
load helper
load busy

setup_file() { sandbox_up; }

teardown() {
    root scontrol update NodeName='m1,c[1-4],f[1-2]' State=RESUME 2> /dev/null || true
    reset_cluster
}

# start_job QSUB-OPTION...: the first run waits; a second one says where it is.
start_job() {
    job_script <<< "[ -e $PWD/began ] || { touch $PWD/began; sleep 600; }; slots"
    submit alice qsub "$@" job.sh
    eventually test -e began
}

# Skips the two minutes for which Slurm pauses a job that it has requeued.
has_run_again() {
    root scontrol update NodeName="$1" State=RESUME 2> /dev/null
    root scontrol update JobId="$job_number" StartTime=now 2> /dev/null
    [[ $(job_state "$job_number") == COMPLETED ]]
}

runs_again_whole() { # NODE
    start_job -l nodes=1:master+c1:ppn=2+2:bigmem:ppn=3
    root scontrol update NodeName="$1" State=DOWN Reason=test
    await_state PENDING
    eventually has_run_again "$1"
    assert_equal "$(cat job.out)" 'm1:1 c1:2 f1:3 f2:3'
}

@test "a job runs again whole after its first node fails" { runs_again_whole m1; }
@test "a job runs again whole after the only node of its second part fails" { runs_again_whole c1; }
@test "a job runs again whole after a node of its last part fails" { runs_again_whole f2; }

@test "a job that is not rerunnable ends whole" {
    start_job -r n -l nodes=1:master+c1:ppn=2+2:bigmem:ppn=3
    root scontrol update NodeName=c1 State=DOWN Reason=test
    await_job
    assert_equal "$(attribute job_state)" C
    assert_equal "$(attribute exit_status)" -4
}
