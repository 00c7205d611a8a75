# Bash completion for the Torque commands and nodespec. Options and subcommands are read from
# --help, and queues, jobs and nodes from the cluster.

_nodespec_words() { # COMMAND WORD PREVIOUS-WORD
    local command=${1##*/} topic=()
    [[ $command != nodespec ]] || ((COMP_CWORD == 1)) || topic=("${COMP_WORDS[1]}")
    if [[ $2 == -* ]]; then
        "$1" "${topic[@]}" --help | grep -oE '(^ +|, |\[)--?[[:alnum:]][[:alnum:]-]*' | tr -d ' ,['
        echo --help
        return
    fi
    case "$command $3" in
        'pbsnodes '*) pbsnodes -l all | awk '{ print $1 }' ;;
        nodespec-rsh*) cat "${PBS_NODEFILE:-/dev/null}" ;;
        *' -q' | *' -Q' | "qmove $1" | qstart* | qstop* | qenable* | qdisable*) qstat -Q -f | sed -n 's/^Queue: //p' ;;
        *' -u') compgen -u ;;
        "nodespec $1") "$1" --help | awk '/^  [a-z]/ { print $1 }' ;;
        nodespec* | [qm]sub* | showq* | qselect* | qmgr* | pbsdsh* | pbs-config*) ;;
        *) qselect -u "$USER" ;;
    esac
}

_nodespec() {
    local word
    COMPREPLY=()
    while read -r word; do
        [[ $word != "$2"* ]] || COMPREPLY+=("$word")
    done < <(_nodespec_words "$@" 2> /dev/null < /dev/null | sort -u)
}

complete -o default -F _nodespec canceljob checkjob msub nodespec nodespec-mail nodespec-rsh nodespec-sbatch nodespec-sbatch-all pbs-config pbsdsh pbsnodes qalter qdel qdisable qenable qhold qmgr qmove qrerun qrls qrun qselect qsig qstart qstat qstop qsub showq showstart tracejob
