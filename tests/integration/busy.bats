# Jobs of unlike parts on a cluster that is busy, and that changes while they wait.
load helper
load busy

setup_file() {
    sandbox_up --gpus 'f[1-2]=2' --conf PriorityType=priority/multifactor \
        --conf PriorityWeightJobSize=10000 --conf PriorityWeightAge=1000
}

teardown() {
    reset_cluster
    root scontrol update NodeName='c[1-4]' State=RESUME 2> /dev/null || true
    root scontrol delete ReservationName=lab 2> /dev/null || true
}

@test "a waiting job leaves its idle master to a short job, and keeps its reservation" {
    occupy 'c[1-4]' --exclusive
    waiting -l nodes=1:master+4:compute:ppn=2
    eventually has_reserved_for_later
    short_job_runs_on 1:master
    assert_equal "$(attribute job_state)" Q
    assert_equal "$(attribute Execution_Time)" ''
    root scancel "$taken"
    ran_on 'm1:1 c1:2 c2:2 c3:2 c4:2'
}

@test "the part that is low in priority goes first if it is the one that waits" {
    occupy m1 --exclusive
    waiting -l nodes=4:compute:ppn=4+1:master
    eventually has_reserved_for_later
    short_job_runs_on 4:compute:ppn=4
}

@test "two parts that want the same idle node both get one" {
    occupy 'c[3-4]' --exclusive
    waiting -l nodes=1:ppn=4+2:compute:ppn=2
    ran_on 'f[12]:4 c1:2 c2:2'
}

@test "a job is matched by the memory that is free" {
    occupy 'c[1-2]' --mem 8000
    occupy 'f[1-2]' --mem 65000
    waiting -l nodes=1:ppn=1+2:compute:ppn=2,pmem=1gb
    ran_on 'm1:1 c3:2 c4:2'
}

@test "a job is matched by the GPUs that are free" {
    occupy f1 --gres gpu:2
    occupy 'c[1-4],m1' --exclusive
    waiting -l nodes=1:ppn=2+1:ppn=1:gpus=1
    ran_on 'f1:2 f2:1'
}

@test "a job that wants its nodes to itself passes over those that are partly used" {
    occupy 'c[1-2],f[1-2]'
    waiting -n -l nodes=1+2:compute:ppn=2
    ran_on 'm1:1 c3:2 c4:2'
}

@test "a named host is left to its part" {
    occupy 'c[3-4],f2' --exclusive
    waiting -l nodes=2:ppn=3+c1:ppn=1
    ran_on 'c2:3 f1:3 c1:1'
}

@test "the parts of select are matched too" {
    occupy 'c[3-4],f2' --exclusive
    waiting -l select=1:ncpus=4+2:ncpus=2:compute=true,place=scatter
    ran_on 'f1:1 c1:1 c2:1'
}

@test "a job starts after the spare node that it counted on is drained or reserved" {
    waiting -h -l nodes=1:ppn=4+2:compute:ppn=2
    root scontrol update NodeName=c1 State=DRAIN Reason=test
    root scontrol create reservation ReservationName=lab StartTime=now Duration=600 Nodes=c2 Users=bob
    alice qrls "$job"
    ran_on 'f[12]:4 c3:2 c4:2'
}

@test "a job that waits for a node that is offline keeps no other" {
    root scontrol update NodeName=c4 State=DRAIN Reason=test
    waiting -l nodes=1:master+4:compute:ppn=2
    short_job_runs_on 1:master
    eventually reserves_nothing
    root scontrol update NodeName=c4 State=RESUME
    ran_on 'm1:1 c1:2 c2:2 c3:2 c4:2'
}

@test "a job takes no node that is promised to one before it" {
    occupy c4 --exclusive
    submit alice sbatch --parsable --time 60 --nodelist 'c[1-2],c4' --exclusive --wrap true
    root scontrol update JobId="$job_number" Priority=1000000
    eventually has_reserved_for_later
    job_script <<< slots
    submit alice qsub -l walltime=20:00:00,nodes=1:master+1:compute:ppn=2 job.sh
    ran_on 'm1:1 c3:2'
}

@test "the owner's own exclusions and nice value hold" {
    occupy 'c[3-4]' --exclusive
    waiting -h -p -500 -l nodes=1:ppn=4+2:compute:ppn=2
    alice scontrol update JobId="$job_number" ExcNodeList=f1
    alice qrls "$job"
    ran_on 'f2:4 c1:2 c2:2'
    assert_equal "$(attribute Priority)" -500
}

