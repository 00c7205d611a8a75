# A job that passes its memory, where the kernel kills only its largest process.

load helper
setup_file() { slurm_up; }

# Takes 400 MB if it runs on the host that its argument names, and then stays.
write_hog() {
    install -m 755 /dev/stdin hog <<'END'
#!/bin/bash
[[ $(hostname) != "$1" ]] || dd if=/dev/zero of=/dev/null bs=400M count=1 2> /dev/null
sleep "${2:-3000}"
END
    site_script epilogue <<< 'echo "epilogue ${10}"'
}

assert_killed() { # REGEX
    assert_equal "$(exit_status)" -10
    assert_match "$(grep -F '=>> PBS' log)" "^=>> PBS: job killed: mem exceeded limit[^=]*$1[^>]*$"
    assert_equal "$(grep -c 'went on' log)" 0
    assert_equal "$(tail -n 1 log)" 'epilogue -10'
}

@test "a job over its memory is killed, with Torque's line and status" {
    write_hog
    submit alice qsub -j oe -o log -l nodes=c1,mem=100mb <<< "$PWD/hog c1; echo went on"
    await_job
    assert_killed " 102400kb; the job's share on c1 is 100mb"
}

@test "so is one whose script ends at once with 0" {
    write_hog
    submit alice qsub -j oe -o log -l nodes=c1,mem=100mb <<< "$PWD/hog c1 0; exit 0"
    await_job
    assert_killed " 102400kb; the job's share on c1 is 100mb"
}

@test "so is one whose task passes it on a second node" {
    write_hog
    submit alice qsub -j oe -o log -l nodes=1:master+1:compute:ppn=2,pmem=100mb <<< "pbsdsh -u $PWD/hog c1 0; echo went on"
    await_job
    assert_killed '; a task passed'
}

@test "so is one whose MPI rank passes it, on either node" {
    local resources=nodes=1:master+1:compute:ppn=2,pmem=100mb
    write_hog
    submit alice qsub -j oe -o log -l $resources <<< "mpirun.mpich $PWD/hog m1; echo went on"
    await_job
    assert_killed " 102400kb; the job's share on m1 is 100mb"
    submit alice qsub -j oe -o log -l $resources <<< "mpirun.mpich $PWD/hog c1; echo went on"
    await_job
    assert_killed '; a task passed'
}

@test "a job whose files fill its memory's cache goes on, as does one whose own small step is killed" {
    write_hog
    job_script <<END
dd if=/dev/zero of=\$TMPDIR/large bs=1M count=300 oflag=dsync 2> /dev/null && echo written
srun --mem 40M $PWD/hog c1 0 2> /dev/null || echo step failed
END
    run_job alice qsub -l nodes=c1,mem=200mb job.sh
    assert_equal "$output" $'written\nstep failed'
    assert_equal "$(exit_status)" 0
}
