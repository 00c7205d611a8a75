# What jobs used, and jobs that the controller has forgotten, on a site with slurmdbd.

load helper
load status

setup_file() {
    sandbox_up --production --conf MinJobAge=10 --conf MailProg=/etc/slurm/mail \
        --conf PrivateData=jobs 2> "$BATS_FILE_TMPDIR/said" || {
        grep 'allowed number of columns (=0)' "$BATS_FILE_TMPDIR/said" || fail "$(< "$BATS_FILE_TMPDIR/said")"
        unset SANDBOX
        return
    }
    printf '%s\n' '#!/bin/sh' "NODESPEC_MAILER=/etc/slurm/mailer exec $NODESPEC_PREFIX/bin/nodespec-mail \"\$@\"" > "$SANDBOX/etc/mail"
    printf '%s\n' '#!/bin/sh' '{ echo "$2"; cat; } > /tmp/new.$$; mv /tmp/new.$$ "/tmp/mail-$3"' > "$SANDBOX/etc/mailer"
    chmod 755 "$SANDBOX"/etc/mail{,er}
    # These are forgotten while the first tests run.
    cd "$SANDBOX/home/alice" || return
    good=$(alice qsub -N 'a<b' -l nodes=1:master+1:mem:ppn=2,walltime=90 <<< :)
    bad=$(alice qsub -l nodes=1:master+1:mem:ppn=2 <<< 'exit 200')
    array=$(alice qsub -t 1-2 <<< 'exit $((PBS_ARRAYID - 1))')
    deleted=$(alice qsub -h -t 1-9 <<< :)
    alice qdel "$deleted"
    cut_short=$(alice qsub <<< "trap '' TERM; touch began; until [ -e end ]; do sleep 0.1; done")
    eventually test -e began
    root qrerun "$cut_short"
    root qdel "$cut_short"
    touch end
    export good bad array deleted cut_short
}

setup() {
    [[ ${SANDBOX:-} ]] || skip 'slurmdbd cannot start with this libmariadb, which allows a result no columns'
    enter_test_folder
}

is_unknown() { [[ $(alice qstat "$1" 2>&1) == *'Unknown Job Id'* ]]; }

# The controller looks for old jobs once a minute.
await_forgetting() {
    local id
    for id in "$good" "$bad" "$array" "$deleted" "$cut_short"; do PATIENCE=150 eventually is_unknown "$id"; done
}

