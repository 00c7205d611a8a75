# With either plugin missing the user is told so, and no job runs on a default CPU.

load helper
setup() { :; }
teardown() { sandbox_down; }
teardown_file() { :; }

start_without() {
    sandbox_up --without "$1"
    enter_test_folder
    job_script <<< 'echo ran'
}

@test "without the job_submit plugin" {
    start_without job_submit
    assert_refused 'job_submit plugin is not loaded.*JobSubmitPlugins' alice qsub job.sh
    assert_refused 'job_submit plugin is not loaded' alice nodespec-sbatch --nodespec=2 job.sh
    submit alice sbatch --parsable -o log --nodespec=2:ppn=2 job.sh
    await_state FAILED
    assert_match "$(< log)" 'job_submit plugin is not loaded'
    [[ ! -e job.out ]]
}

@test "without the SPANK plugin, on the submit host or on the node" {
    start_without spank
    assert_refused 'SPANK plugin is not loaded on this host.*plugstack.conf' alice qsub job.sh
    # Only sbatch reads this copy of the configuration.
    echo "required $NODESPEC_PREFIX/lib/slurm/spank_nodespec.so" > plugstack.conf
    cp "$SANDBOX/etc/slurm.conf" .
    submit alice env SLURM_CONF="$PWD/slurm.conf" qsub -r n -j oe -o log job.sh
    await_state FAILED
    assert_match "$(< log)" 'SPANK plugin is not loaded on [a-z0-9]+, so the job was not run'
    submit alice env SLURM_CONF="$PWD/slurm.conf" qsub -j oe -o again job.sh
    eventually grep -qs 'so the job was not run' again
    await_state PENDING
    eventually grep -qE 'nodespec_spank_is_missing_on_[a-z][0-9]' "$SANDBOX/log/slurmctld.log"
    [[ ! -e job.out ]]
}
