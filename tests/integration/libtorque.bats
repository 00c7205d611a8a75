#!/usr/bin/env bats
# shellcheck disable=SC2154
load helper
load status

setup_file() { sandbox_up; }

# torque JQ-FILTER CALL [ARGUMENT...]. Anything that the library prints breaks the JSON.
torque() {
    alice env ${conf:+"SLURM_CONF=$conf"} python3 - "$NODESPEC_PREFIX/lib/libtorque.so" "${@:2}" \
        < "$BATS_TEST_DIRNAME/libtorque.py" 2>&1 | jq -cr "$1"
}

@test "it exports what Open OnDemand binds, and nothing else" {
    assert_equal "$(nm -D --defined-only "$NODESPEC_PREFIX/lib/libtorque.so" | sed 's/.* pbs_//' | sort | xargs)" \
        'connect default deljob disconnect errno holdjob rlsjob selstat server statfree statjob statnode statque statserver strerror submit'
}

@test "a job is held, released, watched and deleted" {
    sleeper -h -l nodes=m1+c2:ppn=3,walltime=90
    assert_equal "$(torque .errno hold "$job")" 0
    assert_equal "$(torque .result stat job "$job" job_state)" "{\"$job\":{\"job_state\":\"H\"}}"
    assert_equal "$(torque .errno release "$job")" 0
    await_letter R
    assert_match "$(torque '.result[] | [.Job_Owner, .exec_host, ."Resource_List.walltime", .start_time] | join(" ")' stat job "$job")" \
        '^alice@head m1/0\+c2/0-2 00:01:30 [0-9]{10}$'
    assert_equal "$(torque .errno delete "$job")" 0
    assert_equal "$(torque '[.result, .errno]' delete "$job")" '[15018,15018]'
    assert_equal "$(torque '[.result, .errno]' stat job 999999)" '[{},15001]'
}

@test "lists hold an array's elements, and can be chosen by owner" {
    local others
    others=$(bob qsub -h -j oe -o /tmp <<< :)
    sleeper -h -t 1-2
    assert_equal "$(torque '.result | keys' stat job "$job")" "[\"${job_number}[1].head\",\"${job_number}[2].head\"]"
    assert_equal "$(torque '.result | keys[]' select User_List nobody,bob)" "$others"
    assert_equal "$(torque '[.result[] | select(.job_state == "H")] | length' stat job)" 3
    assert_equal "$(torque .errno delete all)" 15012
}

@test "nodes, queues and the server" {
    assert_equal "$(torque .result.f1.np stat node)" 8
    assert_equal "$(torque .errno stat node nosuch)" 15064
    assert_equal "$(torque '.result | keys' stat que)" '["batch","parallel"]'
    assert_equal "$(torque .result.head.default_queue server)" batch
}

@test "a bad slurm.conf is an error with its cause, and the host lives on in silence" {
    echo 'NoSuchSetting=1' > bad.conf
    assert_match "$(conf=$PWD/bad.conf torque '"\(.errno) \(.error)"' stat job 1)" '^15012 .*NoSuchSetting'
}

@test "calls keep no memory and no descriptor" {
    sleeper -h
    assert_equal "$(torque .result growth "$job")" '[0,0]'
}
