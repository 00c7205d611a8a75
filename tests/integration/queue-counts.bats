#!/usr/bin/env bats
# Queues that are full or stopped, with no slurmdbd.
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up; }

waiting() { alice qselect -s QHW | wc -l; }

@test "a job counts once whatever its parts, and an array once for each element" {
    local first
    write_policy <<< 'queue "batch" { max_user_queuable = 3, max_queuable = 4 }'
    first=$(alice qsub -h -l nodes=1:master+1:mem:ppn=2+1:compute:ppn=3 <<< :)
    assert_exits 228 max_user_queuable alice qsub -h -t 1-3 <<< :
    sleeper -h -t 1-2
    assert_exits 228 max_user_queuable alice qsub -h <<< :
    bob qsub -h -j oe -o /tmp <<< :
    assert_exits 200 max_queuable bob qsub -h -j oe -o /tmp <<< :
    sleeper -h -q parallel
    assert_exits 228 max_user_queuable alice qmove batch "$job"
    alice qdel "$first"
    alice qmove batch "$job"
}

@test "a burst does not overshoot, and a job that Slurm refuses takes no place" {
    write_policy <<< 'server { max_user_queuable = 7 }'
    assert_refused . alice qsub -l software=nosuch <<< :
    alice bash -c 'for i in {1..20}; do qsub -h <<< : & done; wait' &> said
    assert_equal "$(waiting)" 7
    assert_equal "$(grep -c max_user_queuable said)" 13
}

@test "a routing queue keeps the overflow, and passes it on in order" {
    local first second
    write_policy <<'LUA'
queue "any" { route = { "one" } }
queue "one" { max_queuable = 1, defaults = { nodes = "1:compute:ppn=3", walltime = "5:00" } }
LUA
    sleeper -h -q any
    first=$job
    job_script <<< 'echo $PBS_QUEUE $PBS_O_QUEUE $PBS_NP $PBS_WALLTIME'
    second=$(alice qsub -q any job.sh)
    sleeper -q any
    assert_equal "$(field queue "$second") $(field job_state "$second")" 'any Q'
    alice qdel "$first"
    await_job "$second"
    assert_equal "$(< job.out)" 'one any 3 300'
    await_letter R
}

@test "a stopped routing queue takes jobs, and routes them by the policy of the day" {
    write_policy <<< 'queue "any" { route = { "batch" }, started = false }'
    job_script <<< 'echo $PBS_QUEUE $PBS_NP'
    submit alice qsub -q any job.sh
    assert_field queue any
    assert_field job_state Q
    write_policy <<< 'queue "any" { route = { "parallel" } } queue "parallel" { defaults = { procs = 5 } }'
    await_job
    assert_equal "$(< job.out)" 'parallel 5'
}

@test "scheduling = False keeps waiting jobs from starting, and holds outlast it" {
    local running early held released
    running=$(alice qsub -l nodes=1:master:ppn=2 <<< 'sleep 600')
    await_letter R "$running"
    early=$(alice qsub -l nodes=1:master:ppn=2+1:mem <<< :)
    released=$(alice qsub -h <<< :)
    change_policy root qmgr -c 'set server scheduling = False'
    eventually prints 'Not Running: Queue not started' field comment "$early"
    alice qdel "$running"
    held=$(alice qsub <<< :)
    alice qhold "$held"
    alice scontrol update "job=${held%%.*}" comment=mine
    alice qrls "$released"
    assert_equal "$(alice qselect -s Q | xargs)" "$early $released"
    change_policy root qmgr -c 'set server scheduling = True'
    await_state COMPLETED "$early"
    await_state COMPLETED "$released"
    assert_field Hold_Types u "$held"
    alice qrls "$held"
    await_state COMPLETED "$held"
}
