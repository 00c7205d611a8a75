# A job of unlike parts runs again whole, or ends whole, whichever of its nodes fails.
load helper
load busy

# A short MessageTimeout has Slurm give up soon on a node that is away.
setup_file() { sandbox_up --conf MessageTimeout=2; }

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
    # Nodes refuse a job that starts again in the second that it was stopped.
    sleep 2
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

@test "a node that was away when its job ended tidies up when it is back, and spares other jobs" {
    local other
    files() { root find /run/nodespec /run/slurm -name "$1.*" -printf '%p\n'; }
    write_policy <<< 'server { output = "at_end" }'
    other=$(alice qsub -l nodes=m1+c3 <<< "pbsdsh true; touch $PWD/other; sleep 600")
    submit alice qsub -r n -j oe -o log -l nodes=c1+c2 <<< "echo so far; touch $PWD/began; exec sleep 600"
    eventually test -e began -a -e other
    sandbox crash c1
    sandbox crash c2
    sandbox stop c3
    root scontrol update NodeName=c1,c2 State=DOWN Reason=test
    await_job
    echo later > log
    sleep 5 # Slurm's last order to the two nodes fails
    assert_match "$(files "$job_number")" c2/tmp
    sandbox start c1
    sandbox start c2
    sandbox start c3
    assert_equal "$(files "$job_number")" ''
    assert_equal "$(< log), $(< "$SANDBOX/home/alice/$job.OU")" 'later, so far'
    assert_match "$(files "${other%%.*}")" c3/tmp
}

@test "an interactive job whose node crashes under it does not end with 0" {
    local session
    job_script <<< "touch $PWD/began; sleep 600"
    alice script -qec 'qsub -I -x -l nodes=c4:ppn=3+1:master job.sh' /dev/null < /dev/null > said 3>&- &
    session=$!
    eventually test -e began
    sandbox crash c4
    root scontrol update NodeName=c4 State=DOWN Reason=test
    status=0
    wait "$session" || status=$?
    sandbox start c4
    ((status != 0)) || fail "qsub ended with 0: $(< said)"
}
