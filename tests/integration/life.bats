# A job's life on its nodes: the login shell, signals, TMPDIR, output, limits and staging.

load helper
setup_file() { sandbox_up --conf JobAcctGatherType=jobacct_gather/linux \
    --conf JobAcctGatherFrequency=1 --conf JobAcctGatherParams=OverMemoryKill; }
teardown() {
    rm -f "$SANDBOX/home/alice/".{bash_profile,profile,login,zprofile} "$SANDBOX/home/alice/"*.{OU,ER}
    reset_cluster
}

profile() { cat > "$SANDBOX/home/alice/${1:-.bash_profile}"; }
# logged OPTION... < SCRIPT: runs it, and sets $output from its output and errors.
logged() { submit alice qsub -j oe -o log "$@" && await_job && run cat log; }
leftovers() { root find /run/slurm -path '*/tmp/*.head*'; }
start_again() {
    await_state PENDING
    # Nodes refuse a job that starts again in the second that it was stopped.
    root scontrol update JobId="$job_number" StartTime=now+3
}

@test "a profile may start another shell, or set arguments" {
    local text
    for text in 'exec /bin/sh' 'exec zsh' 'set -- a b' 'zsh; true' 'exec env -i /bin/bash --noprofile'; do
        profile <<< "$text"
        logged -F "one 'two three'" <<< 'echo "$#:$1:$2"; exit 3'
        assert_equal "$text: $output $(exit_status)" "$text: 2:one:two three 3"
    done
}

@test "each kind of shell logs in, and passes arguments and the status as they are" {
    local shell
    profile .profile <<< 'FROM=profile; export FROM'
    profile .zprofile <<< 'export FROM=profile'
    profile .login <<< 'setenv FROM profile'
    alice mkdir -p "$SANDBOX/home/alice/.config/fish"
    profile .config/fish/config.fish <<< 'status is-login; and set -x FROM profile'
    job_script <<< 'echo "$FROM [$1] [$2]"; exit 7'
    for shell in bash sh csh tcsh ksh zsh fish; do
        run_job alice qsub -S "/usr/bin/$shell" -F "'a !b \\ %' \$FROM" job.sh
        assert_equal "$shell: $output $(exit_status)" "$shell: profile [a !b \\ %] [profile] 7"
    done
    assert_refused 'not a login shell.*#!' alice qsub -S /usr/bin/python3 job.sh
}

@test "a job whose script never ran fails, and says why" {
    local text
    for text in 'exit 0' 'read -r answer'; do
        profile <<< "$text"
        logged <<< 'echo ran'
        assert_match "$output" '^nodespec: the script was not run: the login shell, /bin/bash,'
        assert_equal "$(exit_status)" 254
    done
    profile < /dev/null
    logged <<< '#!/no/such/interpreter'
    assert_match "$output $(exit_status)" '#! line is not on this node.* 126$'
    alice mkdir gone
    submit alice qsub -h -o gone/ <<< :
    # Later releases of Slurm make a folder that is only missing.
    rmdir gone && touch gone
    alice qrls "$job"
    await_job
    assert_equal "$(exit_status)" -1
}

@test "a signal reaches the script once, however Slurm sends it" {
    local count=0 way
    job_script <<< 'trap "echo got" USR1; trap "echo term; kill -USR2 $$" TERM; echo ready; while :; do sleep 0.1; done 2> /dev/null'
    submit alice qsub job.sh
    eventually test -s job.out
    for way in "qsig -s USR1 $job" "scancel --batch --signal=USR1 $job_number"; do
        # shellcheck disable=SC2086 # a command and its arguments
        alice $way
        eventually prints $((++count)) grep -c got job.out
    done
    alice scancel --batch --signal=TERM "$job_number"
    await_job
    assert_equal "$(xargs < job.out) $(exit_status)" 'ready got got term 268'
}

@test "each node has a private TMPDIR from the start, which goes however the job ends" {
    alice sh -c 'mkdir keep; echo safe > keep/file'
    job_script <<'JOB'
ls -d /run/slurm/{m1,f1}/tmp/$PBS_JOBID
pbsdsh -u -o sh -c 'stat -c "%U %a %n" $TMPDIR; cd $TMPDIR; ln -s $PBS_O_WORKDIR/keep; mkdir -p a/b; chmod 0 a' | sort
cd $TMPDIR; for _ in {1..450}; do mkdir d; cd d; done
trap '' TERM; echo ready; sleep 100
JOB
    submit alice qsub -l nodes=m1+f1:ppn=2 job.sh
    eventually grep -qs ready job.out
    assert_equal "$(xargs < job.out)" "$(echo /run/slurm/{m1,f1}/tmp/"$job" | xargs -n 1 | sort | xargs) alice 700 /run/slurm/f1/tmp/$job alice 700 /run/slurm/m1/tmp/$job ready"
    alice scancel --signal=KILL --full "$job_number"
    await_job
    assert_equal "$(leftovers) $(< keep/file)" ' safe'
}

