# The options that say when and how a job is scheduled; PBS Pro's select; interactive jobs.

load helper
setup_file() { sandbox_up --conf Licenses=matlab:2; }

shown() { alice scontrol show job "$job_number"; }

@test "options reach every component" {
    local component
    submit alice qsub -a 203001020304 -A proj -r n -p -7 -n -m abe -M ann@example.org -l nodes=1:master+1:mem:ppn=2,software=matlab+2 <<< :
    for component in 0 1; do
        assert_match "$(alice scontrol show job "$job_number+$component")" 'Nice=7 Account=proj.*Requeue=0.*EligibleTime=2030-01-02T03:04:00.*OverSubscribe=NO'
    done
    assert_match "$(shown)" 'Licenses=matlab:2.*MailUser=ann@example.org MailType=BEGIN,END,FAIL.*Licenses=\(null\)'
}

@test "what Slurm lacks is refused in Torque's terms" {
    assert_refused 'no such licence' alice qsub -l gres=matlab:3 <<< :
    assert_refused 'advres: there is no such reservation' alice qsub -W x=advres:none <<< :
    assert_refused 'not as bob' alice qsub -u bob <<< :
    assert_refused 'not as bob' alice qsub -P bob <<< :
    assert_refused 'in no group named bob' alice qsub -W group_list=bob <<< :
}

@test "a job runs in its reservation, and with another of its user's groups" {
    root scontrol create reservation ReservationName=r1 Nodes=f2 Users=alice StartTime=now Duration=10
    root sh -c 'echo lab:x:4321:alice >> /etc/group'
    job_script <<< 'hostname; id -gn'
    run_job alice qsub -l advres=r1 -W group_list=lab job.sh
    root scontrol delete ReservationName=r1
    assert_equal "$(xargs <<< "$output")" 'f2 lab'
}

@test "parts that compete are kept apart within their reservation" {
    root scontrol create reservation ReservationName=r2 Nodes='c[3-4],f2' Users=alice StartTime=now Duration=10
    job_script <<< slots
    run_job alice qsub -l nodes=1+2:compute,advres=r2 job.sh
    assert_equal "$output" 'f2:1 c3:1 c4:1'
    assert_refused 'only 3 match in partition batch and reservation r2' alice qsub -l nodes=4,advres=r2 job.sh
    root scontrol delete ReservationName=r2
}

@test "dependencies hold between heterogeneous jobs, and one that never can is removed" {
    local spec=nodes=1:master+1:mem:ppn=2 parent never
    submit alice qsub -h -l $spec <<< 'exit 1'
    parent=$job
    submit alice qsub -l $spec -W "depend=afterok:$parent" <<< :
    never=$job
    job_script <<< 'echo ran'
    submit alice qsub -l $spec -W "depend=afternotok:$parent,afterany:$parent" job.sh
    assert_equal "$(job_state "$job")" PENDING
    alice scontrol release "${parent%.*}"
    eventually prints ran cat job.out
    await_state CANCELLED "$never"
    run_job alice qsub -W "depend=afternotok:$parent" job.sh
    assert_refused 'job 9999 does not exist' alice qsub -W depend=afterany:9999 job.sh
    assert_equal "$status" 208
    assert_refused 'not an array' alice qsub -W "depend=afterokarray:$parent" job.sh
}

@test "afternotokarray holds only if every element fails" {
    local some all
    some=$(alice qsub -t 0-1 <<< 'exit $PBS_ARRAYID')
    all=$(alice qsub -t 1-2 <<< 'exit $PBS_ARRAYID')
    submit alice qsub -W "depend=afternotokarray:$some" <<< :
    await_state CANCELLED
    submit alice qsub -W "depend=afternotokarray:$all" <<< :
    await_state COMPLETED
    some=$(alice qsub -h -t 1-2 <<< 'exit $PBS_ARRAYID')
    submit alice qsub -h <<< :
    alice qalter -W "depend=afternotokarray:$some" "$job"
    assert_match "$(root squeue -h -j "$job_number" -o %E)" '_1.*afternotok:[0-9]+_2'
}

@test "select gives mpiprocs lines for each chunk, which share nodes unless scattered" {
    job_script <<< 'slots; echo $NCPUS $OMP_NUM_THREADS $(squeue -h -j $SLURM_JOB_ID -o %C); srun hostname | wc -l'
    run_job alice qsub -l select=2:ncpus=4:mpiprocs=2:ompthreads=2,place=scatter job.sh
    assert_match "$(xargs <<< "$output")" '^..:2 ..:2 2 2 8 4$'
    run_job alice qsub -l select=4:ncpus=4:mpiprocs=2:ompthreads=2:mem=20gb job.sh
    assert_equal "$(xargs <<< "$output")" 'f1:4 f2:4 2 2 16 8'
    run_job alice qsub -l select=ncpus=2:host=m1+6:ncpus=2:compute=true job.sh
    assert_match "$(xargs <<< "$output")" '^m1:1( c.:2){3} 2 2 2 12 1$'
}

# interactive QSUB_ARGUMENTS KEYS: types the keys once the shell has its prompt.
interactive() {
    # shellcheck disable=SC2094 # the keys wait for what is on the screen
    { eventually grep -qsE 'alice@|completed' screen && echo "$2" && eventually grep -qs completed screen; } |
        alice script -qefc "qsub -I $1" /dev/null > screen
}

@test "qsub -I gives a shell on the first node, with the job's variables and its exit status" {
    local keys='echo "at=$(hostname)/$PWD/$PBS_NP/$PBS_ENVIRONMENT/$A/$(srun --het-group=0,1 hostname | wc -l)"; exit 3'
    run interactive '-v A=1 -d . -l nodes=1:bigmem:ppn=3+1:master' "$keys"
    assert_equal "$status" 3
    assert_match "$(< screen)" "waiting for job [0-9]+.head to start.*ready.*at=f./$PWD/4/PBS_INTERACTIVE/1/4.*completed"
}

@test "qsub -I -x runs a script there, and srun has the whole job" {
    job_script '#PBS -l procs=11' <<< 'wc -l < $PBS_NODEFILE; srun hostname | sort | diff - <(sort $PBS_NODEFILE)'
    interactive '-x job.sh' '' || fail "$(cat screen job.out)"
    assert_equal "$(< job.out)" 11
    assert_refused 'must be a terminal' alice qsub -I < /dev/null
}

@test "qsub -I fails if its job is deleted" {
    run ! interactive '' 'qdel $PBS_JOBID; sleep 30'
    assert_match "$(< screen)" completed
}
