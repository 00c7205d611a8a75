# job_container/tmpfs gives each job a /tmp of its own, which Slurm removes at the job's end.

load helper
setup_file() { slurm_up JobContainerType=job_container/tmpfs PrologFlags=Contain; }

leftovers() {
    for_each_host on find /tmp /var/tmp -user alice
}

@test "TMPDIR is in the job's own /tmp on each node, where the prologues fill it" {
    site_script prologue <<< 'touch $TMPDIR/from-prologue'
    site_script prologue.parallel <<< 'touch $TMPDIR/from-prologue'
    job_script <<END
echo \$TMPDIR
pbsdsh -u sh -c 'touch \$TMPDIR/\$(hostname)'
pbsdsh -o -s -u sh -c 'echo \$(ls \$TMPDIR)'
touch $PWD/began
until [[ -e $PWD/seen ]]; do sleep 1; done
END
    submit alice qsub -l nodes=1:master+1:compute:ppn=2 job.sh
    eventually test -e began
    assert_equal "$(for_each_host on find /tmp -user alice)" ''
    touch seen
    await_job
    assert_equal "$(< job.out)" "/tmp/$job"$'\nfrom-prologue m1\nc1 from-prologue'
    eventually prints '' leftovers
}

@test "output that is delivered at the end arrives, with the epilogue's" {
    write_policy <<< 'server { output = "at_end" }'
    site_script epilogue <<< 'echo from epilogue'
    submit alice qsub -j oe -o log -l nodes=c1 <<< 'echo from job'
    await_job
    assert_equal "$(xargs < log)" 'from job from epilogue'
}

@test "so does that of a job that is deleted" {
    write_policy <<< 'server { output = "at_end" }'
    submit alice qsub -j oe -o log -l nodes=c1 <<< "echo from job; touch $PWD/began; sleep 3000"
    eventually test -e began
    [[ ! -e log ]]
    alice qdel "$job"
    await_job
    assert_match "$(< log)" '^from job'
    eventually prints '' leftovers
}

@test "with tmpdir= outside /tmp, TMPDIR lasts for the epilogue and a deleted job's stage-out" {
    sed -i 's,$, tmpdir=/var/tmp/jobs,' "$cluster/etc/plugstack.conf"
    for_each_host on systemctl restart slurmd
    site_script epilogue <<< 'ls $TMPDIR'
    submit alice qsub -j oe -o log -l nodes=c1 -W "stageout=\$TMPDIR/result@m1:$PWD/result" \
        <<< "echo 42 > \$TMPDIR/result; touch $PWD/began; sleep 3000"
    eventually test -e began
    alice qdel "$job"
    await_job
    assert_equal "$(tail -n 1 log) $(< result)" 'result 42'
    eventually prints '' leftovers
}
