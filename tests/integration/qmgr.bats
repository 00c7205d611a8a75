# qmgr and nodespec import, on a real controller.
# shellcheck disable=SC2016,SC2154
load helper
setup_file() { sandbox_up; }

dump() {
    cat <<'DUMP'
#
# Create queues and set their attributes.
#
#
# Create and define queue wide
#
create queue wide
set queue wide queue_type = Execution
set queue wide Priority = 10
set queue wide resources_max.walltime = 02:00:00
set queue wide resources_default.neednodes = 1:master:ppn=2+4:compute:ppn=2
set queue wide resources_default.nodect = 5
set queue wide resources_default.nodes = 1:master:ppn=2+4:compute:ppn=2
set queue wide enabled = True
set queue wide started = True
#
# Create and define queue fat
#
create queue fat
set queue fat queue_type = Execution
set queue fat Priority = 20
set queue fat resources_default.neednodes = bigmem
set queue fat acl_group_enable = True
set queue fat acl_groups = alice
set queue fat acl_groups += root
set queue fat enabled = True
set queue fat started = True
#
# Set server attributes.
#
set server default_queue = wide
set server comment = "the old one; it's gone"
DUMP
}

@test "after a dump is piped in, a bare qsub runs the default nodespec" {
    dump | change_policy root qmgr 2> notices
    assert_equal "$(grep -c 'Priority: has no effect here; in Slurm, use' notices)" 1
    assert_equal "$(alice qmgr -c 'p s')" "$(dump)"
    job_script <<< 'echo $PBS_QUEUE $(slots)'
    run_job alice qsub job.sh
    assert_equal "$output" 'wide m1:2 c1:2 c2:2 c3:2 c4:2'
    assert_refused 'do not admit bob' bob qsub -k oe -q fat <<< true
}

@test "a partition's queue takes a property and a walltime as defaults" {
    root qmgr -c 'set queue parallel resources_default.neednodes = bigmem'
    change_policy root qmgr -c 'set queue parallel resources_default.walltime = 00:30:00'
    job_script <<< 'hostname; squeue -h -j $SLURM_JOB_ID -o %l'
    run_job alice qsub -q parallel job.sh
    assert_match "${lines[*]}" '^f[12] 30:00$'
}

@test "a faulty dump changes nothing, and names its line" {
    assert_refused 'line 33: queue fat: resources_max: walltime.*nothing was changed' \
        root qmgr < <(dump && echo 'set queue fat resources_max.walltime = soon')
    assert_refused 'cycle' root qmgr -c 'c q a queue_type = route, route_destinations = a'
    assert_refused 'this server is head' root qmgr -c 'create queue a' elsewhere
    root qmgr -n -c 'create queue a'
    [[ ! -e $SANDBOX/etc/nodespec-queues.json ]]
}

@test "users can read, and only administrators write" {
    assert_refused 'Unauthorized Request' alice qmgr -c 'create queue mine'
    (umask 077 && root qmgr -c 'create queue a qos = high')
    assert_refused 'Unauthorized Request' alice qmgr -c 'delete queue a'
    assert_equal "$(alice qmgr -c 'list queue a')" $'Queue a\n\tqos = high'
}

@test "writers at the same time lose nothing" {
    root sh -c 'for i in $(seq 20); do qmgr -c "create queue q$i" & done; wait'
    assert_equal "$(root qmgr -c 'print server' | grep -c '^create')" 20
}

@test "list shows what Lua overrides, and set says so" {
    write_policy <<< 'queue "a" { max = { walltime = 60 } }'
    run root qmgr -c 'set queue a resources_max.walltime = 120'
    assert_match "$output" 'no effect while nodespec.lua overrides it'
    assert_match "$(root qmgr -c 'l q a resources_max')" 'resources_max.walltime = 00:01:00$'
}

