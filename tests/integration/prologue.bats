# The site's prologues and epilogues, a job's own, and the other options in plugstack.conf.

load helper
setup_file() {
    sandbox_up --spank mom_priv=/etc/slurm/mom_priv --spank tmpdir=/tmp/local --spank prologalarm=5 \
        --spank job_output_file_umask=027 --spank rcpcmd=/etc/slurm/rcp,-B \
        --spank 'usecp=*.example.org:/export,/tmp'
}
setup() {
    enter_test_folder
    rm -rf "$SANDBOX/etc/mom_priv"
    mkdir "$SANDBOX/etc/mom_priv"
    install -m 666 /dev/null calls
}

own_script() { # NAME < BODY
    { echo '#!/bin/bash' && cat; } | install -m 700 /dev/stdin "$1"
    chown --reference=. "$1"
}
note_all() {
    local name
    for name in {pro,epi}logue{,.user}{,.parallel} epilogue.precancel; do
        site_script "$name" <<< "echo $name \$(hostname) \$(id -un) \$1 \${10} >> $PWD/calls; echo from $name"
    done
}
calls_on() { grep " $1 " calls | cut -d ' ' -f 1,3- | sed "s/$job/ID/" | paste -sd '|'; }

@test "each script runs once for a job, in Torque's order and under one id" {
    note_all
    own_script before <<< "echo own \$(hostname) \$(id -un) \$1 >> $PWD/calls; echo from own"
    submit alice qsub -j oe -o log -l "nodes=m1+f1:ppn=2+f2:ppn=2,prologue=before,epilogue=$PWD/before" <<< 'pbsdsh -u true; echo job; exit 4'
    await_job
    assert_equal "$(calls_on m1)" 'prologue root ID|prologue.user alice ID|own alice ID|own alice ID|epilogue.user alice ID 4|epilogue root ID 4'
    assert_equal "$(calls_on f1)" 'prologue.parallel root ID|prologue.user.parallel alice ID|epilogue.user.parallel alice ID 4|epilogue.parallel root ID 4'
    assert_equal "$(calls_on f2)" "$(calls_on f1)"
    assert_equal "$(xargs < log)" 'from prologue from prologue.user from own job from own from epilogue.user from epilogue'
    assert_equal "$(stat -c %a log)" 640
}

@test "they get Torque's arguments and variables, and none of the job's own" {
    local name='a;touch${IFS}MARK' asked='neednodes=2:ppn=3,nodes=2:ppn=3,walltime=00:01:30'
    site_script prologue <<< 'printf "%s\n" "${@:1:7}" "$PBS_NP $PBS_NODENUM $TMPDIR $(wc -l < $PBS_NODEFILE) ${BASH_ENV-none}"'
    site_script epilogue <<< 'printf "%s\n" "${@:6:5}" "$(wc -l < $PBS_NODEFILE) $(ls $TMPDIR)" >&2'
    write_policy <<< 'server { output = "at_end" }'
    submit alice qsub -N "$name" -A lab -o out -e errors -v BASH_ENV=/dev/null -l nodes=2:ppn=3,walltime=90 <<< 'touch $TMPDIR/left; exit 3'
    await_job
    assert_equal "$(< out)" "$(printf '%s\n' "$job" alice alice "$name" "$asked" batch lab "6 0 /tmp/local/$job 6 none")"
    assert_match "$(xargs < errors)" "^$asked cput=00:00:0.,mem=[0-9]+kb,vmem=[0-9]+kb,walltime=00:00:.. batch lab 3 6 left$"
    assert_equal "$(root ls /tmp/local)" ''
}

@test "a deleted job has its epilogues, even if it has to be killed" {
    note_all
    submit alice qsub -j oe -o log -l nodes=m1 <<< "trap '' TERM; touch $PWD/began; sleep 100"
    eventually test -e began
    alice qdel "$job"
    await_job
    assert_equal "$(calls_on m1)" 'prologue root ID|prologue.user alice ID|epilogue.precancel alice ID 271|epilogue.user alice ID 271|epilogue root ID 271'
}

@test "a prologue's status 1 aborts the job, and any other failure sends it back" {
    local name body
    for name in prologue prologue.user; do
        site_script "$name" <<< 'echo no room; exit 1'
        submit alice qsub -j oe -o log <<< 'echo ran'
        await_job
        assert_match "$(xargs -0 < log) $(exit_status)" '^no room.*was not run.* -2$'
        rm "$SANDBOX/etc/mom_priv/$name"
    done
    while read -r name body; do
        site_script "$name" <<< "$body"
        submit alice qsub -j oe -o log -l nodes=2 <<< 'echo ran'
        eventually grep -qs 'goes back to its queue' log
        await_state PENDING
        run ! grep -x ran log
        alice qdel "$job"
        rm "$SANDBOX/etc/mom_priv/$name" log
    done <<'ROWS'
prologue exit 2
prologue sleep 100
prologue.user exit 3
prologue.parallel exit 1
ROWS
    assert_equal "$(root sinfo -h -R)" ''
}

