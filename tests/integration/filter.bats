# torque.cfg and its submit filter, a program in place of a script, and -W block.

load helper
setup_file() { sandbox_up; }
teardown() {
    rm -f "$SANDBOX/etc/torque.cfg"
    reset_cluster
}

settings() { printf '%s\n' "$@" > "$SANDBOX/etc/torque.cfg"; }

write_filter() { # < BODY
    cat > filter
    chmod 755 filter
    settings "SUBMITFILTER $PWD/filter"
}

@test "the filter gets qsub's arguments and script, and what it prints is submitted" {
    write_filter <<< 'printf "<%s>" "$MARK" "$@" >&2; sed "1a#PBS -l nodes=2:ppn=3 -N filtered"'
    job_script <<< 'echo $PBS_NP $PBS_JOBNAME'
    run_job alice env MARK=m qsub -N "it's" -F '$(x) y' job.sh 2> said
    assert_equal "$output" "6 it's"
    assert_equal "$(< said)" "<m><-N><it's><-F><\$(x) y><job.sh>"
    assert_match "$(alice nodespec explain job.sh)" 'nodes +2:ppn=3'
}

@test "a filter that refuses, fails, dies or prints nothing submits nothing" {
    job_script <<< :
    write_filter <<< 'cat; echo not today >&2; exit 255'
    assert_refused 'not today.*administratively rejected' alice qsub job.sh
    assert_equal "$status" 1
    assert_refused 'not today' alice qsub -I
    write_filter <<< 'cat; kill -KILL $$'
    assert_refused 'error code \(137\)' alice qsub job.sh
    write_filter <<< true
    assert_refused 'printed no script' alice qsub job.sh
    write_filter <<< 'exec yes'
    assert_refused 'after the submit filter: the script is over the limit' alice qsub job.sh
    settings 'SUBMITFILTER /gone'
    assert_refused 'invalid submit filter: /gone' alice qsub job.sh
}

@test "torque.cfg's other keys hold, and its faults are named" {
    job_script <<< 'echo $PBS_O_HOST $PBS_O_WORKDIR'
    assert_refused 'not a folder' alice qsub -w /elsewhere job.sh
    settings 'RERUNNABLEBYDEFAULT false' 'VALIDATEPATH=False' 'QSUBHOST door' 'HOST_NAME_SUFFIX -ib' 'SERVERHOST old' 'QSUBSLEP 1'
    run_job alice qsub -w /elsewhere -j oe -o /dev/null job.sh 2> said
    assert_equal "$output" 'door-ib /elsewhere'
    assert_match "$(< said)" '^qsub: /etc/slurm/torque.cfg:6: QSUBSLEP: unknown key \(did you mean QSUBSLEEP\?\)[a-z; ]+$'
    assert_match "$(alice qstat -f "$job")" 'Rerunable = False'
    submit alice qsub -h -r y job.sh
    assert_match "$(alice qstat -f "$job")" 'Rerunable = True'
    settings 'VALIDATEPATH maybe'
    assert_refused 'torque.cfg:1: VALIDATEPATH: .* true or false' alice qsub job.sh
}

@test "after -- comes a program and its arguments, or as in Torque the script" {
    run_job alice qsub -j oe -o job.out -- printf '<%s>' -l 'a b' '$HOME' "it's" ''
    assert_equal "$output" "<-l><a b><\$HOME><it's><>"
    job_script '#PBS -l nodes=2' <<< 'echo $PBS_NP "$@"'
    run_job alice qsub -- job.sh
    assert_equal "$output" 2
    run_job alice qsub -- ./job.sh x
    assert_equal "$output" '1 x'
    assert_refused 'after the program' alice qsub -F a -- /bin/true
}

@test "-W block=true exits with the job's status, and never with 0 for one that did not run" {
    run alice qsub -W block=true -l nodes=1:master+1:mem:ppn=2 -- sh -c 'exit 7'
    assert_match "$status $output" '^7 [0-9]+\.head$'
    run alice qsub -z -W block=true -t 1-2 -- sh -c 'exit $((PBS_ARRAYID - 1))'
    assert_equal "$status $output" '1 '
    alice qsub -W block=true -- true x
    alice qsub -h -W block=true -- true x > id 3>&- &
    eventually test -s id
    alice qdel "$(< id)"
    wait $! || code=$?
    assert_equal "${code:-0}" 3
}
