# Unchanged mpirun lines give one world, in node file order.

load helper
load workers

# Open MPI warns if an agent has started before it could set that agent's process group.
own_race='Warning: setpgid'

setup_file() {
    sandbox_up
    build_mpi_hello openmpi
    build_mpi_hello mpich
}

@test "Open MPI spans a heterogeneous job" {
    worker_script <<'END'
cd; printf '%s\n' m1 f2 > subset
show mpirun.openmpi hello.openmpi
show mpiexec.openmpi -np $PBS_NP -machinefile $PBS_NODEFILE ./hello.openmpi
show mpirun.openmpi -machinefile subset ./hello.openmpi
show mpirun.openmpi -npernode 1 ./hello.openmpi
END
    run_job alice qsub -l nodes=1:master+2:mem:ppn=2 job.sh
    assert_lines '0/5@m1 1/5@f1 2/5@f1 3/5@f2 4/5@f2' '0/5@m1 1/5@f1 2/5@f1 3/5@f2 4/5@f2' \
        '0/2@m1 1/2@f2' '0/3@m1 1/3@f1 2/3@f2'
}

@test "MPICH spans a heterogeneous job" {
    worker_script <<'END'
cd; printf '%s\n' m1 f2 > subset
show mpirun.mpich ./hello.mpich
show mpiexec.mpich -np $PBS_NP -machinefile $PBS_NODEFILE ./hello.mpich
show mpirun.mpich -machinefile subset ./hello.mpich
show mpirun.mpich -ppn 1 -np 3 ./hello.mpich
END
    run_job alice qsub -l nodes=1:master+2:mem:ppn=2 job.sh
    assert_lines '0/5@m1 1/5@f1 2/5@f1 3/5@f2 4/5@f2' '0/5@m1 1/5@f1 2/5@f1 3/5@f2 4/5@f2' \
        '0/2@m1 1/2@f2' '0/3@m1 1/3@f1 2/3@f2'
}

@test "ranks follow the node file where Slurm's order differs" {
    worker_script <<< 'show mpirun.openmpi ~/hello.openmpi; show mpirun.mpich ~/hello.mpich'
    run_job alice qsub -l nodes=c1+c3+c2 job.sh
    assert_lines '0/3@c1 1/3@c3 2/3@c2' '0/3@c1 1/3@c3 2/3@c2'
    # Plain sbatch makes this one job with counted features.
    run_job alice sbatch --export NONE --nodespec 1:master+2:mem job.sh
    assert_lines '0/3@m1 1/3@f1 2/3@f2' '0/3@m1 1/3@f1 2/3@f2'
}

@test "nine ranks reach one master and two compute nodes" {
    worker_script '#PBS -l nodes=1:master+2:ppn=4:compute' <<'END'
mpirun.openmpi -np 9 hostname 2> /dev/null | sort | uniq -c | xargs
END
    run_job alice qsub job.sh
    assert_match "$output" '^4 c[1-4] 4 c[1-4] 1 m1$'
}

@test "launchers work in a clean environment, and the node file has every slot" {
    worker_script <<'END'
echo "A=$A B=$B workdir=$PBS_O_WORKDIR np=$(wc -l < $PBS_NODEFILE)"
show srun hostname
show mpirun.openmpi hostname
END
    run_job alice env A=1 B=2 qsub -v A -l nodes=2:mem:ppn=1 job.sh
    assert_lines "A=1 B= workdir=$PWD np=2" 'f1 f2' 'f1 f2'
    run_job alice env A=1 B=2 qsub -l nodes=2:mem:ppn=4 job.sh
    assert_equal "${lines[0]}" "A= B= workdir=$PWD np=8"
}

@test "the documented srun line spans all components" {
    worker_script <<'END'
show srun --mpi=pmi2 ${SLURM_HET_SIZE:+--het-group=0-$((SLURM_HET_SIZE - 1))} ~/hello.mpich
END
    run_job alice qsub -l nodes=1:master+1:mem:ppn=2 job.sh
    assert_match "$output" '^0/3@m1 1/3@f. 2/3@f.$'
}

@test "remote ranks are Slurm steps, and die with the job" {
    worker_script <<< "mpirun.openmpi sh -c 'touch $PWD/\$(hostname); exec sleep 987'"
    submit alice qsub -l nodes=m1+f1:ppn=2 job.sh
    eventually test -e f1
    assert_equal "$(root squeue --steps --noheader --format '%j %N' | grep rsh)" 'rsh f1'
    alice qdel "$job"
    await_job "$job"
    run ! root pgrep -f '^sleep 987'
}

@test "Open MPI 5 keeps its binding where each slot is a core, except for a profile's workers" {
    job_script <<< 'echo "<$PRTE_MCA_hwloc_default_binding_policy>"'
    run_job alice qsub -l nodes=1:ppn=4 job.sh
    assert_lines '<>'
    run_job alice qsub -l nodes=1:ppn=4,ompthreads=2,workers=octave job.sh
    assert_lines '<none>'
}

@test "a user's own MPI settings win" {
    worker_script <<'END'
echo "$HYDRA_LAUNCHER/$HYDRA_LAUNCHER_EXEC $OMPI_MCA_plm_rsh_agent/$PRTE_MCA_plm_ssh_agent"
END
    run_job alice qsub -v HYDRA_LAUNCHER=ssh,OMPI_MCA_plm_rsh_agent=mine job.sh
    assert_lines 'ssh/ mine/'
    worker_script <<< 'show mpirun.mpich -launcher slurm ~/hello.mpich'
    run_job alice qsub -l nodes=2:mem job.sh
    assert_lines '0/2@f1 1/2@f2'
}

