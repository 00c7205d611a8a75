# nodespec replay, on a cluster with accounts. tests/unit/test_replay.c has the forms of a log.
# shellcheck disable=SC2016,SC2154
load helper
setup_file() { sandbox_up --production; }

ended() { # ID USER FIELDS
    echo "12/01/2026 10:00:00;E;$1.old;user=$2 group=$2 jobname=sim ctime=1 $3 end=9 Exit_status=0"
}

write_logs() {
    mkdir logs
    {
        ended 1 alice 'queue=batch Resource_List.nodes=1:master+2:compute:ppn=2'
        ended 2 alice 'queue=batch Resource_List.nodes=1:retired'
        echo '12/01/2026 10:00:00;E;3.old;user=alice group=al'
    } > logs/20261201
    {
        ended 4 bob 'queue=batch Resource_List.nodes=4:retired:ppn=2'
        ended 5 bob 'queue=parallel account=lab Resource_List.walltime=02:00:00'
    } > logs/20261202
}

@test "it counts the jobs, groups the refusals, and submits nothing" {
    write_logs
    run --separate-stderr alice nodespec replay logs
    assert_equal "$status $stderr" '0 '
    assert_equal "${lines[0]}" '2 of 4 jobs would be accepted (50.0%).'
    assert_match "${lines[1]}" '1 damaged line.*logs/20261201:3'
    assert_match "$output" '2 jobs: [^|]*retired.*users: +alice, bob.*2.old of alice, -q batch -l nodes=1:retired.*fix: '
    assert_equal "$(alice nodespec replay --json logs | jq -c '[.jobs, .accepted, .damaged, .causes[].jobs]')" '[4,2,1,2]'
    assert_equal "$(all_job_ids)" ''
}

@test "a draft is tried as each job's owner, and Slurm's accounts count" {
    write_logs
    echo 'queue "parallel" { groups = { "alice" } }' > draft.lua
    assert_match "$(alice nodespec replay --policy draft.lua - < logs/20261202)" '^0 of 2 .*do not admit bob'
    run root nodespec replay - < <(ended 1 carol queue=batch && ended 2 bob 'queue=batch account=other')
    assert_match "$output" '^0 of 2 .*sacctmgr add user carol'
    assert_match "$output" 'sacctmgr add user bob Account=other'
}

@test "a file that cannot be read fails it, and progress shows only on a terminal" {
    write_logs
    gzip logs/20261202
    run --separate-stderr alice nodespec replay --json logs missing
    assert_equal "$status $(jq -c '[.jobs, .unreadable]' <<< "$output")" '1 [2,2]'
    assert_match "$stderr" '20261202.gz: is compressed.*missing: No such file'
    assert_match "$(alice script -qec 'nodespec replay logs/20261201' /dev/null < /dev/null)" '0 refused; in 20261201'
}
