# The manual's examples, which manual.py finds. CONTRIBUTING.md has the rules. A test that needs a
# cluster starts its own, as the pages describe two sites.

load helper

old_site=$checkout/tests/fixtures/site
demo=("$checkout/contrib/demo" --prefix "$NODESPEC_PREFIX")

setup_file() {
    local page pages=()
    export EXAMPLES=$BATS_FILE_TMPDIR/examples
    for page in "$checkout"/{README.md,docs/*.md,docs/man/*.scd}; do
        [[ $page == */@(performance|releases).md ]] || pages+=("$page")
    done
    find_examples "$EXAMPLES" "${pages[@]}"
}

teardown() { sandbox_down; }

find_examples() { python3 "$BATS_TEST_DIRNAME/manual.py" "$@"; }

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

# Runs all examples of each page in their order, and reports every one that fails.
run_pages() { # FOLDER...
    local page example failures=0
    for page in "$@"; do
        for example in "$page"/*; do
            run_example "$example" < /dev/null > example.log 2>&1 && continue
            echo "${example#"$EXAMPLES"/}: status $?"
            cat "$example" example.log
            ((++failures))
        done
        [[ $(policy_files) == "$(< "$SANDBOX/first-policy")" ]] || change_policy restore_policy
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

@test "the rehearsal of a move finds nothing wrong" {
    run -0 "${demo[@]}" --site "$old_site" < /dev/null 3>&-
    [[ $output != *'something above has failed'* ]]
}

@test "the steps of a move run, on the site that they make" {
    sandbox_up --site "$old_site"
    make_named_files
    run_pages "$EXAMPLES/moving.md"
}

@test "the examples of all other pages run" {
    local pages
    sandbox_up --production
    make_named_files
    echo 'sleep infinity' > long.sh
    submit alice qsub -l nodes=c4 long.sh
    await_state RUNNING
    mapfile -t pages < <(find "$EXAMPLES" -mindepth 1 -type d ! -name moving.md | sort)
    run_pages "${pages[@]}"
}

@test "every command has completion" {
    local command
    # shellcheck source=contrib/completions/nodespec.bash
    . "$NODESPEC_PREFIX/share/bash-completion/completions/nodespec.bash"
    for command in "$NODESPEC_PREFIX"/bin/*; do
        complete -p "${command##*/}"
    done
}
