# PBS Pro's forms of the status commands: those that always work, and its dialect.

load helper
load status

setup_file() { sandbox_up --conf PrivateData=jobs; }

pro() { alice env NODESPEC_DIALECT=pbspro "$@"; }
json() { jq -r "$1" <<< "$output"; } # FILTER

@test "-F json has typed values, keeps users' text, and gives a finished job as F" {
    mkdir 'a"b,PBS_O_HOST=\c'
    cd 'a"b,PBS_O_HOST=\c'
    submit alice qsub -N 007 -o /dev/null -j oe -l nodes=1:master+2:compute:ppn=2,walltime=90 <<< 'exit 3'
    await_letter C
    run -0 alice qstat -Efx -Fjson "$job"
    assert_equal "$(json '.Jobs | keys[]')" "$job"
    assert_equal "$(json '.Jobs[] | [.job_state, .Exit_status, .Job_Name, .Resource_List.ncpus] | tojson')" '["F",3,"007",5]'
    assert_equal "$(json '.Jobs[].Variable_List | .PBS_O_WORKDIR, .PBS_O_HOST')" "$PWD"$'\nhead'
    assert_match "$(json '.Jobs[].exec_host')" '^m1/0\+c./0\*2\+c./0\*2$'
    run -0 alice qstat -f -F json
    assert_equal "$(json '.Jobs | length')" 0
    run -0 alice qstat -f -F json -x
    assert_equal "$(json ".Jobs[\"$job\"].job_state")" F
    run -0 bob qstat -f -F json -x
    assert_equal "$(json '.Jobs | length')" 0
    run -153 --separate-stderr bob qstat -f -F json -x "$job"
    assert_equal "$(json .Jobs)" '{}'
    assert_exits 2 'give json' alice qstat -f -F dsv
}

@test "a deleted job has the status and comment that PSI/J needs" {
    sleeper -h
    alice qdel "$job"
    run -0 alice qstat -f -F json -x "$job"
    assert_equal "$(json '.Jobs[] | "\(.job_state) \(.Exit_status) \(.comment)"')" 'F 265 Job was deleted before it started'
}

@test "-w has PBS Pro's table, and queues come as JSON" {
    sleeper -h
    local held=$job
    submit alice qsub <<< :
    await_letter C
    run -0 alice qstat -Ex -w "$held" "$job"
    assert_match "${lines[0]}" '^Job id  '
    assert_equal "$(awk 'NR > 2 { print $1, $5, $6 }' <<< "$output" | xargs)" "$held H batch $job F batch"
    run -0 alice qstat -Q -f -F json
    assert_match "$(json '.Queue.batch | "\(.enabled) \(.state_count)"')" '^True Transit:0 Queued:0 Held:1 '
}

@test "the dialect leaves finished jobs to -x and -H, and has its own names" {
    sleeper -h
    local held=$job
    submit alice qsub <<< 'exit 3'
    await_letter C
    assert_match "$(alice qstat -x "$job")" '<job_state>C<'
    assert_exits 35 "$job Job has finished" pro qstat -f "$job"
    assert_exits 35 'Job has finished' pro qdel "$job"
    assert_match "$(pro qstat -fx "$job")" 'job_state = F.*stime = .*Exit_status = 3'
    assert_equal "$(pro qstat -x "$job" | awk 'END { print $(NF - 1) }')" F
    assert_equal "$(pro qstat | awk 'NR > 2 { print $1 }')" "$held"
    [[ $(pro qstat -H) == *"$job"* && $(pro qstat -H) != *"$held"* ]]
    assert_equal "$(pro qselect)" "$held"
    assert_equal "$(pro qselect -x -s F | tail -n 1)" "$job"
    assert_exits 2 NODESPEC_DIALECT alice qstat -H
    assert_exits 2 'not a dialect' alice env NODESPEC_DIALECT=lsf qstat
}

@test "the dialect lists arrays, their elements and expected starts" {
    sleeper -a 203501010000
    local later=$job
    sleeper -J 1-2
    await_letter R "${job_number}[2]"
    assert_equal "$(pro qstat -J | awk 'NR > 2 { print $1, $5 }')" "$job B"
    assert_equal "$(pro qstat -t "$job" | awk 'NR > 2 { print $5 }' | xargs)" 'B R R'
    assert_equal "$(pro qselect | xargs)" "$later $job"
    assert_equal "$(pro qselect -T | xargs)" "$later $job ${job/[]/[1]} ${job/[]/[2]}"
    assert_match "$(pro qstat -T "$later")" 'Est.*Start.* W +Jan-01$'
}

@test "pbsnodes -aSj counts what is free" {
    sleeper -l nodes=c2:ppn=4+c3,pmem=1gb
    await_letter R
    assert_equal "$(pro pbsnodes -aSj | grep '^c3' | xargs)" "c3 free 1 1 0 7gb/8gb 3/4 0/0 0/0 $job"
    run -0 pro pbsnodes -aSj -F json
    assert_equal "$(json '.nodes.c2 | [.state, ."ncpus f/t", .jobs[]] | join(" ")')" "job-busy 0/4 $job"
    assert_match "$(pro pbsnodes c3)" 'resources_available.ncpus = 4.*resources_assigned.ncpus = 1'
    run -0 bob pbsnodes -aSj -F json
    assert_equal "$(json '.nodes.c2.jobs')" null
}

@test "the site's setting chooses the dialect and the version, and a user can overrule it" {
    [[ $(alice pbsnodes --version) != *pbs_version* ]]
    write_policy <<< 'server { dialect = "pbspro" }'
    assert_match "$(alice qstat --version)" '^pbs_version = PBSPro_2'
    assert_match "$(alice pbsnodes --version)" '^pbs_version = PBSPro_2'
    assert_match "$(alice qstat -Bf)" 'pbs_version = PBSPro_2'
    assert_match "$(alice env NODESPEC_DIALECT=torque qstat --version)" '^Version: '
    sleeper -h
    assert_match "$(alice qstat -x "$job")" '^Job id  '
    assert_match "$(alice env NODESPEC_DIALECT=torque qstat -x "$job")" '<Job_Id>'
}
