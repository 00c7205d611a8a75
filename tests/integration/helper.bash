# The vocabulary of the integration tests. Run them with tests/run. A file starts like this:
#
#     load helper
#     setup_file() { sandbox_up --threads 2; }       # see contrib/sandbox --help
#
# A test runs as root outside the sandbox, in a new folder of alice's that has the same path inside.
# $SANDBOX/etc is /etc/slurm there, and $SANDBOX/log has the logs. After each test its jobs are
# cancelled and the policy is put back. A file with its own setup, teardown or teardown_file calls
# enter_test_folder, reset_cluster or sandbox_down from it.
# shellcheck disable=SC2034 # variables are for the tests

bats_require_minimum_version 1.5.0
# shellcheck source=contrib/lib/common.bash
. "${BASH_SOURCE[0]%/*}/../../contrib/lib/common.bash"

: "${NODESPEC_PREFIX:?run the tests with tests/run}"
PATH=$NODESPEC_PREFIX/bin:$PATH # for the commands that need no cluster
umask 022

# The cluster

sandbox_up() { # [OPTION...]
    SANDBOX=$(mktemp -d -p "$SANDBOXES")
    export SANDBOX
    sandbox up --prefix "$NODESPEC_PREFIX" "$@" || return
    policy_files > "$SANDBOX/first-policy"
    cp -a "$SANDBOX/etc" "$SANDBOX/first-etc"
}

sandbox_down() {
    [[ -z ${SANDBOX:-} ]] || sandbox down
}

sandbox() { # stop|start|crash DAEMON, where DAEMON is slurmctld or a node
    "$checkout/contrib/sandbox" "$1" "$SANDBOX" "${@:2}" 3>&-
}

# Each runs a command inside, from this folder, with a clean environment: alice env A=1 qsub -V
alice() { sandbox run alice "$@"; }
bob() { sandbox run bob "$@"; }
root() { sandbox run root "$@"; }

skip_from_slurm() { # RELEASE REASON
    local release
    release=$(root scontrol --version | grep -oE '[0-9]+\.[0-9]+' | head -n 1)
    [[ $release < $1 ]] || skip "$2"
}

# Assertions

fail() {
    echo "$*" >&2
    return 1
}

assert_equal() { # ACTUAL EXPECTED
    [[ $1 == "$2" ]] || fail "expected: $2"$'\n'"  actual: $1"
}

assert_match() { # ACTUAL REGEX
    [[ $1 =~ $2 ]] || fail "expected to match: $2"$'\n'"           actual: $1"
}

# Repeats a command until it succeeds, for up to $PATIENCE seconds.
eventually() {
    wait_until "${PATIENCE:-60}" "$@" || fail "never succeeded: $*"
}

# For eventually: prints EXPECTED COMMAND...
prints() {
    local text
    text=$("${@:2}" 2> /dev/null) && [[ $text == "$1" ]]
}

# assert_refused REGEX COMMAND...: it fails, with a matching message on stderr and nothing on
# stdout, and makes no job. Leaves $status and $stderr.
assert_refused() {
    local before
    before=$(all_job_ids)
    run --separate-stderr "${@:2}"
    ((status != 0)) || fail "not refused: ${*:2}"
    assert_equal "$output" ''
    assert_match "$stderr" "$1"
    assert_equal "$(comm -13 <(echo "$before") <(all_job_ids) | xargs)" ''
}

# Jobs

# job_script [DIRECTIVE...] < BODY: writes job.sh, whose output and errors go to job.out. The body
# may call `slots`, which prints the node file as in "m1:2 c1:4".
job_script() {
    {
        printf '%s\n' '#!/bin/bash' "$@"
        printf 'exec > %q 2>&1\n' "$PWD/job.out"
        echo 'slots() { uniq -c "$PBS_NODEFILE" | while read -r n host; do echo "$host:$n"; done | xargs; }'
        cat
    } > job.sh
    chmod 755 job.sh
}

# submit COMMAND...: sets $job to what qsub or sbatch --parsable printed, and $job_number to
# Slurm's id for it. For example: submit alice qsub -l nodes=2 job.sh
submit() {
    rm -f job.out
    job=$("$@") || fail "refused: $*"
    assert_match "$job" '[0-9]+'
    job_number=${BASH_REMATCH[0]}
}