@test "jobs of a stopped queue wait until it is started, and held ones longer" {
    change_policy root qmgr -c 'set queue batch started = False'
    job_script <<< 'hostname'
    submit alice qsub -h job.sh
    held=$job_number
    submit alice qsub job.sh
    held_later=$job_number
    root scontrol hold "$job_number"
    submit alice qsub -t 1-2 job.sh
    array=$job_number
    submit alice qsub -l nodes=1:master+1:mem job.sh
    assert_equal "$(root squeue -h -o %Q | sort -u)" 0
    change_policy root qmgr -c 'set queue batch started = True'
    await_state COMPLETED
    await_state COMPLETED "$array"
    assert_equal "$(root squeue -h -S i -o '%i %r' | xargs)" "$held JobHeldUser $held_later JobHeldAdmin"
}

@test "import gives a policy that decides as the dump does, and the lines for slurm.conf" {
    printf '%s\n' 'm1 np=2 master' c{1..4}' np=4 compute' 'f1:ts np=8 gpus=2' 'f1 bigmem' > nodes
    dump | nodespec import - nodes > draft.lua
    assert_equal "$(dump | nodespec import --slurm-conf - nodes 2> /dev/null | grep -v '^#')" \
        "NodeName=m1 CPUs=2 Features=master
NodeName=c[1-4] CPUs=4 Features=compute
NodeName=f1 CPUs=8 Gres=gpu:2 Features=bigmem
GresTypes=gpu
PartitionName=wide Nodes=ALL Default=YES MaxTime=2:00:00
PartitionName=fat Nodes=f1 AllowGroups=alice,root"
    decisions() { for q in wide fat; do alice nodespec explain "$@" -q $q < /dev/null | tail -n 1; done; }
    imported=$(decisions --policy draft.lua)
    assert_match "$imported" 'time=120.*master.*compute.*bigmem'
    assert_refused 'do not admit bob' alice nodespec explain --policy draft.lua --user bob -q fat <<< true
    dump | root qmgr -z
    assert_equal "$(decisions)" "$imported"
}

@test "qstat shows every setting that qmgr lists" {
    root qmgr -z -c 'set queue batch max_array_size = 50, resources_min.mem = 1gb, max_running = 7'
    root qmgr -z -c 'set queue batch acl_logic_or = True, resources_min.walltime = 60'
    root qmgr -z -c 'set server max_user_queuable = 9, mail_from = adm, total_jobs = 99'
    write_policy <<< 'queue "batch" { layout = "single" } server { users = { "alice", "bob" } }'
    unshown() { grep ' = ' | tr -d '\t' | grep -vxFf <(alice qstat "$@" | cut -c 5-); }
    assert_equal "$(alice qmgr -c 'list queue batch' | unshown -Qf batch)" ''
    assert_equal "$(alice qmgr -c 'list server' | unshown -Bf)" 'total_jobs = 99'
    assert_match "$(alice qstat -Qf batch)" 'max_array_size = 50.*layout = single'
    assert_match "$(alice qstat -Qx batch)" '<resources_min><mem>1gb</mem><walltime>'
    assert_match "$(alice qstat -Q batch)" $'\nbatch +7 '
}

@test "anyone can list the nodes, with their jobs" {
    submit alice qsub -l nodes=c1:ppn=2 <<< 'sleep 60'
    await_state RUNNING
    assert_equal "$(bob qmgr -c 'l n @head' head | sed -n 's/^Node //p' | sort | xargs)" 'c1 c2 c3 c4 f1 f2 m1'
    assert_match "$(bob qmgr -c 'list node c1')" $'^Node c1\n\tstate = free\n.*\tnp = 4\n.*\tjobs = 0.*/'"$job"
    assert_equal "$(bob qmgr -c 'list node :master np')" $'Node m1\n\tnp = 2'
    assert_match "$(bob qmgr -c 'print node m1')" $'create node m1\nset node m1 np = 2\n'
    assert_refused "Unknown node 'c9'" bob qmgr -c 'list node c9'
}
