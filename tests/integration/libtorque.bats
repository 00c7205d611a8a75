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

@test "it has Torque's soname, needs only libc, and exports what its headers declare" {
    local library=$NODESPEC_PREFIX/lib/libtorque.so
    assert_equal "$(objdump -p "$library.2" | awk '/SONAME|NEEDED/ && !/ld-linux/ { print $2 }' | sort | xargs)" \
        'libc.so.6 libtorque.so.2'
    assert_equal "$(nm -D --defined-only "$library" | sed 's/.* //' | sort | xargs)" \
        "$(grep -hE '^[a-z].*(\(|extern [a-z])|^extern [a-z]' "$NODESPEC_PREFIX"/include/*.h |
            grep -oE '\b(pbse?|tm)_[a-z_]+[(;]' | tr -d '(;' | sort | xargs)"
    assert_equal "$(pbs-config --version)" 6.1.3
}

@test "a job is submitted with its attributes, and not with its script's directives" {
    mkdir work; chown --reference . work
    printf '%s\n' '#PBS -l nodes=99' 'echo $PBS_JOBNAME $PBS_NP $PBS_O_WORKDIR "$A" $1; echo errors >&2' > ./-job
    job=$(torque .result submit -job parallel Job_Name=named Resource_List.nodes=m1+c2:ppn=3 \
        Resource_List.walltime=90 "Variable_List=A=x\\,y,PBS_O_WORKDIR=$PWD/work" Join_Path=y \
        "Output_Path=head:$PWD/out" Hold_Types=u Checkpoint=u Keep_Files=n Priority=0 Rerunable=True \
        Shell_Path_List=/bin/sh job_arguments=first Execution_Time=1000000000 umask=18)
    assert_match "$job" '^[0-9]+\.head$'
    assert_equal "$(torque '.result[] | [.job_state, .queue] | join(" ")' stat job "$job")" 'H parallel'
    assert_equal "$(torque .errno release "$job")" 0
    await_job "$job"
    assert_equal "$(xargs < out) $(stat -c %a out)" "named 4 $PWD/work x,y first errors 644"
    assert_equal "$(torque .result purge "$job")" 0
}

@test "a submission that is refused has Torque's number and the cause" {
    echo true > job
    assert_match "$(torque '"\(.result) \(.errno) \(.message)"' submit job nosuch)" '^null 15020 .*nosuch'
    assert_match "$(torque '"\(.errno) \(.message)"' submit job '' Resource_List.nodez=1)" '^15037 .*did you mean nodes'
    assert_match "$(torque '"\(.errno) \(.message)"' submit job '' Colour=red)" '^15002 .*Colour'
    assert_match "$(torque '"\(.errno) \(.message)"' submit nofile '')" '^15044 .*nofile'
}

@test "a job is altered, moved, found and signalled" {
    sleeper -h
    assert_equal "$(torque .result alter "$job" Job_Name=other Resource_List.walltime=600)" 0
    assert_equal "$(torque .result move "$job" parallel)" 0
    assert_equal "$(torque '.result[] | [.Job_Name, ."Resource_List.walltime", .queue] | join(" ")' stat job "$job")" \
        'other 00:10:00 parallel'
    assert_equal "$(torque .result ids Job_Name other) $(torque .result ids Job_Name none)" "[\"$job\"] []"
    assert_equal "$(torque .result locate "$job")" head
    assert_equal "$(torque .result signal "$job" KILL)" 15018
    assert_equal "$(torque .errno release "$job")" 0
    await_letter R
    assert_equal "$(torque .result signal "$job" NOSUCH) $(torque .result signal all KILL)" '15015 15001'
    assert_equal "$(torque .result signal "$job" SIGKILL)" 0
    await_letter C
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
