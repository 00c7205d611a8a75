# Torque-style jobs through plain sbatch, and through nodespec-sbatch.

load helper
setup_file() { sandbox_up; }

report='hostname; slots; srun hostname | wc -l'

@test "sbatch runs #PBS lines exactly, where they fit one job" {
    job_script '#PBS -l nodes=1:master:ppn=2+2:compute:ppn=2' <<< "$report"'; echo $PWD $PBS_O_WORKDIR'
    run_job alice sbatch --parsable job.sh
    assert_match "$(xargs <<< "$output")" "^m1 m1:2 c.:2 c.:2 6 $PWD $PWD\$"
    job_script '#PBS -l nodes=1:master+2:compute:ppn=3' <<< :
    assert_refused 'submit it with qsub' alice sbatch job.sh
    job_script '#PBS -l nodes=2,wallitme=10' <<< :
    assert_refused 'line 2: wallitme: unknown resource' alice sbatch job.sh
}

@test "sbatch's misreadings of #PBS lines are undone" {
    job_script '#PBS -l procs=5,walltime=90,cput=10:00:00,pmem=200mb,file=1tb' '#PBS -p 5 -r n -j oe -N a' '#PBS -o $PBS_JOBID.log' <<< :
    run_job alice sbatch --parsable job.sh
    assert_match "$(alice scontrol show job "$job_number")" 'Nice=0.*Requeue=0.*TimeLimit=00:02:00.*NumCPUs=5 .*MinMemoryCPU=200M MinTmpDiskNode=0'
    [[ -e $job_number.head.log ]]
}

@test "sbatch's own options win, on the command line and in #SBATCH lines" {
    job_script '#SBATCH -t 7 -J mine' '#PBS -l nodes=2:compute:ppn=2,walltime=60 -N theirs -q batch' <<< "$report"'; echo $PBS_JOBNAME $PBS_QUEUE $PBS_WALLTIME'
    run_job alice sbatch --parsable --comment 'not -n 1' -N3 -p parallel job.sh -n 1
    assert_match "$(xargs <<< "$output")" '^c. c.:2 c.:2 c.:2 6 mine parallel 420$'
}

@test "--nodespec needs no #PBS line, and --ignore-pbs makes a job native" {
    run_job alice sbatch --parsable -o job.out --nodespec=2:mem:ppn=3 --wrap 'echo -n 1 $PBS_NP'
    assert_equal "$output" '1 6'
    job_script '#PBS -l nodes=2' <<< 'echo ${PBS_NP:-native} $SLURM_JOB_NUM_NODES'
    run_job alice sbatch --parsable --ignore-pbs job.sh
    assert_equal "$output" 'native 1'
    assert_refused 'use qsub -I' alice salloc --nodespec=2 true
}

@test "nodespec-sbatch adds components, as Open OnDemand calls it" {
    job_script <<< 'slots; srun --het-group=0,1 hostname | wc -l; squeue -h -j $SLURM_JOB_ID -o "%j %P %l"'
    run_job alice nodespec-sbatch -J app -p parallel -t 5 --export NONE --nodespec=1:master+1:mem:ppn=5 --parsable < job.sh
    assert_match "$job $(xargs <<< "$output")" '^[0-9]+ m1:1 f.:5 6 app parallel 5:00 app parallel 5:00$'
    assert_refused compete alice nodespec-sbatch --nodespec=1:master+1:big_io job.sh
}

@test "nodespec-sbatch reads #PBS lines that sbatch cannot, and passes arguments on" {
    alice mkdir sub
    job_script '#PBS -l nodes=1:master+2:compute -d sub -v A=1 -S /bin/sh' <<< 'slots; echo ${SLURM_HET_SIZE:-one} $PWD $A $SLURM_JOB_NAME "$@"'
    sed -i 's/$/\r/' job.sh
    run_job alice nodespec-sbatch job.sh -n 'a b' 2> said
    assert_match "$(xargs <<< "$output")" "^m1:1 c.:1 c.:1 one $PWD/sub 1 job.sh -n a b\$"
    assert_match "$(< said)" '-S has no effect under sbatch'
}

@test "nodespec-sbatch hands a native job to sbatch" {
    job_script <<< 'echo ${PBS_NP:-native} $SLURM_NTASKS'
    run_job alice nodespec-sbatch -n3 < job.sh
    assert_equal "$job $output" "Submitted batch job $job_number native 3"
}

@test "lines that sbatch itself would exit on mean what they mean to qsub" {
    alice mkdir sub
    job_script '#PBS -a 209901022359 -p -100 -m f -M ann@example.org -P lab' <<< :
    submit alice sbatch --parsable job.sh
    assert_match "$(alice scontrol show job "$job_number")" 'Nice=100 Account=lab .*EligibleTime=2099-01-02T23:59:00.*MailUser=ann@example.org MailType=FAIL'
    job_script '#PBS -h -d sub -v A=1,B -W umask=027 -l procs=2' <<< 'echo $PWD $A $B $C $(umask) $PBS_NP ${SBATCH_IGNORE_PBS:-unset}'
    submit alice env B=2 C=3 sbatch --parsable < job.sh
    alice qrls "$job"
    await_job
    assert_equal "$(< job.out)" "$PWD/sub 1 2 3 0027 2 unset"
}

@test "sbatch refuses what qsub refuses, in the same words" {
    local line
    for line in '-W depend=afterok:99999' '-o gone/log' '-d gone' '-a 2460' "-A $(printf %01025d 0)"; do
        job_script "#PBS $line" <<< :
        assert_refused . alice qsub job.sh
        words=${stderr#qsub: }
        assert_refused . alice sbatch job.sh
        assert_equal "${stderr##sbatch: }" "${words/#job.sh:/line }"
        assert_refused . alice sh -c 'cat job.sh | sbatch'
    done
}

@test "sbatch's standard input stays whole, for a native script and for the next command" {
    job_script '#BSUB -n 3' <<< 'echo ${PBS_NP:-native} $SLURM_NTASKS'
    run_job alice sh -c 'cat job.sh | sbatch --parsable'
    assert_equal "$output" 'native 3'
    job_script '#PBS -h' <<< :
    assert_equal "$(alice sh -c 'echo rest | { sbatch -Q job.sh; cat; }')" rest
}

@test "nodespec-sbatch gives per-node options to every component" {
    job_script '#SBATCH --threads-per-core=1' <<< :
    submit alice nodespec-sbatch -H --parsable --contiguous --ntasks-per-core=1 --nodespec=1:master+1:mem:ppn=5 job.sh
    run alice scontrol --oneliner show job "$job_number"
    assert_equal "$(grep -c 'ReqB:S:C:T=0:0:\*:1 .*NtasksPerN:B:S:C=[15]:0:\*:1 .*Contiguous=1' <<< "$output")" 2
}

@test "nodespec-sbatch-all puts a job that asks for nothing under the policy" {
    write_policy <<'LUA'
queue "any" { route = { "wide" } }
queue "wide" { partition = "batch", defaults = { nodes = "1:master+2:compute:ppn=3" } }
queue "closed" { partition = "batch", users = { "bob" } }
LUA
    job_script <<< 'slots; echo $PBS_QUEUE $PBS_WALLTIME'
    run_job alice nodespec-sbatch-all -p any -t 5 --export NONE --parsable < job.sh
    assert_match "$(xargs <<< "$output")" '^m1:1 c.:3 c.:3 wide 300$'
    assert_refused 'do not admit' alice nodespec-sbatch-all -p closed --ignore-pbs --wrap true
}
