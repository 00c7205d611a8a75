#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load ../integration/helper
load ../integration/status

ood_core=$(realpath -eq "$checkout/build/clients/ood-core" || true)
ood_support=$(realpath -eq "$checkout/build/clients/ood-support" || true)
matlab_plugin=$(realpath -eq "$checkout/build/clients/matlab-plugin" || true)

setup_file() {
    sandbox_up --share "$BATS_TEST_DIRNAME" ${ood_core:+--share "$ood_core"} \
        ${ood_support:+--share "$ood_support"} ${matlab_plugin:+--share "$matlab_plugin"}
}

ood() { # ADAPTER
    [[ $ood_core && $ood_support ]] || skip 'give tests/clients/run --ood-core and --ood-support'
    run --separate-stderr -0 alice timeout 120 ruby -I "$ood_core/lib" -I "$ood_support/lib" \
        "$BATS_TEST_DIRNAME/ood_core.rb" "$NODESPEC_PREFIX" "$1"
}

@test "ood_core's Torque adapter submits, watches and controls a heterogeneous job" {
    ood torque
    assert_equal "$output" 'queued_held 1
running alice session 600 m1 c1 c2 8
m1 m1 c1 c1 c1 c2 c2 c2 a b
completed completed
array of 3, map of 1:mem:ppn=3'
}

@test "ood_core's Slurm adapter submits a nodespec through nodespec-sbatch" {
    ood slurm
    assert_equal "$output" 'queued 1
running alice session 600 c1 c2 m1 6
m1 m1 c1 c1 c2 c2 a b
completed completed'
}

@test "ood_core's PBS Pro adapter submits, watches and controls jobs in that dialect" {
    [[ $ood_core && $ood_support ]] || skip 'give tests/clients/run --ood-core and --ood-support'
    run --separate-stderr -0 alice env NODESPEC_DIALECT=pbspro timeout 120 ruby -I "$ood_core/lib" \
        -I "$ood_support/lib" "$BATS_TEST_DIRNAME/ood_pbspro.rb" "$NODESPEC_PREFIX"
    assert_equal "$output" 'queued_held 1
alice session 600 m1 c2 5 Time
5 of 34
0 completed
queued_held, array of 3'
}

# MATLAB is not here. Its mw_mpiexec is Hydra, so MPICH's takes that place, and the worker is a shell.
@test "MathWorks' PBS job wrapper starts one worker for each NumThreads slots" {
    [[ $matlab_plugin ]] || skip 'give tests/clients/run --matlab-plugin'
    mkdir bin
    printf '#!/bin/sh\nexec mpiexec.mpich "$@"\n' > bin/mw_mpiexec
    printf '#!/bin/sh\necho "worker $(hostname)"\n' > bin/worker
    chmod 755 bin/*
    job_script <<< "export PARALLEL_SERVER_CMR=$PWD PARALLEL_SERVER_MATLAB_EXE=$PWD/bin/worker
        export PARALLEL_SERVER_TOTAL_TASKS=4 PARALLEL_SERVER_NUM_THREADS=2 PARALLEL_SERVER_GENVLIST=PATH
        bash $matlab_plugin/communicatingJobWrapper.sh"
    run_job alice qsub -N Job1 -j oe -o "$PWD/Job1.log" -l nodes=2:ppn=4 job.sh
    assert_match "$(grep -o 'worker [a-z][0-9]$' <<< "$output" | sort | uniq -c | xargs)" '^2 worker .. 2 worker ..$'
    await_letter C
    assert_field exit_status 0
    [[ $(alice qstat --version) != *pbs_version* ]]
}