@test "the planner's exclusions give way to a match, and the owner's do not" {
    occupy 'c[2-4]' --exclusive
    occupy f1 --ntasks 4
    waiting -l nodes=2:ppn=4+1:bigmem:ppn=8
    ran_on 'c1:4 f1:4 f2:8'

    waiting -l nodes=1:ppn=4+1:bigmem:ppn=8,excludenodes=c1
    ran_on 'f1:4 f2:8'
}

@test "a changed job with counted features loses the exclusions of the hosts that it named" {
    job_script <<< slots
    submit alice qsub -h -t 1 -l nodes=m1+c3 job.sh
    alice qalter -l nodes=m1+c2 "$job"
    alice qrls "$job"
    ran_on 'm1:1 c2:1'
}

@test "an array of unlike parts passes a job that waits for other nodes" {
    occupy 'f[1-2]' --exclusive
    waiting -l nodes=2:bigmem:ppn=8
    echo 'uniq "$PBS_NODEFILE" | xargs > "$PBS_O_WORKDIR/ran.$PBS_ARRAYID"' > array.sh
    submit alice qsub -t 1-3 -l walltime=5:00,nodes=1:master:ppn=2+2:compute:ppn=2 array.sh
    await_job
    assert_match "$(cat ran.{1,2,3} | xargs)" '^(m1 c. c. ?){3}$'
}

@test "a job with counted features has a reservation, also after a restart" {
    occupy 'c[1-4]' --exclusive
    job_script '#PBS -l walltime=1:00:00,nodes=1:master+3' <<< slots
    submit alice sbatch --parsable --exclude f1 job.sh
    eventually has_reserved_for_later
    sandbox stop slurmctld
    sandbox start slurmctld
    eventually has_reserved_for_later
    short_job_runs_on 1:master
    root scancel "$taken"
    ran_on 'm1:1( (c.|f2):1){3}'
}

@test "a job with counted features keeps to the hosts that it named" {
    occupy c3 --exclusive
    job_script '#PBS -l walltime=1:00:00,nodes=m1+c3' <<< slots
    submit alice sbatch --parsable job.sh
    eventually has_reserved_for_later
    root scancel "$taken"
    ran_on 'm1:1 c3:1'
}

@test "an interactive job is matched too, and leaves its idle master to others" {
    occupy 'c[2-4]' --exclusive
    job_script <<< slots
    alice qsub -I -x -l walltime=1:00:00,nodes=1:master+1:ppn=4+2:compute:ppn=2 job.sh < /dev/null > said 2>&1 3>&- &
    local session=$!
    eventually grep -q 'waiting for job' said
    job_number=$(grep -o '[0-9]\+' said | head -n 1)
    eventually has_reserved_for_later
    short_job_runs_on 1:master
    root scancel "$taken"
    wait "$session"
    assert_match "$(< job.out)" '^m1:1 ..:4 c.:2 c.:2$'
}

@test "a job that release 0.1 queued is matched too" {
    local record
    occupy 'c[3-4]' --exclusive
    waiting -h -l nodes=1:ppn=4+2:compute:ppn=2
    stored() { root scontrol show job "$job_number+0" | sed -n 's/^ *AdminComment=nodespec=//p'; }
    is_seen_by_pass() { [[ $(stored) == *divides_exclusions* ]]; }
    eventually is_seen_by_pass
    # That release wrote none of these keys, and fixed the exclusions at submission. Both change in
    # one update, or the pass could come between them and take the list for the owner's.
    record=$(stored | jq -c 'del(.owns_queue, .divides_exclusions, .gate)')
    root scontrol update JobId="$job_number+0" AdminComment="nodespec=$record" ExcNodeList='f[1-2]'
    alice qrls "$job"
    ran_on 'f[12]:4 c1:2 c2:2'
}

@test "with no job to look after, the pass asks for none" {
    loads() { root sdiag | loads_of_all_jobs; }
    is_quiet() {
        local before
        before=$(loads)
        sleep 3
        [[ $(loads) == "$before" ]]
    }
    waiting -l nodes=1:master+1:compute:ppn=2
    ran_on 'm1:1 c.:2'
    eventually is_quiet
}
