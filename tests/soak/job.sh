#!/bin/bash
# usage: job.sh FOLDER NAME SECONDS STATUS [mpi]
# The script of every job in a soak. Each run notes what it got when it begins, and that it has done
# its work when it ends. Its work is to reach each of its slots, before and after a pause.
notes=$1/runs/$2.${PBS_ARRAYID:-none}.$EPOCHREALTIME
way=${5:-pbsdsh}

# shellcheck disable=SC2317 # it is called below, in a command substitution
reach_slots() {
    if [[ -z ${PBS_NODEFILE:-} ]]; then
        hostname
    elif [[ $way == mpi ]]; then
        mpirun.mpich hostname
    else
        pbsdsh -o hostname
    fi
}

{
    echo "id ${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}"
    echo "host $HOSTNAME"
    echo "queue ${PBS_QUEUE:-}"
    echo "tmpdir ${TMPDIR:-}"
    echo "slots $(xargs < "${PBS_NODEFILE:-/dev/null}")"
} > "$notes.part"
mv "$notes.part" "$notes.began"
reach_slots > /dev/null || exit 99
sleep "$3"
reached=$(reach_slots) || exit 99
echo "$reached" > "$notes.part"
mv "$notes.part" "$notes.ended"
exit "$4"
