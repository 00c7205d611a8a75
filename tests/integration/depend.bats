#!/usr/bin/env bats
# The dependencies that Slurm lacks.
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up; }

@test "a job with on waits for all that name it with before" {
    local second
    job_script <<< 'cat "$PBS_O_WORKDIR"/made.*'
    submit alice qsub -W depend=on:2 -l nodes=1:master+1:mem:ppn=2 job.sh
    assert_field job_state H
    assert_field depend on:2
    assert_exits 70 dependency alice qrls "$job"
    assert_exits 159 "another user's" bob qsub -W "depend=beforeok:$job" <<< :
    await_job "$(alice qsub -W "depend=beforeok:$job" <<< "echo one > $PWD/made.1")"
    second=$(alice qsub -h -W "depend=beforenotok:$job" <<< "echo two > $PWD/made.2; exit 3")
    assert_exits 208 'depend=on' alice qsub -W "depend=before:$second" <<< :
    assert_field job_state H
    alice qrls "$second"
    await_job
    assert_equal "$(xargs < job.out)" 'one two'
}

@test "a job whose precursor fails is deleted, and says why" {
    sleeper -W depend=on:1
    alice qsub -W "depend=beforeok:$job" <<< 'exit 1'
    await_letter C
    assert_field exit_status 271
    assert_match "$(field comment)" 'was to come before it'
}

@test "a count of elements releases a job before the array has ended, or deletes it" {
    local array never
    array=$(alice qsub -h -t 1-4 <<< 'case $PBS_ARRAYID in 1) exit 1 ;; 4) sleep 600 ;; esac')
    assert_exits 208 'lower count' alice qsub -W "depend=afterokarray:${array%%.*}[5]" <<< :
    never=$(alice qsub -W "depend=afterokarray:${array%%.*}[4]" <<< :)
    sleeper -W "depend=afterokarray:${array%%.*}[2],afterstartarray:${array%%.*}[4]"
    alice qhold "$job"
    alice qrls "$array"
    await_letter C "$never"
    eventually prints u field Hold_Types
    alice qrls "$job"
    await_letter R
}

@test "qalter gives and takes such a dependency" {
    sleeper -h
    alice qalter -W depend=on:1 "$job"
    alice qrls "$job"
    assert_field job_state H
    alice qalter -W depend= "$job"
    await_letter R
}
