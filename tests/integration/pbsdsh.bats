# pbsdsh, on nodes with two threads a core and with GPUs.

load helper
load workers

setup_file() {
    sandbox_up --threads 2 --gpus 'f[1-2]=2'
    printf '%s\n' '#!/bin/sh' 'echo $(hostname):$PBS_NODENUM:$PBS_VNODENUM:$PBS_TASKNUM' \
        > "$SANDBOX/home/alice/task"
    chmod 755 "$SANDBOX/home/alice/task"
}

spec=nodes=m1:ppn=2+c3:ppn=3+c1

@test "options select slots, and tasks are numbered through the job" {
    worker_script <<'END'
for options in '' -u '-c 3' '-n 3' '-h c1' '-u -c 2' '-u -n 2'; do show pbsdsh -o $options -- ./task; done
pbsdsh -o -s -c 3 ./task | xargs
END
    run_job alice qsub -l $spec job.sh
    assert_lines 'c1:2:5:7 c3:1:2:4 c3:1:3:5 c3:1:4:6 m1:0:0:2 m1:0:1:3' \
        'c1:2:5:10 c3:1:2:9 m1:0:0:8' 'c3:1:2:13 m1:0:0:11 m1:0:1:12' c3:1:3:14 c1:2:5:15 \
        'c3:1:2:17 m1:0:0:16' c1:2:5:18 'm1:0:0:19 m1:0:1:20 c3:1:2:21'
}

@test "a failing task is named, and fails pbsdsh" {
    worker_script <<'END'
pbsdsh -o -c 3 sh -c 'exit $PBS_VNODENUM' 2>&1 | sort; echo ${PIPESTATUS[0]}
pbsdsh -o -n 2 sh -c 'printf unfinished >&2; kill -9 $$'; echo $?
pbsdsh -o -n 2 'echo hi'; echo $?
pbsdsh -v -n 5 true; echo $?
END
    run_job alice qsub -l $spec job.sh
    assert_lines 'pbsdsh(): task 1 exit status 1' 'pbsdsh(): task 2 exit status 2' 2 \
        'unfinishedpbsdsh(): task 2 exit status 265' 137 \
        'PBS: echo hi: No such file or directory' 'pbsdsh(): task 2 exit status 254' 254 \
        'pbsdsh(): spawned task 5' 'pbsdsh(): task 5 exit status 0' 0
}

@test "tasks start in the home folder, with the job's first environment and no input" {
    worker_script <<'END'
cd /; export MINE=script
say='echo $PWD/$PASSED/$MINE/$X/$(cat)'
for options in '' -E '-e MINE,X=1' '-e PATH=/bin'; do echo input | pbsdsh -o -n 2 $options sh -c "$say"; done
pbsdsh -o -n 2 printf '[%s]' '$HOME' 'a  b' : '' -n; echo
END
    run_job alice qsub -v PASSED=qsub -l $spec job.sh
    home=$SANDBOX/home/alice
    assert_lines "$home/qsub///" "$home/qsub/script//" "$home/qsub/script/1/" "$home/qsub///" \
        '[$HOME][a  b][:][][-n]'
}

@test "without -o, output goes to the job's own files" {
    worker_script <<< "pbsdsh -n 2 sh -c 'echo out; echo err >&2'"
    run_job alice qsub -o 'o %j' -e e -l $spec job.sh
    assert_equal "$output/$(< 'o %j')/$(< e)" /out/err
}

@test "bad options are refused" {
    worker_script <<'END'
for options in '-c 7' '-c 0' '-n 6' '-n x' '-h f1' '-c 2 -n 1' '-e 1=2' -z; do
    pbsdsh $options true && echo accepted
done
END
    run_job alice qsub -l $spec job.sh
    assert_lines 'pbsdsh: only 6 nodes available; give -c at most 6' \
        'pbsdsh: -c 0: give a number from 1 to 6' \
        'pbsdsh: only 6 nodes available; give -n at most 5' \
        'pbsdsh: -n x: give a number from 0 to 5' \
        'pbsdsh: f1 not found; use a host from $PBS_NODEFILE' \
        'pbsdsh: -c and -n exclude each other; give one' \
        "pbsdsh: -e: '1' is not a variable's name; write NAME or NAME=VALUE" \
        'pbsdsh: unknown option -z; see pbsdsh --help'
    assert_refused 'not executing under PBS' alice pbsdsh hostname
    assert_refused 'must specify a program' alice pbsdsh
}

