# nodespec doctor on a site with slurmdbd. explain.bats has its findings on a bare one.
# shellcheck disable=SC2016,SC2154
load helper
setup_file() { sandbox_up --production; }

# Runs the commands among the fixes in $output.
apply_fixes() {
    sed -nE 's/.* fix: ((sacctmgr -i|scontrol update|qmgr -c .set queue [a-z]* qos).*)/\1/p' <<< "$output" | root sh -e
}

doctor_says() { # REGEX
    root nodespec doctor | grep -E "$1" > /dev/null
}

@test "a running limit with no QOS is an error, and the printed commands put it in force" {
    run change_policy root qmgr -c 'set queue parallel max_user_run = 1'
    assert_match "$output" 'queue parallel: max_user_run = 1 is not in force.*sacctmgr -i add qos queue_parallel'
    run -1 root nodespec doctor
    assert_match "$output" 'error +queue parallel: max_user_run = 1 is not in force'
    apply_fixes
    eventually doctor_says '^ok +queue parallel: max_user_run = 1 is in force'
    assert_equal "$(root qmgr -c 'set queue parallel max_user_run = 1' 2>&1)" ''
    assert_match "$(root qmgr -c 'set queue parallel max_user_run = 3' 2>&1)" 'a QOS allows only 1.*license/job=3'

    submit alice qsub -q parallel -l nodes=1:master+1:compute:ppn=2 <<< 'sleep 300'
    await_state RUNNING
    submit alice qsub -q parallel <<< true
    eventually sh -c "'$checkout/contrib/sandbox' run '$SANDBOX' root squeue -h -o %r -j $job_number | grep -q QOS"
}

@test "so do those for the server, and for a queue that shares its partition" {
    write_policy <<< 'server { max_running = 40 } queue "lab" { max_user_run = 2 }'
    run -1 root nodespec doctor
    assert_match "$output" 'error +queue lab: max_user_run = 2 is not.*error +server: max_running = 40 is not'
    change_policy apply_fixes
    # The server's limit must hold in the queue's new QOS too.
    eventually doctor_says 'fix: sacctmgr -i modify qos queue_lab .*GrpTRES'
    run root nodespec doctor
    apply_fixes
    eventually doctor_says '^ok +server: max_running = 40 is in force'
    eventually doctor_says "^warning +queue lab: max_user_run = 2 holds through the queue's qos"
    eventually root nodespec doctor
    eventually alice qsub -h -q lab <<< true
}

@test "only the partition's QOS backs a maximum" {
    write_policy <<< 'queue "batch" { max = { mem = "1gb", procct = 4 }, qos = "normal" }'
    run root nodespec doctor
    assert_match "$output" 'queue batch: no partition backs its maximum procct, mem, so sbatch'
    apply_fixes
    eventually eval '! doctor_says "queue batch: no partition backs"'
    assert_refused QOSMaxMemoryPerJob alice sbatch -H -p batch --mem=1100M --wrap true
}

@test "a queue's QOS and account must be open to its users" {
    root sacctmgr -iQ add qos shut
    write_policy <<< 'queue "a" { qos = "shut" } queue "b" { account = "nobodys" }'
    eventually doctor_says '^error +queue a: users of account lab may not use its QOS shut'
    run -1 root nodespec doctor
    assert_match "$output" 'error +queue b: no user is in its account nobodys'
    apply_fixes
    eventually eval '! doctor_says "may not use"'
}

@test "it passes routing by size, and names what is listed but not in force" {
    root qmgr -z -c 'set queue batch Priority = 5, route_retry_time = 9, resources_max.walltime = 120'
    root qmgr -z -c 'set server kill_delay = 77, keep_completed = 300'
    echo 'NOSUCHKEY 1' > "$SANDBOX/etc/torque.cfg"
    write_policy <<< 'server { default_queue = "any", defaults = { nodes = "1" } }
        queue "batch" { max = { walltime = 60 } }
        queue "any" { route = { "serial", "wide" } }
        queue "serial" { route_only = true, max = { procct = 1 } }
        queue "wide" { min = { procct = 2 } }'
    run -0 root nodespec doctor
    rm "$SANDBOX/etc/torque.cfg"
    for finding in 'ok +queue wide: routing' 'queue batch: Priority: has no effect' 'needs none for them: route_retry_time' \
        'walltime: has no effect while' 'server: kill_delay: .*KillWait' 'torque.cfg:1: NOSUCHKEY' \
        'warning +queue serial: a job with no walltime' 'ok +usage is measured'; do
        assert_match "$output" "$finding"
    done
    [[ $output != *keep_completed* ]]
    echo 'server { max_array_size = 9000000 }' > draft.lua
    run -1 root nodespec doctor --policy draft.lua
    assert_match "$output" 'error +server: allows arrays.*MaxArraySize=9000001'
}

@test "--nodes runs a job on each node, within the queue's limits, and names those that fail" {
    write_policy <<< 'server { max_user_queuable = 4 }
        on_submit(function(job)
          if job.resources.nodes:find("^f1") then reject("not there") end
        end)'
    echo '[ "$(hostname)" != c2 ] || export TMPDIR=/nowhere' > "$SANDBOX/home/alice/.bash_profile"
    root scontrol update NodeName=c4 State=DRAIN Reason=test
    run -1 alice nodespec doctor --nodes
    root scontrol update NodeName=c4 State=RESUME
    assert_match "$output" 'warning +node c4: is down or offline'
    assert_match "$output" 'warning +node f1: was not tried.*not there'
    assert_match "$output" 'error +node c2: job [0-9]+.head failed: it cannot write its TMPDIR'
    assert_match "$output" 'a job ran on 4 of 7 nodes'
    assert_equal "$(ls)" ''
}

@test "--nodes does not blame a node that Slurm closes to the user" {
    write_policy <<< 'on_submit(function(job)
          if job.resources.nodes:find("^m1") then job.account = "nobodys" end
        end)'
    run bob nodespec doctor --nodes
    assert_match "$output" 'warning +node m1: was not tried, as Slurm does not let you use it'
}
