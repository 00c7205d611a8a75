# Accepted means that it will start: under limits, beside reservations, and as nodes change.

load helper
load status

setup_file() {
    sandbox_up --production --conf 'PartitionName=brief Nodes=ALL MaxTime=60' \
        --conf 'PartitionName=bynode Nodes=ALL DefMemPerNode=1000' 2> "$BATS_FILE_TMPDIR/said" || {
        grep 'allowed number of columns (=0)' "$BATS_FILE_TMPDIR/said" || fail "$(< "$BATS_FILE_TMPDIR/said")"
        unset SANDBOX
        return
    }
    root sacctmgr -iQ add qos single MaxJobsPerUser=1
    root sacctmgr -iQ add qos counted MaxTRESPerUser=license/job=1
    root sacctmgr -iQ add qos narrow MaxTRESPerUser=cpu=4
    root sacctmgr -iQ add qos thin MaxTRESPerNode=cpu=2
    root sacctmgr -iQ add qos long Flags=PartitionTimeLimit
    root sacctmgr -iQ modify user alice set qos+=single,counted,narrow,thin,long DefaultQOS=normal
    root sacctmgr -iQ add account dept GrpJobs=1
    root sacctmgr -iQ add account team Parent=dept
    root sacctmgr -iQ add user bob account=team
    root sacctmgr -iQ modify user bob set DefaultAccount=team
    # The controller has all of these by the time that it has the last.
    eventually explains bob 'GrpJobs=1' -l "$unlike"
    tell_plugin
}

setup() {
    [[ ${SANDBOX:-} ]] || skip 'slurmdbd cannot start with this libmariadb, which allows a result no columns'
    enter_test_folder
}

teardown() {
    reset_cluster
    if [[ ${SANDBOX:-} ]] && root scontrol delete ReservationName=lab 2> /dev/null; then
        tell_plugin
    fi
}

unlike=nodes=1:master+2:compute:ppn=2
alike=nodes=1:master:ppn=2+2:compute:ppn=2

explains() { # USER REGEX OPTION...
    [[ $("$1" nodespec explain "${@:3}" 2>&1 < /dev/null) =~ $2 ]]
}

# The plugin learns of a change within seconds, and at once after a reconfigure. Slurm dates those
# to the second, so two in one second look like one.
tell_plugin() {
    sleep 1
    root scontrol reconfigure
}

reserve() {
    root scontrol create reservation ReservationName=lab StartTime=now "$@"
    tell_plugin
}

@test "under a limit of one job, parts with one ppn are one Slurm job and others are refused" {
    job_script <<< 'slots; echo ${SLURM_HET_SIZE:-plain}'
    run_job alice qsub -l "qos=single,$alike" job.sh
    assert_match "$(xargs <<< "$output")" '^m1:2 c.:2 c.:2 plain$'
    assert_exits 190 'MaxJobsPerUser=1 of QOS single.*same ppn' alice qsub -l "qos=single,$unlike" job.sh
    assert_exits 190 'GrpJobs=1 of account dept' bob qsub -o /dev/null -j oe -l "$unlike" job.sh
    assert_exits 190 '5 CPUs.*MaxTRESPerUser=cpu=4 of QOS narrow' alice qsub -l "qos=narrow,$unlike" job.sh
    grep -E 'refused a job: user=bob uid=[0-9]+ queue=batch: .*GrpJobs=1' "$SANDBOX/log/slurmctld.log"
}

@test "under a limit for each node, procs= is spread so that it starts" {
    job_script <<< 'slots'
    run_job alice qsub -l qos=thin,procs=8 job.sh
    assert_match "$(xargs <<< "$output")" '^(..:2 ){3}..:2$'
    run_job alice qsub -l qos=thin,procs=11 job.sh
    assert_match "$(xargs <<< "$output")" '^(..:2 ){5}..:1$'
    assert_exits 190 'room for 14 under the limit MaxTRESPerNode=cpu=2 of QOS thin' \
        alice qsub -l qos=thin,procs=15 job.sh
}

@test "a limit on the licence job counts a job once, and native jobs if the policy says so" {
    local first
    sleeper -l "qos=counted,$unlike"
    first=$job
    await_state RUNNING
    submit alice sbatch --parsable --qos counted --wrap true
    await_job
    write_policy <<< 'server { count_native_jobs = true }'
    submit alice sbatch --parsable --qos counted --wrap true
    eventually root sh -c "squeue -h -j $job_number -o %r | grep License"
    run ! alice scontrol update JobId="$job_number" Licenses=
    alice qdel "$first"
    await_job
}

@test "a QOS may pass its partition's time" {
    job_script <<< 'echo $PBS_WALLTIME'
    assert_exits 190 'partition brief allows' alice qsub -q brief -l walltime=5:00:00 job.sh
    run_job alice qsub -q brief -l walltime=5:00:00,qos=long job.sh
    assert_equal "$output" 18000
}