@test "elements of an array share no TMPDIR, a user's own wins, and a taken name is passed over" {
    submit alice qsub -l nodes=c1 -t 1-2 -j oe -o log <<< 'echo $TMPDIR'
    await_job
    assert_equal "$(cat log-1 log-2 | xargs)" "/run/slurm/c1/tmp/$job_number-1.head /run/slurm/c1/tmp/$job_number-2.head"
    logged -v TMPDIR=/dev/shm -l nodes=2 <<< 'echo $TMPDIR; pbsdsh -o printenv TMPDIR'
    assert_equal "${lines[*]}" '/dev/shm /dev/shm /dev/shm'
    submit alice qsub -h -l nodes=c1 -j oe -o log <<< 'stat -c %U $TMPDIR'
    bob mkdir "/run/slurm/c1/tmp/$job"
    alice qrls "$job"
    await_job
    assert_equal "$(< log)" alice
    bob rmdir "/run/slurm/c1/tmp/$job"
}

@test "a new job replaces its output file, and a rerun appends to it" {
    local mode
    for mode in live at_end; do
        write_policy <<< "server { output = '$mode' }"
        rm -f first
        alice sh -c 'echo stale > log'
        submit alice qsub -j oe -o log <<< "echo run; [ -e $PWD/first ] && exit; touch $PWD/first; sleep 100"
        eventually test -e first
        root qrerun "$job"
        start_again
        await_job
        assert_equal "$mode: $(grep -x 'run\|stale' log | xargs)" "$mode: run run"
    done
}

@test "output that is delivered at the end survives a copy, a qdel and a lost folder" {
    write_policy <<< 'queue "batch" { output = "at_end" }'
    alice mkdir work scratch
    submit alice qsub -N a -d work -l nodes=2 <<< 'ls; echo result; echo warning >&2; pbsdsh -n 1 echo remote; touch a.o${PBS_JOBID%.*}'
    await_job
    assert_equal "$(cat work/a.[oe]* | xargs) $(stat -c %a work/a.o*) $(exit_status)" 'warning result remote 600 0'
    submit alice qsub -j oe -o log <<< "trap '' TERM; echo before; touch $PWD/began; exec sleep 100"
    eventually test -e began
    [[ ! -e log ]]
    alice qdel "$job"
    await_job
    assert_equal "$(< log)" before
    submit alice qsub -o scratch/out -e errors <<< "echo precious; rm -r $PWD/scratch"
    await_job
    assert_equal "$(< "$SANDBOX/home/alice/$job.OU") $(exit_status)" 'precious -9'
    assert_match "$(< errors)" "cannot deliver $PWD/scratch/out.*kept as $SANDBOX/home/alice/$job.OU"
    assert_match "$(alice qstat -f -1 "$job")" "kept as $SANDBOX/home/alice/$job.OU"
    assert_equal "$(leftovers)" ''
}

@test "a job that is out of walltime or memory has Torque's line and status" {
    local late deaf sleeper starter
    submit alice qsub -e late -l nodes=m1,walltime=3 <<< "touch $PWD/began; sleep 200"
    late=$job
    # Its command dies before Slurm's signal has reached its starter.
    submit alice qsub -e deaf -l nodes=f2,walltime=3 <<< "sleep 200 & echo \$! \$PPID > $PWD/pids; wait \$!"
    deaf=$job
    eventually test -e began -a -s pids
    read -r sleeper starter < pids
    root sh -c 'kill -STOP $(cat /run/slurm/f2/slurmd.pid)'
    root scontrol update "job=${late%.*},${deaf%.*}" EndTime=now+1
    submit alice qsub -e large -l nodes=c1:ppn=2,mem=40mb <<< 'perl -e "\$a = q(x) x 2e8; sleep 100"; echo went on >&2'
    await_job
    assert_match "$(< large)" "=>> PBS: job killed: mem exceeded limit 40960kb; the job's share on c1 is 40mb.*-l mem="
    assert_equal "$(exit_status)" -10
    await_state COMPLETING "$deaf"
    root kill "$sleeper"
    eventually root test ! -e "/proc/$starter"
    root sh -c 'kill -CONT $(cat /run/slurm/f2/slurmd.pid)'
    await_job "$late"
    await_job "$deaf"
    assert_match "$(< late)" '=>> PBS: job killed: walltime [0-9]+ exceeded limit 3'
    assert_match "$(< deaf)" '=>> PBS: job killed: walltime [0-9]+ exceeded limit 3'
    assert_equal "$(exit_status "$late") $(exit_status "$deaf")" '-11 -11'
}

overspend_cput_on() { # NODESPEC
    logged -l "nodes=$1,cput=2" <<< 'pbsdsh -u perl -e "1 while (times)[0] < 1.5; sleep 100"'
    assert_match "$output $(exit_status)" 'PBS: job killed: cput [3-9] exceeded limit 2.* -12$'
}

