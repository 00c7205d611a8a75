# What the benchmarks share: the build, sandboxes by name, and timing by turns.
# shellcheck disable=SC2154 # build_product sets $prefix

# shellcheck source=contrib/lib/build.bash
. "${BASH_SOURCE[0]%/*}/../contrib/lib/build.bash"

# The sandbox's own eager scheduler would go through the whole queue after each submission.
# shellcheck disable=SC2034 # for the benchmarks
lazy_scheduler=(--conf SchedulerParameters=sched_interval=60)

# prepare [PACKAGE...]: builds the product, and sets $work to a folder that goes at the end.
prepare() {
    ((EUID == 0)) || die "the benchmarks read and write their sandboxes' files; run this as root"
    install_packages "${build_packages[@]}" "${sandbox_packages[@]}" "$@"
    build_product
    work=$(mktemp -d /var/tmp/nodespec-bench.XXXXXX)
    chmod 755 "$work"
    trap clean_up EXIT
    cd "$work" || return
}

clean_up() {
    local init
    for init in "$work"/*/init.pid; do
        [[ ! -e $init ]] || "$checkout/contrib/sandbox" down "${init%/*}"
    done
    rm -rf "$work"
}

sandbox() { # NAME ACTION [ARGUMENT...]
    (cd / && "$checkout/contrib/sandbox" "$2" "$work/$1" "${@:3}")
}

sandbox_up() { # NAME [OPTION...], in place of any sandbox of that name
    [[ ! -e $work/$1 ]] || sandbox "$1" down
    sandbox "$1" up --prefix "$prefix" "${@:2}" >&2
}

# inside NAME FUNCTION ARGUMENT...: runs one of these functions as alice, in her home.
inside() {
    sandbox "$1" run alice bash -euc "$(declare -f); cd; \"\$@\"" - "${@:2}"
}

median() { # NUMBER...
    printf '%s\n' "$@" | sort -n | sed -n "$((($# + 1) / 2))p"
}

# timed LIST COMMAND...: runs the command, and adds its microseconds to the array of that name.
timed() {
    local -n list=$1
    local start=${EPOCHREALTIME//[.,]/}
    "${@:2}" > /dev/null
    list+=($((${EPOCHREALTIME//[.,]/} - start)))
}

# pair_row LABEL OURS PEER: a table's row, with the median milliseconds in two arrays and their ratio.
pair_row() {
    local -n our_list=$2 peer_list=$3
    awk -v label="$1" -v a="$(median "${our_list[@]}")" -v b="$(median "${peer_list[@]}")" \
        'BEGIN { printf "| %s | %.1f | %.1f | %.2f |\n", label, a / 1000, b / 1000, a / b }'
}

# time_pair LABEL ROUNDS OURS PEER: that row for two commands, which run by turns.
time_pair() {
    # shellcheck disable=SC2034 # the arrays are passed by name
    local ours peer our_times=() peer_times=() i
    read -ra ours <<< "$3"
    read -ra peer <<< "$4"
    for ((i = 0; i < $2; i++)); do
        timed our_times "${ours[@]}"
        timed peer_times "${peer[@]}"
    done
    pair_row "$1" our_times peer_times
}
