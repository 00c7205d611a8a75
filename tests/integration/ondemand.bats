#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up --gpus f1=2; }

app=$NODESPEC_PREFIX/share/slurm-nodespec/ondemand

render() { # ADAPTER [FIELD=VALUE...]
    ruby "$BATS_TEST_DIRNAME/ondemand.rb" "$app" "$@"
}

# Submits the app's own script, whose `module load` finds a MATLAB that says what it was given.
launch() { # ADAPTER [FIELD=VALUE...]
    local options command=(qsub)
    [[ $1 == torque ]] || command=(nodespec-sbatch --parsable --export NONE)
    mapfile -t options < <(render "$@")
    job_script <<< 'echo "$* $(hostname) $(slots) $PBS_QUEUE"; srun printenv OMP_NUM_THREADS | sort -u'
    mv job.sh matlab
    printf '%s\n' '#!/bin/bash' "module() { PATH=$PWD:\$PATH; }" 'export -f module' \
        "$app/matlab/template/script.sh" > session.sh
    run_job alice "${command[@]}" "${options[@]}" < session.sh
}

@test "the MATLAB app's form runs through the Torque adapter's qsub" {
    launch torque queue=parallel hours=2 nodes=2 cores=4 memory_per_core=0.5 threads=2 master=1
    assert_match "$output" $'^-desktop m1 m1:2 c[1-4]:4 c[1-4]:4 parallel\n2$'
    assert_field Resource_List.nodes 1:master:ppn=2+2:compute:ppn=4
    assert_field Resource_List.walltime 02:00:00
    assert_field Resource_List.pmem 512mb
    assert_field Resource_List.workers matlab
}

@test "and through the Slurm adapter's nodespec-sbatch" {
    launch slurm queue=parallel hours=2 nodes=2 cores=4 memory_per_core=0.5 threads=2 master=1
    assert_match "$output" $'^-desktop m1 m1:2 c[1-4]:4 c[1-4]:4 parallel\n2$'
    assert_field Resource_List.walltime 02:00:00
    assert_field Resource_List.workers matlab
}

@test "the form's defaults give one compute node" {
    launch torque
    assert_match "$output" $'^-desktop c[1-4] c[1-4]:2 batch\n1$'
}

@test "the account and GPUs reach the job through both adapters" {
    for adapter in torque slurm; do
        launch $adapter account=chem gpus=2 master=1
        assert_match "$output" '^-desktop m1 m1:2 f1:2 batch'
        assert_field Account_Name chem
        assert_field Resource_List.nodes 1:master:ppn=2+1:ppn=2:gpus=2
    done
}

@test "form values are checked, and stay text" {
    assert_refused 'Compute nodes: give a number' render torque 'nodes=1+1:master'
    assert_refused 'Cores on each node' render torque $'cores=2\n  queue_name: x'
    assert_refused 'GPUs on each node' render torque gpus=1:master
    assert_refused Account render slurm 'account=a --uid=0'
    assert_refused Hours render torque hours=0
    assert_refused Memory render torque memory_per_core=1e3
    assert_refused 'divides 4 cores' render torque cores=4 threads=3
    assert_refused Queue render slurm 'queue=a;$(id)'
    assert_refused Queue render slurm queue=--help
    assert_match "$(render torque queue=010 nodes=010)" $'-q\n010\n-l\nnodes=10:'
}