@test "several run at once, beside a step that holds the whole job, in every kind of job" {
    worker_script <<'END'
cd $(mktemp -d -p ~)
srun sh -c "touch held; exec sleep 600" 2> /dev/null &
until [ -e held ]; do sleep 0.1; done
meet="touch $PWD/\$0; until [ -e $PWD/a -a -e $PWD/b ]; do sleep 0.1; done; hostname"
for name in a b; do show pbsdsh -o sh -c "$meet" $name > $name.out & pids+=($!); done
wait ${pids[@]}
cat a.out b.out | uniq | diff - <(sort -V $PBS_NODEFILE | xargs) && echo same
END
    for resources in procs=13 nodes=m1+2:mem:ppn=3,mem=7gb nodes=2:ppn=2+1:mem,pmem=1gb \
        nodes=m1+2:gpus=2 nodes=2:ppn=1,naccesspolicy=singlejob select=2:ncpus=4:mpiprocs=2; do
        run_job alice qsub -l $resources job.sh
        assert_equal "$resources: $output" "$resources: same"
    done
}

@test "tasks see their own node's GPUs" {
    worker_script <<< "show pbsdsh -o sh -c 'echo \$(hostname):\$CUDA_VISIBLE_DEVICES'"
    run_job alice qsub -l nodes=f1:gpus=2+f2:gpus=1 job.sh
    assert_lines 'f1:0,1 f2:0'
}

@test "tasks end with pbsdsh" {
    worker_script <<END
pbsdsh -h c1 sh -c 'touch $PWD/started; exec sleep 986' &
until [ -e $PWD/started ]; do sleep 0.1; done
kill \$!; touch $PWD/killed; sleep 600
END
    submit alice qsub -l $spec job.sh
    eventually test -e killed
    eventually prints 0 root sh -c 'pgrep -cf "^sleep 986" || true'
    await_state RUNNING
}

@test "no output of a task can pass for a status, and all of it arrives unchanged" {
    head -c 200000 /dev/urandom > data
    worker_script <<'END'
cd $PBS_O_WORKDIR
pbsdsh -o -n 2 sh -c 'printf "\036x2 9 \n\036pbsdsh 2 9\n" | tee /dev/stderr' > out 2> err; echo $?
cmp out err && tr '\036' @ < err | xargs
pbsdsh -o -n 2 sh -c "cat $PWD/data; cat $PWD/data >&2" > out 2> err; cmp data out && cmp data err && echo same
pbsdsh -o perl -e 'print $ENV{PBS_VNODENUM} x 9000, "\n" for 1 .. 20' | sort | uniq -c | awk '{ print $1, length($2) }' | uniq
pbsdsh -o -n 2 echo lost > /dev/full; echo $?
END
    run_job alice qsub -l $spec job.sh
    assert_lines 0 '@x2 9 @pbsdsh 2 9' same '20 9000' \
        "pbsdsh: cannot write the tasks' output: No space left on device" 1
}

@test "tasks whose helper is killed are named as lost" {
    worker_script <<'END'
pbsdsh -o -u sh -c '[ $(hostname) != c3 ] || kill -9 $PPID' 2>&1 | grep -x 'pbsdsh.*task 1 was lost.*'
echo ${PIPESTATUS[0]}
END
    run_job alice qsub -l $spec job.sh
    assert_lines "pbsdsh(): task 1 was lost; see the job's error output" 1
}

@test "parts that share a node reach all of the job's GPUs there" {
    worker_script <<'END'
for launcher in 'pbsdsh -o -u' 'mpirun.openmpi -npernode 1' "mpirun.mpich -ppn 1 -np $PBS_NUM_NODES"; do
    show $launcher printenv CUDA_VISIBLE_DEVICES
done
END
    run_job alice qsub -l select=2:ncpus=1:ngpus=1 job.sh
    assert_lines 0,1 0,1 0,1
    run_job alice qsub -l select=3:ncpus=1:ngpus=1 job.sh
    assert_lines '0 0,1' '0 0,1' '0 0,1'
}
