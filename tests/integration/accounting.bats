# A site with slurmdbd, whose accounts, QOS and partitions have limits of their own.

load helper
load status

setup_file() {
    sandbox_up --service slurmdbd --conf AccountingStorageEnforce=associations,limits,qos \
        --conf AccountingStoreFlags=job_comment --conf EnforcePartLimits=ALL \
        --conf 'PartitionName=paid Nodes=ALL AllowAccounts=bio' --conf 'PartitionName=staff Nodes=ALL AllowGroups=bob' \
        --conf 'PartitionName=closed Nodes=ALL State=INACTIVE' 2> "$BATS_FILE_TMPDIR/said" || {
        grep 'allowed number of columns (=0)' "$BATS_FILE_TMPDIR/said" || fail "$(< "$BATS_FILE_TMPDIR/said")"
        unset SANDBOX
        return
    }
    root sacctmgr -iQ add account phys,bio,chem
    root sacctmgr -iQ add qos fast
    root sacctmgr -iQ add qos small MaxTRESPerJob=cpu=4 MaxWall=10 Flags=DenyOnLimit
    root sacctmgr -iQ add user alice account=phys,bio DefaultAccount=phys qos=normal,small
    eventually alice sbatch --test-only -A bio --qos small --wrap true
}

setup() {
    [[ ${SANDBOX:-} ]] || skip 'slurmdbd cannot start with this libmariadb, which allows a result no columns'
    enter_test_folder
}

@test "a queue's account and QOS reach every component, and the job's own win" {
    write_policy <<< 'queue "lab" { partition = "paid", account = "bio", qos = "small" }'
    job_script <<< 'slots; squeue -h -j $SLURM_JOB_ID -o "%a %q"; echo $PBS_WALLTIME'
    run_job alice qsub -q lab -l nodes=1:master+1:compute:ppn=2 job.sh
    assert_match "$(xargs <<< "$output")" '^m1:1 c.:2 bio small bio small 600$'
    eventually prints 'bio|small|COMPLETED' alice sacct -nPX -j "$job_number+0" -o account,qos,state
    assert_match "$(alice sacct -nPX -j "$job_number+0" -o admincomment)" '"queue":"lab"'
    run_job alice qsub -q lab -l qos=normal job.sh
    assert_equal "${lines[1]}" 'bio normal'
    run_job alice qsub -P bio job.sh
    assert_equal "${lines[1]}" 'bio normal'
    run_job alice qsub -P alice job.sh
    assert_equal "${lines[1]}" 'phys normal'
}

@test "what Slurm refuses is refused with the cause, the fix and Torque's status" {
    job_script <<< :
    assert_exits 159 'account is not yours' alice qsub -A chem job.sh
    assert_exits 159 'not open to this queue' alice qsub -q paid job.sh
    assert_exits 159 'not open to your groups' alice qsub -q staff job.sh
    assert_exits 175 'takes no jobs now' alice qsub -q closed job.sh
    assert_exits 159 'not yours to use' alice qsub -l qos=fast job.sh
    assert_exits 190 'ask for less.*QOSMaxCpuPerJobLimit' alice qsub -l qos=small,nodes=2:ppn=4 job.sh
    assert_exits 190 'ask for less.*QOSMaxWall' alice qsub -l qos=small,walltime=1:00:00 job.sh
    run -190 alice qsub -l qos=small,nodes=1:master:ppn=2+1:compute:ppn=4 job.sh
    assert_equal "$(root squeue -h)" ''
}

@test "qalter and qmove change the account and QOS that Slurm charges" {
    write_policy <<< 'queue "brief" { partition = "batch", qos = "small" }'
    sleeper -h -l walltime=5:00,nodes=1:master+1:compute:ppn=2
    assert_exits 168 account alice qalter -A chem "$job"
    alice qalter -A bio "$job"
    alice qmove brief "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o '%a %q' | xargs)" 'bio small bio small'
    alice qmove batch "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o %q | xargs)" 'normal normal'
    root sacctmgr -iQ modify user alice account=bio set qos+=fast DefaultQOS=fast
    eventually alice sbatch --test-only -A bio --qos fast --wrap true
    alice qmove brief "$job"
    alice qmove batch "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o %q | xargs)" 'fast fast'
}

@test "the doctor names the limits under which a job would wait for ever, and its fixes work" {
    write_policy <<< 'queue "odd" { qos = "nosuch" } queue "even" { qos = "Small" }'
    sed -i /^EnforcePartLimits/d "$SANDBOX/etc/slurm.conf"
    root scontrol reconfigure
    run -1 root nodespec doctor
    assert_match "$output" 'partition paid: .*waits for ever.*EnforcePartLimits=ALL'
    assert_match "$output" 'error +queue odd: Slurm has no QOS nosuch'
    [[ $output != *'no QOS Small'* ]]
    assert_match "$output" 'fix: (sacctmgr modify qos [a-z,]+ set Flags\+=DenyOnLimit)'
    root sh -c "${BASH_REMATCH[1]} -i"
    echo EnforcePartLimits=ALL >> "$SANDBOX/etc/slurm.conf"
    root scontrol reconfigure
    eventually root sh -c 'nodespec doctor | grep -c "for ever" | grep -x 0'
}
