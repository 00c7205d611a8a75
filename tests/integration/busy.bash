# Words for tests on a busy cluster.

# occupy NODES SALLOC-OPTION...: bob takes something on each of the nodes, for ten hours. Sets $taken.
occupy() {
    taken=$(bob salloc --no-shell --time 600 --nodelist "$1" "${@:2}" 2>&1 |
        sed -n 's/.*Granted job allocation //p')
    [[ $taken ]] || fail "bob could not take $1"
}

# waiting QSUB-OPTION...: submits a job of an hour that says where it runs.
waiting() {
    job_script <<< 'slots'
    submit alice qsub -l walltime=1:00:00 "$@" job.sh
}

# ran_on REGEX: the last job runs, and its node file matches.
ran_on() {
    await_job
    assert_match "$(cat job.out)" "^$1\$"
}

# What Slurm has for each component of the last job, on one line.
components() { # SQUEUE-FIELD
    root squeue --noheader --states all --jobs "$job_number" --Format "$1:200" | xargs
}

has_reserved_for_later() {
    local start
    [[ $(components SchedNodes) != *null* ]] || return
    for start in $(components StartTime); do
        [[ $start != N/A ]] && (($(date -d "$start" +%s) > EPOCHSECONDS + 3600)) || return
    done
}

reserves_nothing() {
    [[ $(components SchedNodes) =~ ^(\(null\) ?)+$ ]]
}

# short_job_runs_on NODESPEC: as bob, whatever else is waiting.
short_job_runs_on() {
    local id
    id=$(bob env -C / qsub -o /dev/null -j oe -l "walltime=5:00,nodes=$1" <<< true)
    await_state COMPLETED "$id"
}

attribute() { # NAME, of the last job
    alice qstat -f -1 "$job" | sed -n "s/^ *$1 = //p"
}
