# nodespec-rsh stands in for rsh and ssh.

load helper
load workers

setup_file() { sandbox_up; }

@test "it behaves as a remote shell" {
    worker_script <<'END'
cd /; export MINE=set
nodespec-rsh f1 -l alice -n 'echo $(hostname) $PWD $MINE' '$PBS_NODENUM'
echo input | nodespec-rsh -x -o BatchMode=yes alice@f1.example.org -- cat
nodespec-rsh -n f1 : && nodespec-rsh -n f1 nodespec-rsh m1 hostname
nodespec-rsh -n f1 'test -t 1 || exit 7' 2> /dev/null; echo "status $?"
END
    run_job alice qsub -l nodes=m1+f1:ppn=2 job.sh
    assert_lines "f1 $SANDBOX/home/alice set 1" input m1 'status 7'
}

@test "HOSTNAME names the node that a process runs on, whatever started it" {
    worker_script <<'END'
nodespec-rsh f2 printenv HOSTNAME
pbsdsh -o -h f2 printenv HOSTNAME
srun -N1 -n1 -w f2 printenv HOSTNAME
END
    run_job alice qsub -l nodes=f1+f2 job.sh
    assert_lines f2 f2 f2
}

@test "it carries binary protocols" {
    head -c 300000 /dev/urandom > data
    worker_script <<< 'cd $PBS_O_WORKDIR; timeout 60 rsync -e nodespec-rsh f1:$PWD/data copy'
    run_job alice qsub -l nodes=m1+f1:ppn=2 job.sh
    cmp data copy
}

@test "GNU parallel reaches every node through it" {
    worker_script <<'END'
show parallel --ssh nodespec-rsh --sshloginfile $PBS_NODEFILE -j 1 --nonall hostname
END
    run_job alice qsub -l nodes=m1+2:mem:ppn=2 job.sh
    assert_lines 'f1 f2 m1'
}

@test "it refuses what is not this job" {
    worker_script <<'END'
for words in 'c1 true' 'bob@m1 true' '-p 22 m1 true' m1; do nodespec-rsh $words; echo $?; done
END
    run_job alice qsub -l nodes=m1 job.sh
    assert_lines 'nodespec-rsh: c1 is not a node of this job; use one from $PBS_NODEFILE' 255 \
        "nodespec-rsh: bob is not the job's user; leave the name out" 255 \
        'nodespec-rsh: -p is not supported; see nodespec-rsh --help' 255 \
        'nodespec-rsh: give a host and a command; see nodespec-rsh --help' 255
    assert_refused 'not executing under PBS' alice nodespec-rsh m1 true
}
