# What the project's scripts share.
# shellcheck disable=SC2034 # the variables are for those scripts

checkout=$(realpath "${BASH_SOURCE[0]%/*}/../..")

say() {
    echo "${0##*/}: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Sets the array $sudo to the words that run a command as root.
find_sudo() {
    sudo=()
    ((EUID != 0)) || return 0
    command -v sudo > /dev/null || die "this needs root, and there is no sudo; run it as root"
    sudo=(sudo)
}

# wait_until SECONDS COMMAND...: repeats the command until it succeeds, or fails after that time.
wait_until() {
    local deadline=$((${EPOCHREALTIME//[.,]/} + $1 * 1000000))
    until "${@:2}"; do
        ((${EPOCHREALTIME//[.,]/} < deadline)) || return 1
        sleep 0.1
    done
}

has_ended() { # PID
    ! grep -qs '^State:\s*[^Z[:space:]]' "/proc/$1"/task/*/status
}
