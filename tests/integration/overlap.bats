# Slurm places components greedily. Random specs whose chunks want the same nodes must still start.

load helper
load placement
setup_file() {
    sandbox_up --conf PriorityType=priority/multifactor --conf PriorityWeightJobSize=10000 \
        --conf 'PartitionName=others Nodes=m1,c[2-4],f[1-2]'
}

@test "overlapping specs start, whichever component Slurm places first" {
    assert_random_specs_start 1 "${SPECS:-15}"
}

@test "overlapping specs start on the nodes that are left when one is drained" {
    root scontrol update NodeName=c1 State=DRAIN Reason=test
    assert_placed nodes=3+3:compute '^f1:1 f2:1 m1:1 c2:1 c3:1 c4:1$'
    FITS_QUEUE=others assert_random_specs_start 2 "${SPECS:-12}"
}