# await_job [ID]: until that job, or the last one submitted, has ended and freed its nodes.
await_job() {
    local id=${1:-$job_number}
    eventually prints '' root squeue --noheader --jobs "${id%%[!0-9]*}"
}

# await_state STATE [ID]: until Slurm gives all its components a state, such as RUNNING.
await_state() {
    eventually prints "$1" job_state "${2:-$job_number}"
}

job_state() {
    root squeue --noheader --states all --format %T --jobs "${1%%[!0-9]*}" | sort -u
}

# run_job COMMAND...: submits, awaits the job, and sets $output and $lines from job.out.
run_job() {
    submit "$@"
    await_job "$job_number"
    [[ -e job.out ]] || fail "job $job did not run its script: $(tail ./*.[oe][0-9]* slurm-* 2>&1)"
    run cat job.out
}

exit_status() { # [ID]
    alice qstat -f -1 "${1:-$job}" | sed -n 's/^ *exit_status = //p'
}

# A prologue or an epilogue, for a cluster whose mom_priv is in /etc/slurm.
site_script() { # NAME < BODY
    { echo '#!/bin/bash' && cat; } | install -m 755 /dev/stdin "$SANDBOX/etc/mom_priv/$1"
}

all_job_ids() {
    [[ -z ${SANDBOX:-} ]] || root squeue --all --noheader --states all --format %A | sort
}

# A node that is back counts once it has answered.
await_nodes() {
    eventually prints '' root sinfo --noheader --dead --format %N
}

loads_of_all_jobs() { # < SDIAG-OUTPUT
    awk '/REQUEST_JOB_INFO / { sub(/.*count:/, ""); print $1 }'
}

# The policy

# write_policy [FILE] < TEXT: writes nodespec.lua, or another file beside it, and waits for it.
write_policy() {
    cat > "$SANDBOX/next-policy"
    change_policy mv "$SANDBOX/next-policy" "$SANDBOX/etc/${1:-nodespec.lua}"
}

# change_policy COMMAND...: runs it, then waits until the controller logs that it has read the
# policy again, or for the two seconds within which a change must hold.
change_policy() {
    local log=$SANDBOX/log/slurmctld.log size
    "$@"
    # What is logged up to now may be about an earlier change.
    size=$(stat -c %s "$log")
    wait_until 2 logged_since "$size" 'nodespec: policy' || true
}

logged_since() { # OFFSET REGEX
    tail -c "+$(($1 + 1))" "$SANDBOX/log/slurmctld.log" | grep -E "$2" > /dev/null
}

policy_files() {
    tail -v -n +1 "$SANDBOX"/etc/nodespec{.lua,-queues.json} 2> /dev/null || true
}

restore_policy() {
    rm -f "$SANDBOX"/etc/nodespec{.lua,-queues.json}
    find "$SANDBOX/first-etc" -name 'nodespec*' -exec cp -t "$SANDBOX/etc" {} +
}

# Around each test

enter_test_folder() {
    local folder=$BATS_TEST_TMPDIR
    if [[ ${SANDBOX:-} ]]; then
        folder=$SANDBOX/home/alice/test$BATS_TEST_NUMBER
        mkdir "$folder"
        chown --reference="$SANDBOX/home/alice" "$folder"
    fi
    cd "$folder" || return
}

reset_cluster() {
    [[ ${SANDBOX:-} ]] || return 0
    if [[ -z ${BATS_TEST_COMPLETED:-}${BATS_TEST_SKIPPED:-} ]]; then
        root squeue --all --states all --format '%i %j %T %r %N' | head -n 20
        tail -n 8 "$SANDBOX/log/slurmctld.log"
    fi
    eventually cancel_jobs
    [[ $(policy_files) == "$(< "$SANDBOX/first-policy")" ]] || change_policy restore_policy
}

# Succeeds once there are none.
cancel_jobs() {
    local users user
    users=$(root squeue --all --noheader --format %u | sort -u)
    for user in $users; do
        root scancel --quiet --user "$user"
    done
    [[ -z $users ]]
}

setup() { enter_test_folder; }
teardown() { reset_cluster; }
teardown_file() { sandbox_down; }
