#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { # only backfill starts jobs
    sandbox_up --threads 2 --conf PrivateData=jobs --conf SchedulerParameters=sched_interval=-1,bf_interval=1
}

@test "a job has a year's walltime only if it asked for one" {
    job_script <<< 'echo "[$PBS_WALLTIME]"'
    run_job alice qsub job.sh
    assert_equal "$output" '[]'
    assert_field Resource_List.walltime ''
    run_job alice qsub -l walltime=8760:00:00 job.sh
    assert_equal "$output" '[31536000]'
    assert_field Resource_List.walltime 8760:00:00
}

@test "exec_host counts slots, where Slurm hands out whole cores" {
    sleeper -l nodes=c2:ppn=3+f1
    await_letter R
    assert_match "$(field exec_host)" '^c2/0-2\+f1/[0-9]$'
    sleeper -l procs=5,feature=bigmem
    await_letter R
    assert_equal "$(slot_count)" 5
}

@test "PrivateData hides other users' jobs" {
    sleeper -h
    assert_equal "$(bob qstat)" ''
    assert_exits 153 'Unknown Job Id' bob qstat "$job"
}

@test "PrivateData holds for Maui's commands and the lists of nodes" {
    local command
    sleeper -N secret -l nodes=c1
    await_letter R
    assert_match "$(alice showq) $(alice pbsnodes c1)" "$job_number +alice.*jobs = 0[-0-9]*/$job"
    for command in showq 'showq -r' 'showq -i' 'showq -b' 'showq -u alice' 'pbsnodes c1' 'pbsnodes -x'; do
        # shellcheck disable=SC2086 # a command with its options
        run -0 bob $command
        [[ $output != *@(alice|secret|"$job")* ]] || fail "$command shows: $output"
    done
    run -0 bob qmgr -c 'list node c1'
    [[ $output != *"$job"* ]] || fail "qmgr shows: $output"
    for command in checkjob showstart tracejob; do
        run ! bob "$command" "$job"
        [[ $output != *@(alice|secret)* ]] || fail "$command shows: $output"
    done
}