used_at_least() { # CPU-SECONDS KILOBYTES
    local cput mem
    cput=$(field resources_used.cput) mem=$(field resources_used.mem)
    [[ $cput == 00:00:* && $mem == *kb ]] && ((10#${cput##*:} >= $1 && ${mem%kb} >= $2))
}

signal_database() { root sh -c "kill -$1 \$(cat /run/mariadb/slurmdbd.pid)"; }

@test "usage is summed over parts and steps, while a job runs and after it" {
    echo 'my $x = "x" x 30e6; 1 while (times)[0] < 1; sleep 1 until -e $ARGV[0]' > work.pl
    submit alice qsub -l nodes=1:master+1:mem,pmem=500mb <<< "pbsdsh -u perl $PWD/work.pl $PWD/next
        touch $PWD/second; until [ -e $PWD/end ]; do sleep 1; done"
    eventually used_at_least 1 100000
    touch next
    eventually test -e second
    eventually used_at_least 2 100000
    [[ $(alice qstat -f) != *resources_used.cput* ]]
    assert_match "$(alice qstat -x "$job" | xml_value //resources_used/vmem)" '^[1-9][0-9]*kb$'
    touch end
    await_letter C
    eventually used_at_least 2 100000
}

@test "a database that does not answer costs only the usage" {
    submit alice qsub <<< :
    await_letter C
    signal_database STOP
    run --separate-stderr alice qstat -f "$job"
    signal_database CONT
    assert_equal "$status $stderr" '0 '
    assert_match "$output" 'exit_status = 0'
    [[ $output != *resources_used.cput* ]]
}

@test "mail has Torque's subject and body" {
    submit alice qsub -m a -M quiet <<< 'exit 1'
    submit alice qsub -m e -M ann -N 'a<b' <<< 'exit 3'
    eventually root test -e /tmp/mail-ann
    assert_match "$(root cat /tmp/mail-ann)" "^PBS JOB $job
PBS Job Id: $job
Job Name:   a<b
Exec host:  ../[0-9]
Execution terminated
Exit_status=3
resources_used.cput=00:00:0.
resources_used.mem=[0-9]+kb"
    sleeper -m ae -M cat
    await_letter R
    root qdel "$job"
    eventually root test -e /tmp/mail-cat
    assert_match "$(root cat /tmp/mail-cat)" $'Aborted by PBS Server\nJob was deleted while it ran\nExit_status=271'
    submit alice sbatch --parsable --mail-type BEGIN --mail-user dan --wrap true
    eventually root test -e /tmp/mail-dan
    assert_match "$(root cat /tmp/mail-dan)" "^Slurm Job_id=$job .* Began"
    root test ! -e /tmp/mail-quiet
}

@test "tracejob tells of a waiting job, a rerun, and who deleted it" {
    sleeper -h
    assert_match "$(alice tracejob "$job")" ' L    Not Running: Job is held'
    alice qrls "$job"
    await_letter R
    root qrerun "$job"
    # qstat shows Q already while the node stops the first run.
    await_state PENDING
    root qdel "$job"
    story() { alice tracejob -a "$job" | cut -c 27-36 | xargs; }
    eventually prints 'Job Queued Job Run on Job Rerun: Job delete' story
    assert_match "$(alice tracejob "$job")" 'deleted at request of root'
}

@test "tracejob tells of a forgotten job as one, to its owner alone" {
    await_forgetting
    run -0 alice tracejob -v "$bad"
    assert_equal "$(grep -c '^Job: ' <<< "$output")" 1
    assert_match "$output" ' S    Job Run on m1/0\+f./0-1'
    assert_match "$output" ' A    user=alice .* Resource_List.nodes=1:master\+1:mem:ppn=2 .* Exit_status=200 resources_used.cput='
    assert_equal "$(alice tracejob -a "$array" | grep -oE '^Job: .*|Exit_status=.' | xargs)" \
        "Job: ${array/[]/[1]} Exit_status=0 Job: ${array/[]/[2]} Exit_status=1"
    assert_match "$(alice tracejob "${deleted/[]/[7]}")" 'deleted at request of alice'
    assert_exits 153 'Unknown Job Id' bob tracejob "$bad"
    assert_exits 153 'Unknown Job Id' alice tracejob "${deleted/[]/[10]}"
    assert_exits 153 'Unknown Job Id' alice tracejob "$((${bad%.*} + 1))"
}

@test "a job that was deleted while its rerun stopped it has an end" {
    await_forgetting
    assert_match "$(alice tracejob -a "$cut_short")" 'Job Run on .*deleted.*Exit_status=271'
    assert_equal "$(alice qstat -f -F json -x "$cut_short" | jq -r '.Jobs[].job_state')" F
    assert_exits 208 'has failed' alice qsub -W "depend=afterok:$cut_short" <<< :
    submit alice qsub -W "depend=afterany:$cut_short" <<< :
    await_job
}

@test "PBS Pro's history has forgotten jobs, for their owner alone" {
    await_forgetting
    assert_equal "$(alice qstat -f -F json -x "$good" "$bad" | jq -c '[.Jobs[] | .job_state, .Exit_status, .Job_Name]')" \
        '["F",0,"a<b","F",200,"STDIN"]'
    assert_match "$(alice qstat -w -f -x "$good")" 'Resource_List.walltime = 00:01:30'
    run -0 alice env NODESPEC_DIALECT=pbspro qselect -x -u alice
    assert_equal "$(head -n 4 <<< "$output" | xargs)" "$good $bad $array $deleted"
    assert_equal "$(alice qstat -w -x -t -J "$deleted" | grep -c ' F ')" 9
    assert_equal "$(bob qstat -w -x)" ''
}

@test "a dependency on a forgotten job is judged from the database" {
    await_forgetting
    job_script <<< 'echo ran'
    run_job alice qsub -W "depend=afterok:$good:${array/[]/[1]},afternotok:$bad,afteranyarray:$array" job.sh
    assert_equal "$output" ran
    assert_exits 208 'has failed, so afterok can never hold' alice qsub -W "depend=afterok:$good:$bad" job.sh
    assert_exits 208 'has failed' alice qsub -W "depend=afterok:${array/[]/[2]}" job.sh
    assert_exits 208 'has failed' alice qsub -W "depend=afterokarray:$array" job.sh
    assert_exits 208 'has failed' alice qsub -W "depend=afterok:${deleted/[]/[3]}" job.sh
    assert_exits 208 'has succeeded' alice qsub -W "depend=afternotok:$good" job.sh
    assert_exits 208 'elements that succeeded' alice qsub -W "depend=afternotokarray:$array" job.sh
    assert_exits 208 'not an array' alice qsub -W "depend=afterokarray:$good" job.sh
    assert_exits 208 'does not exist' alice qsub -W "depend=afterany:${array/[]/[3]}" job.sh
    sleeper -h -t 1-2
    assert_exits 208 '\[77\] does not exist' alice qsub -W "depend=afterok:${job_number}[77]" job.sh
}

@test "a long range is held exactly, though slurmdbd has not heard of its elements" {
    sleeper -t 1-24 -a 203501010000
    alice qhold -t 3-22 "$job"
    assert_equal "$(element_states)" "$(echo {1,2}:W {3..22}:H {23,24}:W)"
}