@test "a job that is sent back says so, however soon Slurm signals it" {
    cc -shared -fPIC -D_GNU_SOURCE -o early-term.so "$BATS_TEST_DIRNAME/early-term.c" -ldl
    site_script prologue.user <<< 'exit 3'
    submit alice qsub -j oe -o log -v "LD_PRELOAD=$PWD/early-term.so" <<< 'echo ran'
    eventually grep -qs 'the job ' log
    assert_match "$(< log)" 'the job goes back to its queue'
    await_state PENDING
}

@test "root runs no script that another could have written, and none for a native job" {
    note_all
    job_script <<< :
    run_job alice sbatch --parsable -N2 --wrap 'touch job.out; NODESPEC_JOIN=1 NODESPEC_RECORD=x srun true; true'
    assert_equal "$(< calls)" ''
    chmod 777 "$SANDBOX/etc/mom_priv/prologue"
    submit alice qsub -j oe -o log job.sh
    eventually grep -qs 'prologue must be a program that root alone can write' log
    assert_equal "$(< calls)" ''
}

@test "a job of sbatch's and an interactive one have them too" {
    note_all
    job_script '#PBS -l nodes=1:master' <<< :
    run_job alice sbatch --parsable job.sh
    job=$job.head
    assert_equal "$(calls_on m1)" 'prologue root ID|prologue.user alice ID|epilogue.user alice ID 0|epilogue root ID 0'
    : > calls
    run alice qsub -I -x job.sh < /dev/null
    assert_match "$output" 'job ([0-9]+\.head) ready.*from prologue'
    job=${BASH_REMATCH[1]}
    eventually prints 'prologue root ID|prologue.user alice ID|epilogue.user alice ID 0|epilogue root ID 0' calls_on m1
}

@test "a job's own prologue may come from its queue, a route or qalter" {
    own_script first <<< "echo first >> $PWD/calls"
    own_script second <<< "echo second >> $PWD/calls"
    route_is_started() {
        write_policy <<LUA
queue "batch" { defaults = { prologue = "$PWD/first" } }
queue "route" { route = { "batch" }, started = $1 }
LUA
    }
    route_is_started true
    job_script <<< :
    alice qsub -I -x -q batch job.sh < /dev/null
    assert_equal "$(xargs < calls)" first

    route_is_started false
    submit alice qsub -q route job.sh
    route_is_started true
    await_job
    assert_equal "$(xargs < calls)" 'first first'

    submit alice qsub -h -q batch job.sh
    alice qalter -l "prologue=$PWD/second" "$job"
    assert_match "$(alice qstat -f -1 "$job")" "Resource_List.prologue = $PWD/second"
    alice qrls "$job"
    await_job
    assert_equal "$(xargs < calls)" 'first first second'
}

@test "staging copies by usecp where the site shares a path, and otherwise calls rcpcmd" {
    printf '%s\n' '#!/bin/sh' "echo \"\$*\" >> $PWD/calls" | install -m 755 /dev/stdin "$SANDBOX/etc/rcp"
    alice sh -c 'echo shared > /tmp/input'
    submit alice qsub -j oe -o log -W "stagein=$PWD/in@files.example.org:/export/input" \
        -W "stageout=$PWD/in@elsewhere:results/out" <<< "cat $PWD/in"
    await_job
    assert_equal "$(< log) $(< calls)" "shared -B $PWD/in elsewhere:results/out"
}

@test "a job has its epilogue and leaves nothing, though slurmd restarts as it ends" {
    local stepd
    site_script epilogue.parallel <<< "echo epilogue \$(hostname) >> $PWD/calls"
    submit alice qsub -l nodes=c1+c2 <<< "pbsdsh -n 1 sh -c 'touch $PWD/began; sleep 100'"
    eventually test -e began
    # slurmd waits for a step that cannot end.
    stepd=$(root pgrep -nf "slurmstepd: .$job_number\.[0-9]")
    root kill -STOP "$stepd"
    alice qdel "$job"
    eventually prints c2 root squeue --noheader --jobs "$job_number" --format %N
    root sh -c 'kill -KILL $(cat /run/slurm/c2.pid)'
    root sh -c "(sleep 3; kill -CONT $stepd) > /dev/null 2>&1 &"
    sandbox start c2
    await_job
    eventually prints '' root find /run/nodespec -name "$job_number.*"
    assert_equal "$(< calls)" 'epilogue c2'
}
