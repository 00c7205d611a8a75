# nodespec explain and doctor, and the examples in docs/policy.md.
# shellcheck disable=SC2016,SC2154
load helper
setup_file() { sandbox_up --conf JobAcctGatherType=jobacct_gather/linux; }

# example HEADING: writes the Lua under that heading to draft.lua.
example() {
    sed -n "/^## $1\$/,/^\`\`\`\$/p" "$checkout/docs/policy.md" | sed '1,/^```lua$/d; $d' > draft.lua
    [[ -s draft.lua ]]
}

explain() { alice nodespec explain --policy draft.lua "$@" < /dev/null; }

@test "explain gives each value's origin, and submits nothing" {
    printf '%s\n' 'queue "q" { defaults = { nodes = "1:master:ppn=2+2:compute:ppn=3" } }' \
        'on_submit(function(job) job.resources.pmem = "50mb" end)' > draft.lua
    job_script '#PBS -l walltime=90' <<< true
    run explain -q q job.sh
    assert_match "$output" 'queue +q +option'
    assert_match "$output" 'nodes +1:master.* +queue default, draft.lua line 1'
    assert_match "$output" 'walltime +00:01:30 +directive, job.sh line 2'
    assert_match "$output" 'pmem +50mb +hook, draft.lua line 2'
    assert_match "$output" '\[##\].*\[###\] \[###\]'
    assert_equal "$(explain --json -q q job.sh | jq -c '[.values.pmem.origin, .components[].slots]')" \
        '["hook",2,6]'
    assert_match "$(alice nodespec explain < job.sh)" 'directive, STDIN line 2'
    assert_equal "$(all_job_ids)" ''
    assert_refused 'did you mean compute' explain -l nodes=1:compote
}

@test "the sbatch command that explain prints gets the same allocation" {
    job_script <<< 'echo $SLURM_JOB_NODELIST_HET_GROUP_1 $SLURM_NTASKS_HET_GROUP_0'
    command=$(alice nodespec explain --json -N "it's" -l nodes=2:ppn=2+1:master job.sh | jq -r .sbatch)
    run_job alice sh -c "$command"
    assert_equal "$output" 'm1 4'
}

@test "example: defaults and limits" {
    example 'Defaults and limits'
    assert_match "$(explain)" 'time=720 .*=master : .*--nodes=4 .*=compute'
    assert_match "$(explain -q fat -l nodes=2)" 'time=60 --nodes=2 .*=bigmem'
    assert_refused nodect explain -l nodes=6
}

@test "example: routing and access" {
    example 'Routing and access'
    assert_match "$(explain -q any)" 'queue +short +route'
    assert_match "$(explain -q any -l walltime=2:00:00)" 'queue +long +route'
    assert_refused 'no destination.*admit bob' explain --user bob -q any -l walltime=2:00:00
}

@test "example: allocation rules" {
    example 'Allocation rules'
    assert_match "$(explain -q packed -l nodes=9:ppn=2)" '9 x 2 slots, on any nodes'
    assert_match "$(explain -q pairs -l procs=6)" '--nodes=3 --ntasks=6 --ntasks-per-node=2'
    assert_match "$(explain -q whole -l procs=6)" '--exclusive'
    echo 'queue "single" { layout = "single" }' > draft.lua
    assert_match "$(explain -q single -l nodes=1:master+2:compute)" 'plain job.*master\*1'
}

@test "example: hooks" {
    example Hooks
    assert_refused 'give the job a name' explain -N test
    assert_match "$(explain -N matlab1)" 'pmem +1gb.*workers +matlab.*PREFDIR=/scratch/alice'
    assert_match "$(explain -l procs=9,walltime=3:00:00)" 'queue +big +hook.*large jobs'
}

@test "example: Windows paths" {
    example 'Windows paths'
    write_policy < draft.lua
    job_script <<< 'echo $MDCE_STORAGE_LOCATION'
    run_job alice env 'MDCE_STORAGE_LOCATION=\\files\projects\x' qsub -v MDCE_STORAGE_LOCATION job.sh
    assert_equal "$output" /projects/x
}

@test "the doctor finds nothing on a sound site" {
    change_policy root qmgr -c 'set server resources_default.walltime = 1:00:00'
    run -0 alice nodespec doctor
    assert_equal "${lines[-1]}" 'Errors: 0. Warnings: 0.'
    change_policy rm -f "$SANDBOX"/etc/nodespec{.lua,-queues.json}
    run -0 alice nodespec doctor
    assert_match "$output" '/etc/slurm has no policy file'
}

@test "the doctor finds the faults of a policy" {
    cat > draft.lua <<'LUA'
server { default_queue = "bacth" }
queue "huge" { defaults = { nodes = "1:master+128:compute" } }
queue "lost" { partition = "none" }
queue "router" { route = { "none" } }
queue "loose" { max = { walltime = 60, mem = "1gb" }, users = { "alice" } }
LUA
    run -1 root nodespec doctor --policy draft.lua
    for finding in 'error +a bare qsub is refused.*did you mean batch' \
        'error +queue huge: its defaults can never run' 'error +queue lost: Slurm has no partition' \
        'error +queue router: routes to' 'fix: set MaxTime=1 ' 'backs its maximum mem' AllowGroups; do
        assert_match "$output" "$finding"
    done
    echo 'queue "a" {' > draft.lua
    run -1 root nodespec doctor --policy draft.lua
    assert_match "$output" 'does not load: draft.lua:2'
}

@test "the doctor finds the faults of slurm.conf" {
    sed -i 's/^JobSubmitPlugins=.*/&,all_partitions/; s/bf_interval=1/bf_max_job_user=2/; /^DefMemPerCPU/d; /^JobAcctGatherType/d' \
        "$SANDBOX/etc/slurm.conf"
    : > "$SANDBOX/etc/plugstack.conf"
    sandbox stop slurmctld
    sandbox start slurmctld
    run -1 root nodespec doctor
    for finding in 'JobSubmitPlugins=all_partitions,nodespec' 'does not load spank_nodespec.so' \
        'bf_interval is 30 s' 'bf_max_job_user=2 counts components' 'set DefMemPerCPU on partition batch' \
        'does not measure usage' 'queue batch: a job with no walltime has no limit'; do
        assert_match "$output" "$finding"
    done
}
