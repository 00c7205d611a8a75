# The job that the project is for, at its real size.

load helper
setup_file() {
    echo 'queue "parallel" { defaults = { nodes = "1:master:ppn=2+128:compute:ppn=2" } }
          server { default_queue = "parallel" }' > "$BATS_FILE_TMPDIR/nodespec.lua"
    sandbox_up --compute 128 --conf MessageTimeout=60 --policy "$BATS_FILE_TMPDIR/nodespec.lua"
}

@test "a bare qsub runs on 129 nodes, and pbsdsh reaches all 258 slots" {
    job_script <<< 'hostname; uniq $PBS_NODEFILE | wc -l; pbsdsh -o hostname | sort | tee reached | diff - <(sort $PBS_NODEFILE); wc -l < reached'
    PATIENCE=300 run_job alice qsub < job.sh
    assert_equal "$(xargs <<< "$output")" 'm1 129 258'
}

@test "Open MPI 5 may run an agent for each node of a large job at once" {
    job_script <<< 'echo $PRTE_MCA_plm_ssh_no_tree_spawn $((PRTE_MCA_plm_ssh_num_concurrent > PBS_NUM_NODES))'
    PATIENCE=300 run_job alice qsub < job.sh
    assert_equal "$output" '1 1'
}
