#!/usr/bin/env bats
# shellcheck disable=SC2154
load helper
load status

setup_file() { sandbox_up --threads 2 --conf PrivateData=jobs; }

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