@test "an Open MPI program runs alone under pbsdsh, nodespec-rsh and qsub -I" {
    worker_script <<'END'
show pbsdsh -o -u ./hello.openmpi
show nodespec-rsh f1 ./hello.openmpi
END
    run_job alice qsub -l nodes=m1+f1:ppn=2 job.sh
    assert_lines '0/1@f1 0/1@m1' 0/1@f1
    job_script <<< '$HOME/hello.openmpi'
    alice script -qc 'qsub -I -x -l nodes=c1 job.sh' /dev/null
    assert_equal "$(< job.out)" 0/1@c1
}

@test "a host that a host file names once has the job's slots" {
    worker_script <<'END'
cd; uniq $PBS_NODEFILE > hosts
show mpirun.openmpi -np 4 -hostfile hosts hostname
show mpirun.openmpi -np 5 -hostfile hosts hostname
END
    run_job alice qsub -l nodes=2:mem:ppn=2 job.sh
    assert_lines 'f1 f1 f2 f2'
    assert_match "$(< errors)" 'not enough slots'
}

@test "remote ranks have mpirun's variables, whatever the account's shell does at its start" {
    local shell home=$SANDBOX/home/alice
    worker_script <<'END'
export MINE=launcher
show mpirun.openmpi printenv MINE
show mpirun.openmpi --prefix /usr printenv MINE
show mpirun.mpich -genvnone printenv MINE
END
    echo 'setenv MINE cshrc' > "$home/.cshrc"
    echo 'export MINE=profile' > "$home/.profile"
    for shell in /bin/tcsh /bin/sh; do
        set_login_shell $shell
        run_job alice qsub -S /bin/bash -l nodes=m1+f1 job.sh
        set_login_shell /bin/bash
        assert_lines 'launcher launcher' 'launcher launcher' 'launcher launcher'
        assert_equal "$(grep -v "$own_race" errors)" ''
    done
    rm "$home/.cshrc" "$home/.profile"
}

@test "a daemon that Open MPI detaches stays in its step" {
    worker_script <<END
mpirun.openmpi --mca plm_rsh_no_tree_spawn 1 ~/hello.openmpi 2>&1 | grep -v "$own_race" | sort | xargs
mpirun.openmpi --mca plm_rsh_no_tree_spawn 1 sh -c 'touch $PWD/\$(hostname); exec sleep 985'
END
    submit alice qsub -l nodes=m1+f1 job.sh
    eventually test -e f1
    assert_equal "$(< job.out)" '0/2@m1 1/2@f1'
    assert_equal "$(root squeue --steps --noheader --format '%j %N' | grep rsh)" 'rsh f1'
    alice qdel "$job"
    await_job "$job"
    run ! root pgrep -f '^sleep 985'
}

@test "the agents take pbsdsh's arguments, as Intel MPI's pbsdsh bootstrap gives them" {
    worker_script <<'END'
for agent in $I_MPI_HYDRA_BOOTSTRAP_EXEC nodespec-rsh; do $agent -n 2 -- sh -c 'echo $(hostname) "$0"' 'a  b'; done
nodespec-rsh -n 3 -- true
END
    run_job alice qsub -l nodes=m1:ppn=2+f1 job.sh
    assert_lines 'f1 a  b' 'f1 a  b' \
        "nodespec-rsh: -n: the job has no such slot; count \$PBS_NODEFILE's lines from 0"
}

@test "mpirun fails, and does not wait for ever, if a node's step cannot be made" {
    worker_script <<'END'
for mpirun in mpirun.openmpi mpirun.mpich; do
    NODESPEC_JOB=999999 timeout 100 $mpirun true > /dev/null 2> errors
    echo $(($? % 124 != 0)) $(grep -c 'its Slurm step failed' errors)
done
END
    run_job alice qsub -l nodes=m1+f1 job.sh
    assert_lines '1 1' '1 1'
}

@test "mpirun fails, and says why, if a host file names a node outside the job" {
    worker_script <<'END'
cd; printf '%s\n' m1 f1 c1 > hosts
for mpirun in mpirun.openmpi mpirun.mpich; do
    timeout 100 $mpirun -machinefile hosts true > /dev/null 2> errors
    echo $(($? % 124 != 0)) $(grep -c 'c1 is not a node of this job' errors)
done
END
    run_job alice qsub -l nodes=m1+f1 job.sh
    assert_lines '1 1' '1 1'
}

@test "remote ranks outlast a signal that they handle" {
    cat > rank <<END
trap 'touch $PWD/\$(hostname).signalled' USR1
touch $PWD/\$(hostname).up
until [ -e $PWD/end ]; do sleep 0.1; done 2> /dev/null
hostname
END
    worker_script <<< "trap : USR1; mpirun.openmpi sh $PWD/rank > $PWD/ranks 2> /dev/null; echo \$?"
    submit alice qsub -l nodes=m1+f1 job.sh
    eventually test -e f1.up -a -e m1.up
    alice qsig -s USR1 "$job"
    eventually test -e f1.signalled
    touch end
    await_job
    assert_equal "$(< job.out) $(sort ranks | xargs)" '0 f1 m1'
}