@test "nodes that are reserved for good are refused, as is more time than a reservation has" {
    job_script <<< slots
    reserve Duration=infinite Nodes=m1 Users=bob
    assert_exits 190 'with no end, for reservation lab' alice qsub -l "$unlike" job.sh
    root scontrol delete ReservationName=lab
    reserve Duration=30 Nodes=m1 Users=alice
    assert_exits 190 'reservation lab has left' alice qsub -l advres=lab,walltime=1:00:00 job.sh
    run_job alice qsub -l advres=lab,walltime=10:00 job.sh
    assert_equal "$output" m1:1
}

@test "a magnetic reservation takes its user's jobs, of like parts or not" {
    job_script <<< 'slots; echo $SLURM_JOB_RESERVATION'
    reserve Duration=infinite 'Nodes=m1,c[3-4]' Users=alice Flags=magnetic
    run_job alice qsub -l "$unlike" job.sh
    assert_equal "$(xargs <<< "$output")" 'm1:1 c3:2 c4:2 lab'
    run_job alice qsub -l nodes=1:master job.sh
    assert_equal "$(xargs <<< "$output")" 'm1:1 lab'
}

@test "a waiting job of unlike parts starts in a magnetic reservation or outside, whichever is free" {
    local inside outside
    reserve Duration=infinite Nodes=c1,f1 Users=alice Flags=magnetic
    inside=$(alice sbatch --parsable --reservation lab -w f1 --exclusive --wrap 'sleep 600')
    await_state RUNNING "$inside"
    job_script <<< 'slots; echo ${SLURM_JOB_RESERVATION:-outside}'
    run_job alice qsub -l nodes=1:mem+1:compute:ppn=2 job.sh
    assert_match "$(xargs <<< "$output")" '^f2:1 c[2-4]:2 outside$'
    outside=$(alice sbatch --parsable -w f2 --exclusive --wrap 'sleep 600')
    await_state RUNNING "$outside"
    submit alice qsub -l nodes=1:mem+1:compute:ppn=2 job.sh
    root scontrol update "JobId=$job_number+0" Reservation=
    root scancel "$inside"
    await_job
    assert_equal "$(xargs < job.out)" 'f1:1 c1:2 lab'
}

@test "select runs as asked where memory is not counted by CPU" {
    job_script <<< 'wc -l < $PBS_NODEFILE; echo $PBS_NP'
    for count in 5 8; do
        run_job alice qsub -q bynode -l "select=$count:ncpus=3" job.sh
        assert_equal "${lines[0]}" "$count"
    done
}

@test "a waiting job may get a node that has since gained its property, but no other" {
    job_script <<< slots
    write_policy <<< 'queue "batch" { layout = "single" }'
    submit alice qsub -h -l nodes=1:bigmem+1:master job.sh
    root scontrol update NodeName=c1 AvailableFeatures=compute,standard,bigmem ActiveFeatures=compute,standard,bigmem
    root scontrol update 'NodeName=f[1-2]' State=DRAIN Reason=test
    alice qrls "$job"
    await_job
    root scontrol update 'NodeName=f[1-2]' State=RESUME
    root scontrol update NodeName=c1 ActiveFeatures=compute,standard AvailableFeatures=compute,standard
    assert_equal "$(< job.out)" 'c1:1 m1:1'
}

@test "-f makes one Slurm job where it must, or is refused" {
    job_script <<< 'echo ${SLURM_HET_SIZE:-plain}'
    assert_exits 190 'drop -f' alice qsub -f -l "$unlike" job.sh
    run_job alice qsub -f -l "$alike" job.sh
    assert_equal "$output" plain
}

@test "partition= opens no queue that is closed to the user" {
    write_policy <<< 'queue "parallel" { users = { "bob" } }'
    assert_exits 159 'partition: .*do not admit' alice qsub -q batch -l partition=parallel <<< true
}

@test "a flood of refusals is bounded in the log, and hides no other user's" {
    local log=$SANDBOX/log/slurmctld.log
    printf '%s\n' '#!/bin/sh' '#PBS -l nodes=1:ppn=99' > wide.sh
    alice sh -c 'for i in $(seq 150); do sbatch wide.sh; done 2> /dev/null' || true
    run ! bob qsub -o /dev/null -j oe -l nodes=1:ppn=98 <<< true
    (($(grep -c 'user=alice.*99 CPUs' "$log") < 100))
    grep 'user=bob.*98 CPUs' "$log"
}

@test "a policy file that is emptied keeps its rules for a while" {
    write_policy <<< 'queue "batch" { max = { nodect = 1 } }'
    : > "$SANDBOX/etc/nodespec.lua"
    eventually grep -q 'nodespec.lua is empty' "$SANDBOX/log/slurmctld.log"
    # A policy that was going to load would have loaded within the time that this waits for one.
    change_policy true
    assert_exits 190 nodect alice qsub -l nodes=2 <<< true
    write_policy <<< '-- no rules'
    submit alice qsub -l nodes=2 <<< true
}

@test "no native job misses its queue's profile just after a restart" {
    write_policy <<< 'workers "pool" { threads = 1 } queue "batch" { defaults = { workers = "pool" } }'
    sandbox stop slurmctld
    # It reaches the controller as soon as that listens.
    alice sbatch --parsable --hold --wrap true > early 2> /dev/null 3>&- &
    sandbox start slurmctld
    wait $!
    assert_match "$(root scontrol show job "$(< early)")" '"native":1'
}
