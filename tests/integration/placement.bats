# A nodespec, typed or a queue's default, runs on exactly the nodes it names.

load helper
load placement
setup_file() { sandbox_up; }

@test "the master node runs the script, and the compute nodes follow" {
    job_script <<< 'hostname; slots; echo $PBS_NP $PBS_NUM_NODES $PBS_NUM_PPN; srun --het-group=0,1 hostname | wc -l'
    run_job alice qsub -l nodes=1:master:ppn=2+4:compute:ppn=2 job.sh
    assert_equal "$(xargs <<< "$output")" 'm1 m1:2 c1:2 c2:2 c3:2 c4:2 10 5 2 10'
}

@test "a queue's default is a request, which the user's own shape replaces whole" {
    write_policy <<< 'queue "parallel" { defaults = { nodes = "1:master:ppn=2+4:compute:ppn=3", walltime = 600 } }'
    job_script <<< 'slots; echo $PBS_QUEUE $PBS_WALLTIME'
    run_job alice qsub -q parallel < job.sh
    assert_equal "$(xargs <<< "$output")" 'm1:2 c1:3 c2:3 c3:3 c4:3 parallel 600'
    run_job alice qsub -q parallel -l ncpus=5 job.sh
    assert_match "$(xargs <<< "$output")" '^f[12]:5 parallel 600$'
}

@test "each shape gets its slots, in written order, and Slurm holds no other CPUs" {
    assert_placed nodes=4:ppn=2 '^(..:2 ?){4}$'
    assert_placed nodes=1:big_io+2:mem+3:standard '^m1:1 f1:1 f2:1( c.:1){3}$'
    assert_placed nodes=1+1:master '^[cf].:1 m1:1$'
    assert_placed nodes=f2+c3+m1+c1:ppn=2+f2:ppn=2 '^f2:3 c3:1 m1:1 c1:2$'
    assert_placed nodes=c1+c4+c2 '^c1:1 c4:1 c2:1$'
    assert_placed 'nodes=2:ppn=4+1:ppn=3#compute' '^c.:4 c.:4 c.:3$'
    assert_placed nodes=2,host=f2 '^f2:1 ..:1$'
    assert_placed procs=34 '^c1:4 c2:4 c3:4 c4:4 f1:8 f2:8 m1:2$'
    assert_placed procs=9,tpn=4,feature=compute '^c.:4 c.:4 c.:1$'
}

@test "uneven parts keep their counts, typed or in a directive" {
    assert_placed nodes=1:ppn=4+1:ppn=2 '^..:4 ..:2$'
    job_script '#PBS -l nodes=2:ppn=4+1:ppn=3' <<< slots
    run_job alice qsub job.sh
    assert_match "$output" '^..:4 ..:4 ..:3$'
}

@test "memory and time reach Slurm, shared out by slots" {
    job_script <<< :
    submit alice qsub -h -l nodes=1:master+2:mem:ppn=3,mem=7gb,walltime=61 job.sh
    assert_equal "$(alice squeue -h -j "$job_number" -o '%D %C %m %l %r' | sort | xargs)" '1 1 1G 2:00 JobHeldUser 2 6 3G 2:00 JobHeldUser'
    submit alice qsub -h -l walltime=9999:00:00 job.sh
    assert_match "$(alice scontrol show job "$job_number")" TimeLimit=416-15:00:00
    job_script '#PBS -l nodes=1:bigmem:ppn=2,pmem=2gb,walltime=00:10:00' <<< 'slots; scontrol show job $SLURM_JOB_ID'
    run_job alice qsub job.sh
    assert_match "$output" '^f.:2.*TimeLimit=00:10:00.*MinMemoryCPU=2G'
}

@test "what can never run is refused at once, with the cause" {
    job_script <<< :
    assert_refused '3:compute and 2:compute compete.*need 5, but only 4 match' alice qsub -l nodes=3:compute+2:compute job.sh
    assert_equal "$status" 190
    assert_refused 'did you mean compute' alice qsub -l nodes=2:compuet job.sh
    assert_refused 'did you mean parallel' alice qsub -q paralel job.sh
    assert_equal "$status" 172
    assert_refused 'this server is head' alice qsub -q batch@elsewhere job.sh
    assert_refused 'for 34' alice qsub -l procs=35 job.sh
    assert_refused 'nearest match.*65536 MB' alice qsub -l mem=1tb job.sh
}

@test "a property that an admin has just added is known at once" {
    job_script <<< slots
    root scontrol update NodeName=c3 AvailableFeatures=compute,standard,fresh
    root scontrol update NodeName=c3 ActiveFeatures=compute,standard,fresh
    run_job alice qsub -l nodes=1:fresh job.sh
    assert_equal "$output" c3:1
}

@test "a new partition is known even just after an inventory was taken" {
    local name
    for name in new{1..5}; do
        root sh -c "cd /; echo : | qsub -o /dev/null -j oe -q $name 2> /dev/null
            scontrol create PartitionName=$name Nodes=ALL && echo : | qsub -h -o /dev/null -j oe -q $name"
    done
}

@test "a partition's limits hold for the whole job" {
    job_script <<< :
    root scontrol create PartitionName=small Nodes=ALL MaxNodes=2 MaxTime=10
    assert_refused '3 nodes are over the 2' alice qsub -q small -l nodes=1:master+2:compute:ppn=2 job.sh
    assert_refused 'over the 00:10:00' alice qsub -q small -l walltime=601 job.sh
}

@test "a job whose owner changed its shape fails, and says why" {
    job_script <<< 'echo ran'
    submit alice qsub -h -j oe -o log -l nodes=2:ppn=2 job.sh
    alice scontrol update JobId="$job_number" NumNodes=1-1 NumTasks=2 NumCPUs=2
    alice scontrol release "$job_number"
    await_state FAILED
    assert_match "$(< log)" 'did not get what it asked for.*1 nodes, not 2'
    [[ ! -e job.out ]]
    assert_equal "$(root sinfo -h -R)" ''
}
