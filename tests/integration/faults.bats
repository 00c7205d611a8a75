# Restarts, requeues and a node's death; and what a user can forge.

load helper
setup_file() { sandbox_up --conf SlurmdTimeout=60; }

spec=nodes=1:mem:ppn=3+1:master+2:compute:ppn=2
shape='^f.:3 m1:1 c.:2 c.:2$'
job_files() { root find /run/nodespec -type f; }
none_drained() { assert_equal "$(root sinfo -h -R)" ''; }

@test "queued and running jobs keep their shape over a restart and a reconfigure" {
    local running
    job_script <<< 'slots; until [ -e $PBS_O_WORKDIR/go ]; do sleep 0.1; done; pbsdsh -o hostname | wc -l'
    submit alice qsub -l $spec job.sh
    running=$job
    eventually test -s job.out
    job=$(alice qsub -l $spec -W "depend=afterok:$running" job.sh)
    sandbox stop slurmctld
    sandbox start slurmctld
    root scontrol reconfigure
    touch go
    await_job "$running"
    await_job "$job"
    assert_equal "$(job_state "$running") $(job_state "$job")" 'COMPLETED COMPLETED'
    assert_match "$(head -n 1 job.out)" "$shape"
    assert_equal "$(tail -n 1 job.out)" 8
    run_job alice qsub -l nodes=2 job.sh
    eventually prints '' job_files
}

@test "a requeued job runs its script again, in the same shape" {
    job_script <<< 'slots; [ "$SLURM_RESTART_COUNT" ] || sleep 60'
    submit alice qsub -l $spec job.sh
    eventually test -s job.out
    rm job.out
    root scontrol requeue "$job_number"
    await_state PENDING
    # Nodes refuse a job that starts again in the second that it was stopped.
    root scontrol update JobId="$job_number" StartTime=now+3
    PATIENCE=180 await_job
    assert_match "$(< job.out)" "$shape"
    eventually prints '' job_files
}

@test "a job whose first node dies leaves no file when the node is back" {
    job_script <<< 'slots; sleep 60'
    submit alice qsub -r n -l nodes=c2+1:master job.sh
    eventually test -s job.out
    sandbox crash c2
    root scontrol update NodeName=c2 State=DOWN Reason=dead
    sandbox start c2
    await_job
    eventually prints '' job_files
    root scontrol update NodeName=c2 State=RESUME || true
    job_script <<< slots
    run_job alice qsub -l nodes=c2+1:master job.sh
    assert_equal "$output" 'c2:1 m1:1'
}

@test "a forged request gains nothing" {
    write_policy <<< 'queue "batch" { max = { nodect = 2 } }'
    job_script <<< 'echo $PBS_NP $SLURM_JOB_NUM_NODES'
    assert_refused 'cannot be read' alice sbatch --nodespec-request='{"v":' job.sh
    assert_refused nodect alice sbatch --nodespec-request='{"v":1,"resources":{"nodes":"3"}}' job.sh
    run_job alice sbatch --parsable -N5 -w 'c[1-4]' --nodespec-request='{"v":1,"resources":{"nodes":"1"}}' job.sh 2> /dev/null
    assert_equal "$output" '1 1'
    assert_refused shape alice sbatch --nodespec-request='{"v":1,"components":2,"resources":{"nodes":"1:master+1:mem"}}' \
        -N1 -n1 --ntasks-per-node=1 : -N1 -n1 --ntasks-per-node=1 : -N4 job.sh
}

@test "a job with fewer components than its record fails" {
    job_script <<< 'echo ran'
    submit alice sbatch --parsable -o log --nodespec-request='{"v":1,"components":3,"resources":{"nodes":"1:master+1:mem+1:compute"}}' \
        -N1 -n1 --ntasks-per-node=1 : -N1 -n1 --ntasks-per-node=1 job.sh 2> /dev/null
    await_state FAILED
    assert_match "$(< log)" 'it has 2 parts, not 3'
    none_drained
}

@test "forged variables are stripped, or fail their own step, and drain no node" {
    job_script <<< 'env | grep -c ^NODESPEC_'
    run_job alice env NODESPEC_RECORD='{"v":1}' NODESPEC_JOB=1 NODESPEC_START=1 sbatch --parsable job.sh
    assert_equal "$output" 0
    job_script <<'JOB'
for forged in NODESPEC_RECORD=junk 'NODESPEC_LAYOUT=n[0-99999999]:0:1:1:0:0' 'NODESPEC_LAYOUT=../../etc:0:1:1:0:0'; do
    env "$forged" srun true 2> /dev/null && echo "passed: $forged"
done
NODESPEC_START=1 NODESPEC_START_SLURM_JOB_NODELIST='n[0-9999][0-9999]' srun true 2> /dev/null && echo passed
srun echo well
JOB
    run_job alice qsub job.sh
    assert_equal "$output" well
    none_drained
    eventually prints '' job_files
}

@test "one user can neither change nor redirect another's node file" {
    local file
    job_script <<< 'echo $PBS_NODEFILE; sleep 60'
    submit alice qsub -l nodes=c1:ppn=2 job.sh
    eventually test -s job.out
    file=$(< job.out)
    run ! bob sh -c 'echo x >> "$0" || rm "$0" || ln -s /etc/passwd "$0.new"' "$file"
    submit bob env -C / qsub -l nodes=c1 -j oe -o /dev/null -v "PBS_NODEFILE=$file,SLURM_JOB_ID=$job_number" <<< 'echo x > $PBS_NODEFILE'
    await_job
    assert_equal "$(root cat "$file" | xargs)" 'c1 c1'
}

@test "a node that cannot hold jobs' files is drained, and eats no job" {
    local fault
    for fault in 'chmod 777 /run/nodespec|root alone can write' \
        'mount -t tmpfs -o size=4k,mode=755 none /run/nodespec; echo full > /run/nodespec/x|may be full'; do
        root sh -c "mkdir -p /run/nodespec; ${fault%|*}"
        submit alice qsub -l nodes=c1 -j oe -o log <<< 'echo ran'
        eventually grep -qs 'goes back to its queue' log
        await_state PENDING
        root sh -c 'umount /run/nodespec; chmod 755 /run/nodespec' 2> /dev/null
        assert_match "$(root sinfo -h -R -o '%N %E')" "^c1 nodespec: .*${fault#*|}"
        root scontrol update NodeName=c1 State=RESUME
        root scontrol update JobId="$job_number" StartTime=now+3
        await_job
        assert_equal "$(tail -n 1 log)" ran
        rm log
    done
}

@test "a user who fills the folder for jobs' files drains no node" {
    root sh -c 'mkdir -p /run/nodespec; mount -t tmpfs -o size=1m,mode=755 none /run/nodespec'
    job_script <<< 'cat /dev/zero >> $NODESPEC_TASK_FILE; sleep 60'
    submit alice qsub -l nodes=c1 job.sh
    eventually test -s job.out
    submit alice qsub -r n -l nodes=c1 -j oe -o log <<< :
    await_state FAILED
    root umount --lazy /run/nodespec
    assert_match "$(< log)" 'may be full'
    none_drained
}
