#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load ../integration/helper
load ../integration/status

python_env=$checkout/build/clients/python
toil_env=$checkout/build/clients/toil

setup_file() { sandbox_up --share "$python_env" --share "$toil_env" --share "$BATS_TEST_DIRNAME"; }

client() { # INTERPRETER FILE [ARGUMENT...]
    run --separate-stderr -0 alice timeout 240 "$1" "$BATS_TEST_DIRNAME/$2" "${@:3}"
}

no_job_is_left() {
    eventually prints '' alice qselect -s QHWRE
}

@test "dask-jobqueue computes on two workers, and puts their logs where it was told" {
    client "$python_env/bin/python" dask_sum.py
    assert_equal "$output" '328350 2'
    no_job_is_left
    assert_equal "$(find logs -name 'dask-worker.[oe]*' | wc -l)" 4
}

@test "parsl computes in a block of two nodes, and follows its state" {
    client "$python_env/bin/python" parsl_sum.py
    assert_equal "$output" $'285\n2 slots on 2 nodes\nRUNNING'
    no_job_is_left
}

@test "parsl's PBSProProvider does the same" {
    client "$python_env/bin/python" parsl_sum.py pbspro
    assert_equal "$output" $'285\n2 slots on 2 nodes\nRUNNING'
    no_job_is_left
}

@test "Toil runs a job with two children, and gathers their results" {
    # Debian's /etc/profile replaces the PATH that Toil passes.
    echo "PATH=$toil_env/bin:\$PATH" > "$SANDBOX/home/alice/.profile"
    client "$toil_env/bin/python" toil_sum.py --batchSystem torque --disableCaching --workDir "$PWD" \
        --statePollingWait 1 --retryCount 0 --logWarning "$PWD/store"
    rm "$SANDBOX/home/alice/.profile"
    assert_equal "$output" "13 {'2'}"
    no_job_is_left
}

@test "batchtools maps over single jobs and an array, and kills a job" {
    client Rscript batchtools.R
    assert_equal "${lines[-1]}" '91 TRUE 1 0'
    no_job_is_left
}

@test "parallelly finds the job's workers and cores" {
    job_script <<< "Rscript $BATS_TEST_DIRNAME/parallelly.R"
    run_job alice qsub -l nodes=c1:ppn=2+c2:ppn=2+c3:ppn=2 job.sh
    assert_equal "$output" 'c1 c1 c2 c2 c3 c3 2 30'
}

@test "Snakemake runs a workflow with the threads of each rule" {
    alice timeout 240 snakemake --snakefile "$BATS_TEST_DIRNAME/Snakefile" --jobs 3 --cores 8 \
        --cluster 'qsub -l nodes=1:ppn={threads} -l walltime=10:00 -j oe' --cluster-cancel qdel
    assert_equal "$(xargs < all.txt)" '1:2 4:2 9:2'
}
