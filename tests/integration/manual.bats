# The manual's examples, which manual.py finds. CONTRIBUTING.md has the rules. A test that needs a
# cluster starts its own, as the pages describe two sites.

load helper

old_site=$checkout/tests/fixtures/site
demo=("$checkout/contrib/demo" --prefix "$NODESPEC_PREFIX")

setup_file() {
    export EXAMPLES=$BATS_FILE_TMPDIR/examples
    find_examples "$EXAMPLES" "$checkout"/{README.md,docs/*.md,docs/man/*.scd}
}

teardown() {
    if [[ ${rehearsal:-} ]]; then
        exec {keyboard}>&-
        wait "$rehearsal"
    else
        sandbox_down
    fi
}

find_examples() { python3 "$BATS_TEST_DIRNAME/manual.py" "$@"; }

# Makes the demo's cluster the sandbox. It lasts until the demo's shell has no more input.
start_rehearsal() {
    mkfifo keyboard
    "${demo[@]}" --site "$old_site" --shell < keyboard > rehearsal.log 2>&1 3>&- &
    rehearsal=$!
    exec {keyboard}> keyboard
    PATIENCE=300 eventually rehearsal_is_over
    assert_match "$(< rehearsal.log)" 'You are root.* less ([^ ]+)/import/report.txt'
    SANDBOX=${BASH_REMATCH[1]}
}

rehearsal_is_over() {
    grep -q 'su - USER' rehearsal.log || has_ended "$rehearsal"
}

# In alice's home, where a job starts too.
make_named_files() {
    local program
    cd "$SANDBOX/home/alice" || return
    cp -r "$old_site" old
    mkdir archive
    gzip < old/server_priv/accounting/20260302 > archive/20260302.gz
    printf '%s\n' '#!/bin/sh' '#PBS -l walltime=10:00' hostname > job.sh
    for program in a.out solve task; do
        install job.sh "$program"
    done
    printf '%s\n' c1 c2 > hosts
    touch input.1 input.2 part.m
    echo 'queue "parallel" { defaults = { walltime = "1:00:00" } }' > draft.lua
    printf '%s\n' '#include <pbs_ifl.h>' 'int main(void) { return !pbs_default(); }' | tee program.c > launcher.c
    chown -R --reference=. .
}

# Prints an example as a script, with values in the places of its capital words.
as_script() { # FILE
    printf '%s\n' '#!/bin/bash' "$(grep '^#PBS' "$1")" 'set -eo pipefail'
    sed -E "s/\bJOB\b/${job:-}/g; s/\bNODE\b/c2/g; s/\bQUEUE\b/batch/g; s/\bSCRIPT\b/job.sh/g
        s/([^$])\bUSER\b/\1alice/g; s,\bP/,$NODESPEC_PREFIX/,g" "$1"
}

run_as_job() { # SCRIPT
    local nodes=(-l nodes=c1:ppn=2+c2:ppn=2) status=0
    ! grep -q '^#PBS' "$1" || nodes=()
    alice qsub -W block=true -j oe -o example.out "${nodes[@]}" "$1" || status=$?
    cat example.out
    return "$status"
}

# A replay fails if the policy does not load, but not for a job that it refuses.
load_as_policy() { # FILE
    install -m 644 "$1" example.lua
    root nodespec replay --policy example.lua old/server_priv/accounting
}

run_example() { # FILE
    as_script "$1" > example.sh
    case $1 in
        *.user) alice bash example.sh ;;
        *.root) root bash example.sh ;;
        *.job) run_as_job example.sh ;;
        *.lua) load_as_policy "$1" ;;
    esac
}

# Runs a page's examples in their order, and reports every one that fails.
run_page() { # FOLDER
    local example failures=0
    for example in "$1"/*; do
        run_example "$example" < /dev/null > example.log 2>&1 && continue
        echo "${example#"$EXAMPLES"/}: status $?"
        cat "$example" example.log
        ((++failures))
    done
    ((failures == 0))
}

@test "a block that is neither run nor marked is a fault" {
    local page
    for page in $'```\nqstat\n```' $'Type:\n\n    qstat' $'```text\nqstat\n```' $'```sh\nqstat' \
        $'```matlab\nparpool\n```' $'```sh\n# Tested by tests/none\nqstat\n```'; do
        echo "$page" > page.md
        assert_refused '^page.md:[13]:' find_examples found page.md
    done
}

@test "the README shows what the demo prints" {
    local shown
    shown=$(cat "$EXAMPLES"/*/*.demo)
    run -0 "${demo[@]}" 3>&-
    [[ $output == *"$shown"* ]] || fail "the README has:"$'\n'"$shown"
}

@test "a move is rehearsed with no finding, and its steps run on that cluster" {
    start_rehearsal
    ! grep -q 'something above has failed' rehearsal.log || fail "$(< rehearsal.log)"
    make_named_files
    run_page "$EXAMPLES/moving.md"
}

@test "the examples of all other pages run" {
    local page failures=0
    sandbox_up --production
    make_named_files
    echo 'sleep infinity' > long.sh
    submit alice qsub -l nodes=c4 long.sh
    await_state RUNNING
    for page in "$EXAMPLES"/*; do
        [[ $page == */moving.md ]] || run_page "$page" || ((++failures))
        [[ $(policy_files) == "$(< "$SANDBOX/first-policy")" ]] || change_policy restore_policy
    done
    ((failures == 0))
}

@test "every command has completion" {
    local command
    # shellcheck source=contrib/completions/nodespec.bash
    . "$NODESPEC_PREFIX/share/bash-completion/completions/nodespec.bash"
    for command in "$NODESPEC_PREFIX"/bin/*; do
        complete -p "${command##*/}"
    done
}
