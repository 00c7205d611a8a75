# A directory of users that is slow to answer for one of them.

load helper

setup_file() {
    local folder=$BATS_FILE_TMPDIR/slow
    mkdir -m 755 "$folder"
    gcc -shared -fPIC -D_GNU_SOURCE -DFOLDER="\"$folder\"" -o "$folder/slow.so" \
        "$checkout/tests/plugin/slow_groups.c" -ldl
    sandbox_up --share "$folder" --wrap "slurmctld=env LD_PRELOAD=$folder/slow.so"
}

@test "one user's slow groups keep no other user waiting" {
    local slow
    write_policy <<< 'on_submit(function(job) job.resources.walltime = 60 * #job.groups end)'
    bob qsub -h -o /dev/null -j oe <<< true > bobs 3>&- &
    slow=$!
    eventually grep -q 'slow_groups: waiting' "$SANDBOX/log/slurmctld.out"
    submit alice qsub -h <<< true
    assert_equal "$(< bobs)" ''
    touch "$BATS_FILE_TMPDIR/slow/answer"
    wait "$slow"
    assert_match "$(< bobs)" '^[0-9]+'
}
