# Starting and ending a sandbox's daemons. All of this runs in its namespaces.
# shellcheck disable=SC2154 # variables are shared with contrib/sandbox

# Enough for 129 nodes, or valgrind, on a busy machine. A daemon that exits ends the wait at once.
patience=120

# launch DAEMON PROGRAM ARGUMENT...: in the foreground, so that what a wrapper prints is kept, in
# log/DAEMON.out. Each daemon has a host name of its own, which its children inherit.
launch() {
    local name=$1 host=$1
    [[ $name != slurmctld && $name != slurmdbd ]] || host='head'
    env --default-signal --chdir "$dir/log" setsid unshare --uts \
        bash -c "hostname \$0 && exec ${wrappers[$2]:-} \"\$@\"" "$host" "/usr/sbin/$2" -D "${@:3}" \
        < /dev/null >> "$dir/log/$name.out" 2>&1 &
    echo $! > "/run/slurm/$name.pid"
}

pid_of() { # DAEMON
    cat "/run/slurm/$1.pid"
}

require_alive() { # DAEMON
    ! has_ended "$(pid_of "$1")" || die "$1 has exited:"$'\n'"$(tail -n 15 "$dir/log/$1.out")"
}

listens() { # FILTER, as for ss
    [[ $(ss -Hltn "$1") ]]
}

is_listening() { # DAEMON
    require_alive "$1"
    case $1 in
        slurmctld) listens 'sport = 6817 and not src 127.9.0.1' ;;
        backup) listens 'sport = 6817 and src 127.9.0.1' ;;
        slurmdbd) listens 'sport = 6819' ;;
        *) listens "sport = $(sed -n "s/^NodeName=$1 .* Port=\([0-9]*\) .*/\1/p" /etc/slurm/slurm.conf)" ;;
    esac
}

# Slurm's commands retry for seconds on a closed port, so they are not used to find out.
start_daemon() {
    local file=slurm.conf
    ((phantoms == 0)) || file=phantoms.conf
    case $1 in
        slurmctld | backup)
            rm -f /run/slurm/state/slurmctld.pid # or it would end the other, which shares the file
            launch "$1" slurmctld -f "/etc/slurm/$file"
            ;;
        slurmdbd) launch slurmdbd slurmdbd ;;
        *) launch "$1" slurmd -N "$1" ;;
    esac
    wait_until $patience is_listening "$1" || die "$1 does not listen; see $dir/log/$1.out"
}

all_registered() {
    local missing
    missing=$(sinfo --all --noheader --Node --nodes "$(paste -sd, /run/slurm/nodes)" \
        --format '%N %t' | awk '$2 ~ /^unk|\*$/ && !seen++ { print $1 }') || missing=slurmctld
    require_alive "${missing:-slurmctld}"
    [[ -z $missing ]]
}

start_munge() {
    install -d -o munge -g munge /run/munge
    head -c 128 /dev/urandom | install -m 400 -o munge -g munge /dev/stdin /run/munge/munge.key
    setpriv --reuid munge --regid munge --clear-groups munged --key-file /run/munge/munge.key \
        --seed-file /run/munge/seed --log-file /run/munge/log --num-threads 8
}

# Only this sandbox's network reaches the database, so it asks for no password.
start_accounting() {
    local options=(--no-defaults --user=slurm --datadir=/run/mariadb --innodb-log-file-size=8M)
    [[ -x /usr/sbin/slurmdbd && -x /usr/sbin/mariadbd ]] || die "install slurmdbd, mariadb-server-core and mariadb-client-core"
    install -d -o slurm -g slurm /run/mariadb
    mariadb-install-db "${options[@]}" --force --skip-test-db > "$dir/log/mariadb.out" 2>&1 ||
        die "MariaDB cannot make its tables:"$'\n'"$(head "$dir/log/mariadb.out")"
    mariadbd "${options[@]}" --skip-grant-tables --socket=/run/mariadb/socket < /dev/null >> "$dir/log/mariadb.out" 2>&1 &
    wait_until $patience listens 'sport = 3306' || die "MariaDB does not listen:"$'\n'"$(tail "$dir/log/mariadb.out")"
    printf '%s\n' DbdHost=head SlurmUser=slurm PidFile=/run/mariadb/slurmdbd.pid StorageHost=127.0.0.1 \
        StorageType=accounting_storage/mysql Parameters=PreserveCaseUser |
        install -m 600 -o slurm /dev/stdin /etc/slurm/slurmdbd.conf
    start_daemon slurmdbd
}

# Before slurmctld starts, so that it knows them from its first job on.
add_lab_users() {
    sacctmgr -iQ add cluster head
    sacctmgr -iQ add account lab
    sacctmgr -iQ add user alice,bob account=lab
}

start_cluster() {
    local node
    start_munge
    install -d -o slurm -g slurm /run/slurm/state "$dir/log"
    install -m 644 -o slurm -g slurm /dev/null "$dir/log/slurmctld.log"
    ! has_service slurmdbd || start_accounting
    ! $production || add_lab_users
    [[ -z $site ]] || run_site_script qos.sh
    start_daemon slurmctld
    [[ -z $site ]] || run_site_script accounts.sh
    ! has_service backup || start_daemon backup
    while read -r node; do
        mkdir -p "/run/slurm/$node/spool"
        mkdir -m 1777 "/run/slurm/$node/tmp"
        launch "$node" slurmd -N "$node"
    done < /run/slurm/nodes
    wait_until $patience all_registered || die "not all nodes registered:"$'\n'"$(sinfo)"
    [[ -z $site ]] || run_site_script reservations.sh
}

# A daemon and all that it started, known by their host name's namespace.
crash_host() { # PID
    local process victims=()
    for process in /proc/[0-9]*; do
        [[ ! $process/ns/uts -ef /proc/$1/ns/uts ]] || victims+=("${process##*/}")
    done
    kill -KILL "${victims[@]}" 2> /dev/null || true
}

control_daemon() { # start|stop|crash DAEMON
    local pid
    [[ -e /run/slurm/$2.pid ]] || die "'$2' is not slurmctld, a service, or a node with a slurmd"
    pid=$(pid_of "$2")
    if [[ $1 == start ]]; then
        has_ended "$pid" || die "$2 is running already"
        start_daemon "$2"
        return
    fi
    require_alive "$2"
    if [[ $1 == stop ]]; then kill "$pid"; else crash_host "$pid"; fi
    wait_until $patience has_ended "$pid" || die "$2 does not end; see $dir/log/$2.out"
}
