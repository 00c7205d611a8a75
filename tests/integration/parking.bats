# Jobs of unlike parts under limits and preemption.
load helper
load busy

setup_file() {
    sandbox_up --production --conf PreemptType=preempt/qos --conf PreemptMode=CANCEL
    root sacctmgr --immediate add qos spare
    root sacctmgr --immediate add qos urgent Preempt=spare
    root sacctmgr --immediate modify user alice,bob set QOS+=spare,urgent
}

set_limit() {
    root sacctmgr --immediate modify qos normal set "$1" || true
}

teardown() {
    reset_cluster
    set_limit MaxTRESPerUser=cpu=-1
}

is_parked() {
    root scontrol show job "$job_number" | grep -q '"parked_at"'
}

has_limit() {
    root scontrol show assoc_mgr flags=qos qos=normal | grep -q "MaxTRESPU=cpu=$1"
}

# Leaves a job of alice's that runs, as $first, and one of unlike parts that its limit holds back.
behind_a_limit() {
    skip_from_slurm 26.05 "Slurm starts a heterogeneous job past MaxTRESPerUser, also without our plugin"
    set_limit MaxTRESPerUser=cpu=8
    submit alice qsub -l walltime=1:00:00,nodes=c1:ppn=4 <<< 'sleep 600'
    await_state RUNNING
    first=$job
    eventually has_limit 8
    waiting -l nodes=1:master:ppn=2+2:mem:ppn=3
    eventually is_parked
}

@test "a job behind a limit reserves nothing, names the limit, and starts when it has room" {
    behind_a_limit
    short_job_runs_on 1:master:ppn=2
    assert_equal "$(attribute job_state)" Q
    eventually is_parked
    assert_match "$(attribute comment)" limit
    alice qdel "$first"
    ran_on 'm1:2 f1:3 f2:3'
}

@test "a parked job starts when its limit is lifted, also across a restart" {
    behind_a_limit
    sandbox stop slurmctld
    set_limit MaxTRESPerUser=cpu=-1
    sandbox start slurmctld
    ran_on 'm1:2 f1:3 f2:3'
}

@test "a job that may preempt takes the placement that preemption gives" {
    occupy 'c[3-4],f2,m1' --exclusive
    occupy 'c[1-2]' --exclusive --qos spare
    occupy f1 --exclusive --qos spare
    waiting -l nodes=1:ppn=4+2:compute:ppn=2,qos=urgent
    ran_on 'f1:4 c1:2 c2:2'
}
