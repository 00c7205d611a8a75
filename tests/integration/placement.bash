# For tests of where jobs run.
# shellcheck disable=SC2154 # helper.bash sets these

# assert_placed RESOURCES REGEX: the node file matches, the script runs on its first host, and Slurm
# gave the job as many CPUs as the file has lines.
assert_placed() {
    job_script <<< 'slots; hostname; wc -l < $PBS_NODEFILE; squeue -h -j $SLURM_JOB_ID -o %C | paste -sd+'
    run_job alice qsub -l "$1" job.sh
    assert_match "${lines[0]}" "$2"
    assert_equal "${lines[1]}" "${lines[0]%%:*}"
    assert_equal "${lines[2]}" "$((lines[3]))"
}

# random_spec [ITEM...]: sets $spec to two to four overlapping chunks, some with one of the items.
random_spec() {
    local extras=('' '' '' :compute :standard :mem :master :ppn=2 :ppn=3 :ppn=5 "$@") parts=$((2 + RANDOM % 3))
    spec=
    while ((parts--)); do
        spec+=+$((1 + RANDOM % 3 * (RANDOM % 2)))${extras[RANDOM % ${#extras[@]}]}
    done
    spec=${spec#+}
}

# assert_random_specs_start SEED COUNT [ITEM...]: each that qsub accepts starts on the idle cluster,
# with the slots it asked for.
assert_random_specs_start() {
    local left=$2 chunk expected count
    RANDOM=$1
    job_script <<< slots
    while ((left)); do
        random_spec "${@:3}"
        rm -f job.out
        # With a node drained, only what also fits the others can be expected to start.
        [[ -z ${FITS_QUEUE:-} ]] || job=$(alice qsub -h -q "$FITS_QUEUE" -l "nodes=$spec" job.sh 2> /dev/null) || continue
        job=$(alice qsub -l "nodes=$spec" job.sh 2> refusal) || {
            grep -qE 'compete|match' refusal || fail "$spec: $(< refusal)"
            continue
        }
        PATIENCE=30 await_job "$job" || fail "$spec never started"
        expected=
        for chunk in ${spec//+/ }; do
            [[ $chunk =~ ppn=([0-9]+) ]] && count=${BASH_REMATCH[1]} || count=1
            expected+="(..:$count ?){${chunk%%:*}}"
        done
        assert_match "$(< job.out)" "^$expected\$" || fail "for $spec"
        ((left--, 1))
    done
}
