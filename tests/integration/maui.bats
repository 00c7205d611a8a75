#!/usr/bin/env bats
# Maui's commands, and the operators' qrun, qstop and kin.
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up; }

# The id, user, state, processors and time of each job in one of showq's sections.
section() { sed -n "/^$1 JOBS/,/Job/p" <<< "$output" | awk 'NF == 9 && /^[0-9]/ { print $1, $2, $3, $4 }' | xargs; }

@test "showq, checkjob and showstart explain a waiting job of unlike parts" {
    local running held
    sleeper -l nodes=f1:ppn=7,walltime=10:00:00
    running=$job_number
    await_letter R
    sleeper -h -t 4-5
    held=$job_number
    root pbsnodes -o c1
    sleeper -l nodes=1:compute+2:bigmem:ppn=2,walltime=10:00
    eventually alice showstart "$job" &> /dev/null
    run alice checkjob "$job"
    root pbsnodes -c c1
    assert_match "$output" $'\\[compute\\]\n  Matching nodes: 4 \\(3 free, 0 busy, 1 down, 0 reserved\\)\n'
    assert_match "$output" $'\\[bigmem\\]\n  Matching nodes: 2 \\(1 free, 1 busy, 0 down, 0 reserved\\); needs 1 more'
    assert_match "$output" 'Expected start: in (9:5|10:0)'
    assert_match "$(alice checkjob "$running")" 'State: Running.*\[f1:7\]'
    assert_match "$(alice showstart "$job")" "job $job_number requires 5 procs for 00:10:00.*start in +(9:5|10:0)"
    await_nodes
    run alice showq
    assert_equal "$(section ACTIVE)" "$running alice Running 7"
    assert_equal "$(section IDLE)" "$job_number alice Idle 5"
    assert_equal "$(section BLOCKED)" "${held}[4] alice UserHold 1 ${held}[5] alice UserHold 1"
    assert_match "$output" ' 7 of +34 Processors Active.*Total Jobs: 4 '
    assert_match "$(alice showq -r)" " $running +R .* f1 +7 +(9:5|10:0)"
    assert_match "$(alice showq -i)" " $job_number .* 5 +00:10:00 +batch .*Backlog:  0.83 ProcHours"
    assert_match "$(alice showq -b)" 'alice +Not Running: Job is held'
    assert_match "$(alice showq -u bob)" 'Total Jobs: 0 '
    assert_exits 1 'cannot locate' alice checkjob 99999
}

@test "checkjob and a job's reason count only the nodes of a choice of features" {
    local reason='Nodes that it needs are offline or down: f[1-2]'
    sleeper -h -l 'nodes=2,feature=bigmem|master'
    root pbsnodes -o c1 f1 f2
    alice qrls "$job"
    run alice checkjob "$job"
    root pbsnodes -c c1 f1 f2
    assert_match "$output" $'\\[bigmem\\|master\\]\n  Matching nodes: 3 \\(1 free, 0 busy, 2 down, '
    assert_equal "$(sed -n 's/^Reason: Not Running: //p' <<< "$output")" "$reason"
    await_nodes
}

@test "checkjob counts the nodes outside a reservation only if its jobs may use them" {
    local terms=(Users=alice StartTime=now Duration=600) strict flexible
    root scontrol create reservation ReservationName=strict Nodes=c1 "${terms[@]}"
    root scontrol create reservation ReservationName=flexible Nodes=c2 "${terms[@]}" Flags=FLEX
    eventually alice qsub -h -l nodes=1:compute,advres=strict -- true > strict
    eventually alice qsub -h -l nodes=1:compute,advres=flexible -- true > flexible
    # Slurm marks the nodes of a new reservation within seconds.
    eventually prints 'c[1-2]' root sinfo --noheader --states resv --format %N
    strict=$(alice checkjob "$(< strict)") flexible=$(alice checkjob "$(< flexible)")
    eventually cancel_jobs
    root scontrol delete ReservationName=strict
    root scontrol delete ReservationName=flexible
    assert_match "$strict" 'Matching nodes: 1 \(1 free, 0 busy, 0 down, 0 reserved\)'
    assert_match "$flexible" 'Matching nodes: 4 \(3 free, 0 busy, 0 down, 1 reserved\)'
}

@test "msub reads both kinds of directive, and canceljob deletes" {
    job_script '#MSUB -l nodes=2' '#PBS -N both' <<< :
    submit alice msub -h job.sh
    assert_field Resource_List.nodes 2
    assert_field Job_Name both
    assert_exits 1 Unauthorized bob canceljob "$job"
    assert_equal "$(alice canceljob "$job")" "job '$job' cancelled"
    await_letter C
}

@test "an operator stops a queue, runs one job by hand, and starts it" {
    local other
    assert_refused . alice qstop batch
    assert_exits 172 nosuch root qstop batch nosuch
    change_policy root qstop batch
    other=$(alice qsub <<< :)
    job_script <<< 'slots'
    submit alice qsub -h -l nodes=1:master+1:compute:ppn=2 job.sh
    assert_exits 159 operator alice qrun -H m1+c3:ppn=2 "$job"
    root qrun -H m1+c3:ppn=2 "$job"
    await_job
    assert_equal "$(< job.out)" 'm1:1 c3:2'
    assert_exits 170 ended root qrun "$job"
    assert_field job_state Q "$other"
    change_policy root qstart batch@head
    await_state COMPLETED "$other"
    change_policy root qdisable @head
    assert_exits 175 'not enabled' alice qsub -q parallel <<< :
    change_policy root qenable parallel
    sleeper -q parallel
}
