# Bash completion, as installed, on a real cluster.

load helper

setup_file() { sandbox_up; }

# Prints what is offered for the last word.
offers() {
    alice bash -c '. "$0/share/bash-completion/completions/nodespec.bash"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _nodespec "$1" "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[*]}"' "$NODESPEC_PREFIX" "$@"
}

@test "options and subcommands are offered" {
    assert_match " $(offers qsub -) " ' -l .* -q '
    assert_equal "$(offers nodespec pa)" parse
}

@test "queues, nodes and the user's own jobs are offered" {
    job_script <<< true
    submit bob qsub -h -o /dev/null -e /dev/null job.sh
    submit alice qsub -h job.sh
    assert_equal "$(offers qsub -q '')" 'batch parallel'
    assert_equal "$(offers pbsnodes f)" 'f1 f2'
    assert_equal "$(offers qdel '')" "$job"
}

@test "every command answers --help, and has a man page" {
    local command
    for command in "$NODESPEC_PREFIX"/bin/*; do
        assert_match "$("$command" --help)" "[Uu]sage: ${command##*/}"
        compgen -G "$NODESPEC_PREFIX/share/man/man?/${command##*/}.?" || fail "no page for $command"
    done
}
