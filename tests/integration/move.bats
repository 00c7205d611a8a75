# A made-up Torque and Maui site, imported and started: what its users find.
# shellcheck disable=SC2016,SC2154
load helper

setup_file() { sandbox_up --site "$checkout/tests/fixtures/site" --conf DefMemPerCPU=100; }

carol() { sandbox run carol "$@"; }
waits_for() { [[ $(root squeue -h -j "${1%%.*}" -o %r) =~ $2 ]]; }
accounting() { root sacctmgr -nP show assoc && root sacctmgr -nP show qos && root scontrol -o show res; }

@test "the doctor passes the site, and the scripts change nothing the second time" {
    root nodespec doctor
    before=$(accounting)
    for script in qos accounts reservations; do root "$SANDBOX/import/$script.sh"; done
    assert_equal "$(accounting)" "$before"
    assert_equal "$(root sinfo -hN -p work -o %N:%m | xargs)" 'own1:16384 v1:24576 w1:7680 w2:7680 w3:8192'
}

@test "a job is filtered, routed and numbered as before, between the prologue and the epilogue" {
    assert_refused 'not that name' alice qsub -N forbidden <<< :
    submit alice qsub -A grant7 -N tide -j oe -o log <<< 'echo $TMPDIR; exit 3'
    assert_match "$job" '^702[5-9][0-9]\.queen\.tide\.example$'
    eventually grep -qs ^end log
    assert_equal "$(paste -sd'|' log)" "begin tide for alice in single|/tmp/jobs/$job|end 3"
}

@test "a queue's limit counts a job of unlike parts once, and holds for sbatch too" {
    submit alice qsub -q turns -l nodes=1:fat:ppn=2+1:thin <<< 'sleep 600'
    await_state RUNNING
    first=$job
    submit alice sbatch --parsable -p turns --wrap true
    eventually waits_for "$job" QOSMax
    alice qdel "$first"
    await_state COMPLETED
}

@test "Maui's limits hold for a user, and another's QOS preempts" {
    assert_refused '\b8\b' alice qsub -l nodes=2:thin:ppn=4+1:fat <<< :
    assert_refused QOS bob qsub -o /dev/null -j oe -l qos=urgent <<< :
    submit bob qsub -o /dev/null -j oe -q work -l nodes=1:fat:ppn=6 <<< 'sleep 600'
    await_state RUNNING
    victim=$job
    submit alice qsub -q work -l nodes=1:fat:ppn=6,qos=urgent <<< :
    await_state COMPLETED
    assert_equal "$(job_state "$victim")" PREEMPTED
}

@test "a queue's list of users shuts out the rest of their group, from sbatch too" {
    carol sbatch -Q -H -p private --wrap true
    assert_refused AssocMaxSubmit bob sbatch -p private --wrap true
    assert_refused 'account.partition' alice sbatch -p private --wrap true
    assert_refused 'do not admit' bob qsub -o /dev/null -j oe -q private <<< :
}

@test "a group has its reserved node, and a queue runs outside its reservation too" {
    assert_refused reserv alice qsub -q work -l nodes=1:owned <<< :
    assert_refused reserv alice qsub -q quick -l nodes=1:owned <<< :
    submit bob qsub -o /dev/null -j oe -q work -l nodes=1:owned <<< :
    await_state COMPLETED
    job_script <<< hostname
    run_job alice qsub -q quick -l nodes=1:fat job.sh
    assert_equal "$output" v1
}

@test "the old health check takes a node out of use, and gives it back" {
    check() { root env SLURMD_NODENAME=w3 unshare --uts sh -c 'hostname w3; /etc/slurm/health-check'; }
    root touch /tmp/broken.w3
    # Any other queue's job would wait, at the time of day when w3 is about to be reserved.
    submit alice qsub -q quick -r y -l nodes=1:old <<< :
    eventually prints 'health check: ERROR the fan has stopped' root sinfo -h -n w3 -o %E
    root rm /tmp/broken.w3
    check
    assert_equal "$(root sinfo -h -n w3 -o %E)" none
}

@test "someone who joins later gets their group's account, and the machine is out of reach" {
    root sh -c 'echo "dave:*:5123:8102::/:/bin/sh" >> /etc/passwd'
    root "$SANDBOX/import/accounts.sh"
    assert_equal "$(root sacctmgr -nP show assoc user=dave format=account,partition,grptres,maxsubmit | sort | xargs)" \
        'rocks|private||0 rocks||cpu=8|'
    run -1 root test -w /usr
}
