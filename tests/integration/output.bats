# Where a job's output goes, and arrays.

load helper
setup_file() { sandbox_up; }

speak() { submit alice qsub "$@" <<< 'echo out; echo err >&2' && await_job; }

@test "output has Torque's names and mode" {
    speak
    assert_equal "$(stat -c '%n %a' STDIN.* | xargs) $(cat STDIN.* | xargs)" "STDIN.e$job_number 600 STDIN.o$job_number 600 err out"
    speak -N both -j eo -W umask=022
    assert_equal "$(stat -c '%n %a' both.*) $(xargs < "both.e$job_number")" "both.e$job_number 644 out err"
}

@test "a folder, a host, variables, blanks and % all lead where they say" {
    alice mkdir 'my logs'
    speak -N a -o 'my logs' -e "head:$PWD"'/${PBS_JOBNAME} $X.$PBS_JOBID.100%j' -v X=x
    assert_equal "$(cat "my logs/a.o$job_number" "a x.$job.100%j" | xargs)" 'out err'
    speak -N kept -k o -e \~/tilde
    assert_equal "$(cat "$SANDBOX/home/alice/"{"kept.o$job_number",tilde} | xargs)" 'out err'
}

@test "output that would be lost is refused" {
    job_script <<< :
    assert_refused 'nowhere/ does not exist' alice qsub -o nowhere/x job.sh
    assert_refused 'cannot write' alice qsub -e /etc/x job.sh
    assert_refused 'NOSUCH has no value' alice qsub -o 'a$NOSUCH' job.sh
    assert_refused "file's name" alice qsub -o '$PBS_JOBID/x' job.sh
    alice mkdir 1
    assert_refused '2/ does not exist' alice qsub -t 1-2 -o '$PBS_ARRAYID/x' job.sh
}

@test "a Windows client finds its files where it asked for them" {
    assert_refused 'path map in nodespec.lua' alice qsub -o 'H:\logs\x' <<< :
    write_policy <<< "windows { paths = { ['H:'] = '$PWD', ['\\\\\\\\files\\\\lab'] = '$PWD' }, variables = { 'STORE' } }"
    alice mkdir -p logs/run
    printf '%s\r\n' "#PBS -j oe -o H:\\logs\\" '#PBS -d \\Files\lab\logs\run' 'echo $PWD $STORE "$OTHER"' > job.sh
    submit alice qsub -v 'STORE=h:\logs,OTHER=H:\x' job.sh
    await_job
    assert_equal "$(< "logs/job.sh.o$job_number")" "$PWD/logs/run $PWD/logs H:\\x"
}

@test "an array has Torque's ids, names and files, and a job can wait for it" {
    local array
    submit alice qsub -N a -j oe -t 1,3-4%2 <<< 'echo $PBS_JOBID $PBS_ARRAYID $PBS_JOBNAME'
    array=$job_number
    assert_equal "$job" "${array}[].head"
    job_script <<< "cat $PWD/a.o$array-{1,3,4}"
    run_job alice qsub -W "depend=afterokarray:$job" job.sh
    assert_equal "$(xargs <<< "$output")" "${array}[1].head 1 a-1 ${array}[3].head 3 a-3 ${array}[4].head 4 a-4"
}

@test "an array of unlike chunks is one job, where that is exact" {
    job_script <<< 'hostname; slots'
    run_job alice qsub -t 7 -l nodes=1:mem:ppn=2+2:compute:ppn=2+m1:ppn=2 job.sh
    assert_match "$(xargs <<< "$output")" '^(f.) f.:2 c.:2 c.:2 m1:2$'
    run_job alice qsub -t 7 -l nodes=f2+c4+c2+1:master job.sh
    assert_equal "$(xargs <<< "$output")" 'f2 f2:1 c4:1 c2:1 m1:1'
    assert_refused 'an array must be one Slurm job' alice qsub -t 1-2 -l nodes=1:master+1:mem:ppn=2 job.sh
    assert_refused MaxArraySize alice qsub -t 5000 job.sh
    assert_equal "$status" 235
}

@test "PBS Pro's array has its own variables and files" {
    submit alice qsub -N p -j oe -J 2-6:4 <<< 'echo $PBS_ARRAY_INDEX $PBS_JOBNAME $PBS_ARRAY_ID'
    await_job
    assert_equal "$(cat "p.o$job_number".{2,6} | xargs)" "2 p $job 6 p $job"
}

@test "a pipe, a script with no #! and joined values work, and the id has its server" {
    printf '#PBS -N plain\necho $SLURM_JOB_CPUS_PER_NODE\n' > j.pbs
    run --separate-stderr alice qsub -lnodes=1:ppn=2 j.pbs -joe -l walltime=00:05:00
    assert_match "$output$stderr" '^([0-9]+)\.head$'
    eventually prints 2 cat "plain.o${BASH_REMATCH[1]}"
    assert_match "$(alice qstat -f "${output%%.*}")" "^Job Id: $output"
    assert_equal "$(alice qsub -z j.pbs)" ''
    run ! alice sh -c 'qsub j.pbs <&- >&-'
    assert_match "$output" 'cannot write the output'
}

@test "a file that is no script, or too large, is refused" {
    assert_refused 'not a script' alice qsub /bin/true
    assert_refused 'over the limit of 4000000' alice qsub /dev/zero
    assert_refused 'cannot read' alice qsub .
    assert_refused 'empty' alice qsub < /dev/null
    assert_refused 'with -F' alice qsub /bin/true extra
}
