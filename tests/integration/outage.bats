# qsub when the controller is full, slow or away, and beside another SPANK plugin.

load helper
setup_file() { sandbox_up --compute 1 --conf MaxJobCount=20 --conf MinJobAge=2 --conf MessageTimeout=5; }
teardown() {
    signal_controller CONT
    cp "$SANDBOX/first-etc/plugstack.conf" "$SANDBOX/etc"
    reset_cluster
}

signal_controller() { root sh -c "kill -$1 \$(cat /run/slurm/slurmctld.pid)"; }
request_waits() { root ss -Htn state established 'sport = :6817' | grep -q '^[1-9]'; }
sbatch_runs() { root pgrep -x sbatch > /dev/null; }
no_sbatch_runs() { ! sbatch_runs; }
is_gone() { ! root kill -0 "$1" 2> /dev/null; }
time_is_past() { ((EPOCHSECONDS >= $1)); }

@test "variables that another SPANK plugin sets in sbatch reach the job, and the user's do not" {
    cc -shared -fPIC -o other.so "$BATS_TEST_DIRNAME/other-spank.c"
    echo "required $PWD/other.so" >> "$SANDBOX/etc/plugstack.conf"
    job_script <<< 'echo "$FROM_PLUGIN, $CHANGED, ${TICKET:-none}, $TMPDIR $LD_X $SBATCH_PARTITION"'
    for option in -z '-l nodes=1:master+1:mem:ppn=2'; do
        rm -f job.out
        # shellcheck disable=SC2086
        alice env TICKET=t CHANGED=mine qsub $option -v TMPDIR=/tmp,LD_X=1,SBATCH_PARTITION=none job.sh
        eventually prints 't, by the plugin, none, /tmp 1 none' cat job.out
    done
}

@test "a qsub that is killed while its request waits submits nothing" {
    job_script <<< :
    signal_controller STOP
    alice sh -c 'echo $$ > pid; exec qsub -h -N late job.sh' 3>&- &
    eventually request_waits
    expired=$((EPOCHSECONDS + 3))
    alice kill -KILL "$(< pid)"
    eventually no_sbatch_runs
    eventually time_is_past "$expired"
    signal_controller CONT
    submit alice qsub -h -N next job.sh
    assert_equal "$(root squeue --noheader --format %j)" next
}

@test "a request that waited is sent again, and makes one job" {
    job_script <<< :
    signal_controller STOP
    alice qsub -h -N slow job.sh > id 3>&- &
    eventually request_waits
    expired=$((EPOCHSECONDS + 3))
    eventually time_is_past "$expired"
    signal_controller CONT
    wait $!
    assert_equal "$(root squeue --noheader --format '%i.head %j')" "$(< id) slow"
}

@test "with no reply, qsub says that the job may exist" {
    job_script <<< :
    signal_controller STOP
    run --separate-stderr alice qsub -h job.sh
    assert_equal "$status $output" '1 '
    assert_match "$stderr" '^qsub: cannot connect to server .*Connection refused.*may exist; look with qstat'
}

# The real sbatch makes the job; only its reply is lost.
@test "when only the reply is lost, qsub finds its job and prints the id" {
    job_script <<< :
    submit alice qsub -h job.sh
    mkdir bin
    printf '%s\n' '#!/bin/sh' '/usr/bin/sbatch "$@" > /dev/null 2>&1' \
        'echo "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation" >&2; exit 1' > bin/sbatch
    chmod 755 bin/sbatch
    run alice sh -c 'PATH=$PWD/bin:$PATH qsub -h -t 1-2 job.sh'
    assert_equal "$status $output" "0 $((job_number + 1))[].head"
    run alice sh -c 'PATH=$PWD/bin:$PATH qsub -h -q none job.sh'
    assert_match "$status $output" '^1 .*does not list the job'
}

@test "an unreachable controller gets Torque's words, and -b waits for it" {
    job_script <<< :
    sandbox stop slurmctld
    run --separate-stderr alice qsub -h job.sh
    assert_equal "$status $output" '1 '
    assert_match "$stderr" '^qsub: cannot connect to server .*Connection refused.*nothing is submitted'
    alice qsub -b 100 -h job.sh > id 3>&- &
    eventually sbatch_runs
    first=$(root pgrep -x sbatch)
    eventually is_gone "$first"
    sandbox start slurmctld
    wait $!
    assert_equal "$(root squeue --noheader --format %i.head)" "$(< id)"
}

@test "a full controller is refused at once" {
    job_script <<< :
    # A job that Slurm forgot later would make room.
    PATIENCE=150 eventually prints '' all_job_ids
    for _ in {1..20}; do
        alice qsub -h job.sh 2> /dev/null || break
    done
    assert_refused '^qsub: Slurm holds as many jobs as it can; submit again later$' alice qsub -h job.sh
    assert_equal "$status" 228
    no_sbatch_runs
}
