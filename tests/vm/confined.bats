# Jobs whose cores and devices cgroups confine.

load helper
setup_file() { slurm_up; }

# Writes the program `report`, which prints host:what that command prints.
reporter() { # COMMAND
    printf '#!/bin/bash\necho "$(hostname):$(%s)"\n' "$1" | install -m 755 /dev/stdin report
}

# Like job_script, with `show COMMAND...`, which prints the command's output sorted, on one line.
showing_script() {
    job_script <<< "cd $PWD; show() { \"\$@\" < /dev/null 2>> errors | sort | xargs; }
$(cat)"
}

assert_lines() {
    assert_equal "$output" "$(printf '%s\n' "$@")"
}

occupy() { # NODESPEC
    submit alice qsub -l "nodes=$1" <<< 'sleep 3000'
    await_state RUNNING
}

@test "a job of unlike parts runs pbsdsh and both MPIs on its nodes" {
    local mpi
    # shellcheck source=tests/integration/workers.bash
    (load ../integration/workers && for mpi in openmpi mpich; do
        eval "mpicc.$mpi() { on m1 mpicc.$mpi \"\$@\"; }"
        build_mpi_hello $mpi
    done)
    showing_script <<'END'
slots
show pbsdsh -o hostname
show mpirun.openmpi ~/hello.openmpi
show mpirun.mpich ~/hello.mpich
END
    run_job alice qsub -l nodes=1:master:ppn=2+1:compute:ppn=3 job.sh
    assert_lines 'm1:2 c1:3' 'c1 c1 c1 m1 m1' '0/5@m1 1/5@m1 2/5@c1 3/5@c1 4/5@c1' \
        '0/5@m1 1/5@m1 2/5@c1 3/5@c1 4/5@c1'
    assert_equal "$(exit_status)" 0
}

@test "each process may use all of its job's CPUs on its node, and no others" {
    reporter "awk '/^Cpus_allowed_list/ { print \$2 }' /proc/self/status"
    occupy m1:ppn=2+c1
    showing_script <<'END'
./report
show pbsdsh -o $PWD/report
show nodespec-rsh c1 $PWD/report
show mpirun.mpich -ppn 1 -np 2 ./report
show mpirun.openmpi -npernode 1 ./report
taskset -c 0 true 2> /dev/null || echo confined
END
    run_job alice qsub -l nodes=1:master:ppn=2+1:compute:ppn=3 job.sh
    assert_lines m1:2-3 'c1:1-3 c1:1-3 c1:1-3 m1:2-3 m1:2-3' c1:1-3 'c1:1-3 m1:2-3' 'c1:1-3 m1:2-3' confined
}

@test "ranks that Open MPI binds get cores of their own, among the job's" {
    reporter "awk '/^Cpus_allowed_list/ { print \$2 }' /proc/self/status"
    occupy c1
    showing_script <<< 'show mpirun.openmpi --bind-to core ./report'
    run_job alice qsub -l nodes=1:master+1:compute:ppn=3 job.sh
    assert_lines 'c1:1 c1:2 c1:3 m1:0-1'
}

@test "each process reaches all of its job's GPUs on its node, and no others" {
    reporter 'for n in 0 1 2; do true 2> /dev/null < /dev/gpu$n && printf $n; done; echo /$CUDA_VISIBLE_DEVICES'
    occupy m1:gpus=2+c1:gpus=1
    showing_script <<'END'
xargs < $PBS_GPUFILE
./report
show pbsdsh -o $PWD/report
show nodespec-rsh c1 $PWD/report
show mpirun.mpich ./report
show mpirun.openmpi ./report
END
    run_job alice qsub -l nodes=1:master:gpus=1+1:compute:ppn=2:gpus=2 job.sh
    local all='c1:12/0,1 c1:12/0,1 m1:2/0'
    assert_lines 'm1-gpu2 c1-gpu1 c1-gpu2' m1:2/0 "$all" c1:12/0,1 "$all" "$all"
}

@test "a part without GPUs reaches none, and chunks that share a node reach each other's" {
    reporter 'for n in 0 1 2; do true 2> /dev/null < /dev/gpu$n && printf $n; done'
    showing_script <<< './report; show pbsdsh -o $PWD/report'
    run_job alice qsub -l nodes=1:master+1:compute:gpus=1 job.sh
    assert_lines m1: 'c1:0 m1:'
    run_job alice qsub -l select=2:ncpus=1:ngpus=1:compute=true job.sh
    assert_lines c1:01 'c1:01 c1:01'
}

@test "the site's prologues and epilogues run as root, once on each node" {
    local name
    for name in {pro,epi}logue{,.user}{,.parallel}; do
        site_script "$name" <<< "echo $name \$(id -un) \${10} >> $PWD/calls.\$(hostname); echo from $name
            chmod 666 $PWD/calls.\$(hostname) 2> /dev/null || true"
    done
    submit alice qsub -j oe -o log -l nodes=1:master+1:compute:ppn=2 <<< 'echo job; exit 4'
    await_job
    assert_equal "$(paste -sd '|' calls.m1)" 'prologue root|prologue.user alice|epilogue.user alice 4|epilogue root 4'
    assert_equal "$(paste -sd '|' calls.c1)" \
        'prologue.parallel root|prologue.user.parallel alice|epilogue.user.parallel alice 4|epilogue.parallel root 4'
    assert_equal "$(xargs < log)" 'from prologue from prologue.user job from epilogue.user from epilogue'
}

@test "a deleted job has its epilogue, and leaves no process or TMPDIR on either node" {
    site_script epilogue <<< 'echo "epilogue $(id -un) ${10}"'
    submit alice qsub -j oe -o log -l nodes=1:master+1:compute:ppn=2 \
        <<< "pbsdsh -u bash -c 'setsid sleep 3000 & touch \$TMPDIR/file $PWD/began.\$(hostname); sleep 3000'"
    eventually test -e began.m1 -a -e began.c1
    alice qdel "$job"
    await_job
    assert_equal "$(exit_status)" 271
    assert_equal "$(tail -n 1 log)" 'epilogue root 271'
    assert_equal "$(for_each_host on sh -c 'pgrep -lu alice; find /tmp -user alice; ls /run/nodespec')" ''
}