@test "cput is a sum over processes and nodes, and ends the job" {
    local spin='perl -e "1 while (times)[0] < 0.7"' child
    submit alice qsub -h -j oe -o log -l cput=1 <<< "$spin; $spin; $spin; $spin; echo went on"
    child=$(alice qsub -W "depend=afterok:$job" <<< "touch $PWD/child")
    alice qrls "$job"
    await_job
    await_job "$child"
    assert_equal "$(< log) $(exit_status)" '=>> PBS: job killed: cput 2 exceeded limit 1 -12'
    [[ ! -e child ]]
    overspend_cput_on c1+c2+c3+c4
    logged -l pcput=1 <<< 'perl -e "1 while 1"; echo went on'
    assert_match "$output $(exit_status)" '^=>> PBS: job killed: pcput exceeded limit 1 -12$'
}

@test "cput is a sum over unlike parts" {
    skip_from_slurm 25.11 "Slurm cancels a whole heterogeneous job when a step of its first component is killed"
    overspend_cput_on c1+c2+c3+f1:ppn=2
}

@test "limits hold at every way in, and not for Slurm's own files" {
    local way
    job_script '#PBS -l nodes=2,file=2kb,pvmem=4gb,pcput=10:00' <<< 'show="ulimit -Hf; ulimit -Hv; ulimit -t"; bash -c "$show"; pbsdsh -o -n 1 bash -c "$show"'
    printf '#%04000d\n' 0 >> job.sh
    for way in qsub 'sbatch --parsable' 'nodespec-sbatch --parsable'; do
        # shellcheck disable=SC2086 # a command and its option
        run_job alice $way job.sh
        assert_equal "$way: ${lines[*]}" "$way: 2 4194304 600 2 4194304 600"
    done
}

@test "qsub -I -x needs no terminal, and takes no limits from the login host" {
    printf '%s\n' '#!/bin/bash' 'read -r word; echo "$word $(ulimit -v) $(ulimit -t) $(stat -c %a $TMPDIR)"; exit 5' > job.sh
    chmod 755 job.sh
    run alice bash -c 'ulimit -v 4000000; ulimit -t 36000; echo typed | qsub -I -x ./job.sh'
    assert_match "$output" 'typed unlimited unlimited 700'
    assert_equal "$status" 5
    eventually prints '' leftovers
}

@test "files are staged in and out, and the node's copies go" {
    alice sh -c 'mkdir node results; echo 21 > input; echo same > both'
    logged -W "stagein=\$TMPDIR/in@head:$PWD/input,$PWD/node@head:$PWD/inp*,$PWD/both@head:$PWD/both" \
        -W "stageout=\$TMPDIR/*.out@head:$PWD/results" -W "stageout=$PWD/node/made@head:$PWD/result.\${PBS_JOBID}" \
        <<< "cd \$TMPDIR; expr \$(cat in) + \$(cat $PWD/node/input) | tee a.out b.out > $PWD/node/made"
    assert_equal "$output$(cat results/{a,b}.out "result.$job" both input | xargs) $(ls node) $(exit_status)" '42 42 42 same 21  0'
    [[ $(bob scontrol show job "$job_number") != *results* ]]
    logged -W "stagein=in@head:$PWD/missing" <<< 'echo ran'
    assert_match "$output $(exit_status)" 'stagein: .*could not copy.*was not run.* -1$'
    logged -W "stageout=missing@head:$PWD/result" <<< :
    assert_match "$output $(exit_status)" 'stageout: .*could not copy.* -9$'
}

@test "staging writes no file over another, and copies what a link leads to" {
    alice sh -c 'echo 1 > in1; echo 2 > in2; ln -s in1 link'
    logged -W "stagein=\$TMPDIR/in@head:$PWD/in*" <<< 'echo ran'
    assert_match "$output $(exit_status)" 'stagein: .*could not copy.*was not run.* -1$'
    logged -W "stageout=$PWD/in*@head:$PWD/results" <<< :
    assert_match "$output $(exit_status)" 'stageout: .*could not copy.* -9$'
    assert_equal "$(cat in1 in2 | xargs)" '1 2'
    logged -W "stagein=\$TMPDIR/in@head:$PWD/link" -W "stageout=\$TMPDIR/out@head:$PWD/result" \
        <<< 'cd $TMPDIR; cat in > made; ln -s made out'
    assert_equal "$output$(< result) $(exit_status)" '1 0'
}

@test "signal= warns the script before its walltime ends, while all its nodes answer" {
    job_script <<< 'trap "pbsdsh -u -o hostname | sort | xargs; exit" USR1; sleep 200 & wait'
    run_job alice qsub -l nodes=c1+f1:ppn=2,walltime=2:30,signal=SIGUSR1@2:24 job.sh
    assert_equal "$output $(exit_status)" 'c1 f1 0'
}
