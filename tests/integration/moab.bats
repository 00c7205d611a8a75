# Moab's and PBS Pro's forms of resources, and the refusals that point to the right one.

load helper
setup_file() { sandbox_up --conf MaxArraySize=50; }

@test "feature=a|b and excludenodes hold for every part" {
    job_script <<< slots
    run_job alice qsub -l 'nodes=2:ppn=2+1:master,feature=bigmem|master' job.sh
    assert_equal "$output" 'f1:2 f2:2 m1:1'
    run_job alice qsub -l 'nodes=1:ppn=3+1:compute,excludenodes=c[1-3]:f1' job.sh
    assert_equal "$output" 'f2:3 c4:1'
    run_job alice qsub -l procs=3 -W x=excludenodes:c[1-4]:f[1-2] -l procs=2 job.sh
    assert_equal "$output" 'm1:2'
    assert_refused 'excludenodes leaves.*only 3 match' alice qsub -l nodes=4:compute,excludenodes=c2 job.sh
    assert_refused 'two ways' alice qsub -l 'feature=a|b:c' job.sh
}

@test "-l depend= is -W depend=" {
    job_script <<< :
    submit alice qsub -h job.sh
    first=$job_number
    submit alice qsub -l "walltime=60,depend=afterok:$job,afterany:$job,nodes=2" job.sh
    assert_match "$(alice squeue -h -j "$job_number" -o '%E %D %l')" "^afterok:$first.*afterany:$first.* 2 1:00$"
}

@test "mem= inside nodes= is for each node, and counts against the queue's maximum" {
    write_policy <<< 'queue "batch" { max = { mem = "3gb" }, defaults = { mem = "100mb" } }'
    job_script <<< :
    submit alice qsub -h -l nodes=2:ppn=2:mem=1gb job.sh
    assert_equal "$(alice squeue -h -j "$job_number" -o '%D %m')" '2 1G'
    assert_refused 'mem: 4gb requested' alice qsub -l nodes=2:mem=2gb job.sh
}

@test "a bare count of nodes points to procs=, and a large array to the limit" {
    job_script <<< :
    assert_refused 'write procs=16$' alice qsub -l nodes=16 job.sh
    assert_refused 'index 50 is not below the limit of 50' alice qsub -t 1-50 job.sh
    assert_equal "$status" 235
}
