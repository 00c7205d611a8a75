# How a job starts: its folder, shell, variables, arguments and limits.

load helper
setup_file() { sandbox_up; }
teardown() {
    rm -f "$SANDBOX/home/alice/.bash_profile"
    reset_cluster
}

@test "the job has Torque's variables, and none of the submitter's" {
    local home
    home=$(alice printenv HOME)
    job_script <<< 'env | grep -E "^(PBS_|LEAK|HOME|USER|PWD)" | sort; umask'
    run_job alice env LEAK=1 qsub -N sim -l nodes=2:ppn=3,walltime=10:00 job.sh
    for entry in "HOME=$home" "PWD=$home" USER=alice PBS_ENVIRONMENT=PBS_BATCH "PBS_JOBID=$job" PBS_JOBNAME=sim \
        PBS_NODENUM=0 PBS_NP=6 PBS_NUM_NODES=2 PBS_NUM_PPN=3 "PBS_O_HOME=$home" PBS_O_HOST=head PBS_O_LOGNAME=alice \
        PBS_O_QUEUE=batch PBS_O_SERVER=head "PBS_O_WORKDIR=$PWD" PBS_QUEUE=batch PBS_TASKNUM=1 PBS_VERSION=TORQUE-6.1.3 \
        PBS_VNODENUM=0 PBS_WALLTIME=600 0077; do
        grep -qFx -- "$entry" job.out || fail "lacks $entry"
    done
    [[ $output != *LEAK* ]]
}

@test "the node file is root's, and goes when the job ends or is killed" {
    job_script <<< 'stat -c "%U %a" $PBS_NODEFILE; echo $PBS_NODEFILE; sleep ${NAP:-0}'
    run_job alice qsub job.sh
    assert_equal "${lines[0]}" 'root 644'
    submit alice qsub -v NAP=60 job.sh
    eventually grep -qs / job.out
    alice scancel --signal=KILL "$job_number"
    await_job
    eventually prints '' root find "$(dirname "${lines[1]}")" -type f
}

@test "a login shell reads the profile, and the first line picks the interpreter" {
    echo 'export FROM=profile' > "$SANDBOX/home/alice/.bash_profile"
    printf '#!/usr/bin/perl\n#PBS -j oe -o job.out\nprint "$ENV{FROM} line ", __LINE__; exit 3\n' > job.pl
    run_job alice qsub job.pl
    assert_equal "$output" 'profile line 3'
    assert_match "$(alice scontrol show job "$job_number")" ExitCode=3:0
    run_job alice qsub -j oe -o job.out -S /bin/bash@elsewhere,/bin/dash <<< 'echo $SHELL ${BASH_VERSION:-plain}'
    assert_equal "$output" '/bin/dash plain'
}

@test "tcsh is a login shell too" {
    echo 'setenv FROM login' > "$SANDBOX/home/alice/.login"
    job_script <<< 'echo "$FROM [$1]"'
    run_job alice qsub -S /usr/bin/tcsh -F "'a !b'" job.sh
    assert_equal "$output" 'login [a !b]'
}

@test "a script saved on Windows runs like a clean one" {
    printf '\xef\xbb\xbf#!/bin/sh\r\n#PBS -l nodes=2\r\n#PBS -joe -o job.out\r\necho "$PBS_NP"\r\necho two\r\n' > job.sh
    run_job alice qsub job.sh
    assert_equal "$output" $'2\ntwo'
}

@test "-V passes all variables and functions, and -v wins over it" {
    job_script <<< 'printf "[%s]" "$A" "$B" "$C" "$DISPLAY" "$PBS_O_WORKDIR"; f'
    run_job alice env A=$'x,y\nz' B=env C=1 DISPLAY=:7 PBS_O_WORKDIR=/stale 'BASH_FUNC_f%%=() { echo f; }' qsub -V -v "B='p,q'" job.sh
    assert_equal "$output" $'[x,y\nz][p,q][1][:7]'"[$PWD]f"
    assert_refused 'in quotes' alice qsub -v A=x,y,B=2 job.sh
}

@test "no text in any option reaches a shell" {
    local text='a;touch${IFS}MARK`touch${IFS}MARK`$(id)'\''"' folder
    folder=$PWD/$text' b'
    alice mkdir "$folder"
    job_script <<< 'printf "%s\n" "$PWD" "$PBS_JOBNAME" "$A" "$@"'
    run_job alice env A="$text" qsub -d "$folder" -N "$text" -A "$text" -v A -F '$(touch MARK); `id` "$PBS_NP x" '\''$HOME'\'' *' job.sh
    assert_equal "$output" "$(printf '%s\n' "$folder" "$text" "$text" '$(touch' 'MARK);' '`id`' '1 x' '$HOME' '*')"
    assert_equal "$(find "$SANDBOX/home" -name MARK)" ''
}

@test "-w moves the work folder and the output, but the job starts at home" {
    alice mkdir sub
    job_script <<< 'echo $PBS_O_WORKDIR $PWD'
    run_job alice qsub -w sub job.sh
    assert_equal "$output" "$PWD/sub $(alice printenv HOME)"
    [[ -e sub/job.sh.o$job_number ]]
    assert_refused 'not a folder' alice qsub -d nowhere job.sh
}

@test "limits on processes hold in the script and in its steps" {
    job_script <<< 'show="ulimit -t; ulimit -v; ulimit -f; nice"; bash -c "$show"; srun bash -c "$show"'
    run_job alice qsub -l cput=10:00,pvmem=4gb,file=1mb,nice=19 job.sh
    assert_equal "$(xargs <<< "$output")" '600 4194304 1024 19 600 4194304 1024 19'
}

@test "a job submitted from a job inherits nothing of its shape" {
    job_script <<< 'echo ${PBS_NP:-native} ${OMP_NUM_THREADS:-unset} $(srun hostname | wc -l)'
    local inner
    for inner in 'qsub -V -l nodes=2:compute job.sh|2 1 2' 'sbatch -N1 -n1 --ntasks-per-node=1 job.sh|native unset 1'; do
        submit alice qsub -d . -l nodes=1:master:ppn=2+1:mem:ppn=3 <<< "${inner%|*}"
        eventually prints "${inner#*|}" cat job.out
    done
}

@test "a native job is left alone" {
    job_script <<< 'echo $PWD $SLURM_NTASKS; env | grep -E "^(PBS_|NODESPEC_|OMP)" | grep -v =--external-launcher'
    run_job alice sbatch --parsable -n3 job.sh
    assert_equal "$output" "$PWD 3"
    [[ $(alice scontrol show job "$job_number") != *AdminComment* ]]
}

@test "a variable for the job does not steer its submission" {
    job_script <<< 'echo $SBATCH_TIMELIMIT $LD_LIBRARY_PATH $TZ $PBS_WALLTIME $(ulimit -Sn)'
    submit alice sh -c 'ulimit -Sn 99; qsub -a 203501021530 -v SBATCH_TIMELIMIT=7,LD_LIBRARY_PATH=/a,TZ=XYZ-5 job.sh'
    assert_match "$(alice scontrol show job "$job_number")" 'TimeLimit=UNLIMITED.*EligibleTime=2035-01-02T15:30:00'
    alice scontrol update "job=$job_number" StartTime=now
    await_job
    assert_match "$(< job.out)" '^7 /a XYZ-5 [0-9]{3,}$'
}
