# What the scripts of nodespec import call. Each function may be called twice with no harm.
set -euo pipefail

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Says nothing unless it fails. To sacctmgr it is a failure when all is as asked already.
sacctmgr() {
    local said
    said=$(command sacctmgr "$@" 2>&1) && return
    [[ $said != *rror* && $said =~ Nothing\ (new\ added|added|modified)|Already\ existing ]] ||
        die "sacctmgr $*:"$'\n'"$said"
}

list() { # WHAT FIELD [CONDITION...]
    command sacctmgr --noheader --parsable2 show "$1" "${@:3}" format="$2"
}

# slurmctld tells slurmdbd of the licence when it starts, some moments after it begins to listen.
require_job_licence() {
    local try
    for ((try = 0; try < 15; try++)); do
        [[ $(list tres type,name) != *'license|job'* ]] || return 0
        sleep 1
    done
    die "slurmdbd does not count the licence 'job' yet; start slurmctld with the new lines first"
}

add_qos() { # NAME
    [[ $(list qos name name="$1") ]] || sacctmgr -i add qos "$1"
}

add_account() { # NAME PARENT [SETTING...]
    [[ $(list associations account account="$1") ]] || sacctmgr -i add account "$1" parent="$2"
    (($# == 2)) || sacctmgr -i modify account where name="$1" set "${@:3}"
}

join() { # USERS ACCOUNT SETTING...
    sacctmgr -i add user "$1" account="$2"
    sacctmgr -i modify user where name="$1" account="$2" 'partitions=""' set "${@:3}"
}

set_users() { # USERS SETTING...
    local setting
    for setting in "${@:2}"; do
        sacctmgr -i modify user where name="$1" set "$setting"
    done
}

# A partition has no list of users, but a user can have limits in one partition alone.
shut_out() { # USERS ACCOUNT PARTITION
    sacctmgr -i add user "$1" account="$2" partition="$3" MaxSubmitJobs=0
}

# Sets $users to the people of this host whom Slurm does not know, and who are in the group if one
# is named. Fails if there are none.
find_newcomers() { # [GROUP]
    local known entry=:::
    known=$(list users user) || die "slurmdbd does not answer"
    (($# == 0)) || entry=$(getent group "$1") || return
    users=$(getent passwd | awk -F: -v known="${known//$'\n'/,}" -v entry="$entry" '
        BEGIN { split(entry, group, ":") }
        function has(list, name) { return index("," list ",", "," name ",") }
        $3 < 1000 || $3 == 65534 || $1 !~ /^[A-Za-z0-9_][A-Za-z0-9_.-]*$/ { next }
        has(known, tolower($1)) || has(known, $1) { next }
        group[1] == "" || $4 == group[3] || has(group[4], $1) { print $1 }' | paste -sd,)
    [[ $users ]]
}

unmade=()

# One that exists stays as it is, since jobs may be in it. To change it, delete it first.
reserve() { # NAME SETTING...
    local settings=("${@:2}")
    ! scontrol show reservation "$1" &> /dev/null || return 0
    scontrol create reservation ReservationName="$1" "${settings[@]/#Flags=/Flags=IGNORE_JOBS,}" ||
        unmade+=("$1")
}

# To Slurm, UNLIMITED is one year.
reserve_for_good() { # NAME SETTING...
    reserve "$1" StartTime=now Duration=3650-00:00:00 "${@:2}"
}

# Slurm takes no start in the past, so a period that has begun gets a reservation of its own.
reserve_on() { # DAYS HH:MM MINUTES REPEAT NAME SETTING...
    local settings=("${@:6}") day start now minutes_left
    ! scontrol show reservation "$5" &> /dev/null || return 0
    now=$(date +%s)
    for day in {-7..7}; do
        start=$(date -d "$(date -d "12:00 today $day days" +%F) $2" +%s)
        [[ $1 == *"$(LC_ALL=C date -d "@$start" +%a)"* ]] || continue
        ((start <= now)) || break
        minutes_left=$(((start - now) / 60 + $3 - 1))
        if ((minutes_left > 0)) && [[ $* != *FLEX* ]]; then
            reserve "$5_begun" StartTime=now Duration=$minutes_left "${settings[@]}"
        fi
    done
    reserve "$5" StartTime="$(date -d "@$start" +%FT%T)" Duration="$3" "${settings[@]/#Flags=/Flags=$4,}"
}

end_reservations() {
    ((${#unmade[@]} == 0)) || die "these are not made: ${unmade[*]}; their users and groups must exist here"
}
