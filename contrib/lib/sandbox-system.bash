# The machine as a sandbox sees it: network, files and users. All of this runs in its namespaces.
# shellcheck disable=SC2154 # variables are shared with contrib/sandbox

# Debian's folders only: a Slurm that the site built under /usr/local is not ours.
system_path=/usr/sbin:/usr/bin:/sbin:/bin

user_path() {
    echo "${prefix:+$prefix/bin:}$system_path"
}

build_network() {
    hostname head
    ip link set lo up
    # With loopback alone, getaddrinfo() gives Slurm no address and MPI finds no interface.
    ip link add eth0 up type veth peer name eth0-peer
    ip link set eth0-peer up
    ip address add 192.0.2.1/24 dev eth0
}

# The outermost folder above a path that other users cannot pass through, if there is one.
closed_ancestor() {
    local path=$1 closed=''
    while path=${path%/*} && [[ $path ]]; do
        [[ ! -d $path || $(stat -c %A "$path") == *[xt] ]] || closed=$path
    done
    echo "$closed"
}

# Gives the sandbox empty scratch folders, which also hides the machine's MUNGE socket, and then
# brings each folder named back at its own path. A closed folder on the way is covered by an empty
# open one, so users see no more of it than what was named.
build_folders() {
    local path closed fd
    local -A handles=()
    for path in "$@"; do
        exec {fd}< "$path"
        handles[$path]=$fd
    done
    mount -t tmpfs -o mode=755 tmpfs /run
    mount -t tmpfs tmpfs /tmp
    mount -t tmpfs tmpfs /dev/shm
    for path in "$@"; do
        closed=$(closed_ancestor "$path")
        [[ -z $closed ]] || mount -t tmpfs -o mode=755 tmpfs "$closed"
        fd=${handles[$path]}
        mkdir -p "$path"
        [[ $path -ef /proc/self/fd/$fd ]] || mount --no-canonicalize --bind "/proc/self/fd/$fd" "$path"
    done
    for fd in "${handles[@]}"; do
        exec {fd}<&-
    done
    mkdir -p /run/slurm /run/overrides/profile.d
}

override() { # FILE < CONTENT
    local copy=/run/overrides/${1##*/}
    cat > "$copy"
    chmod --reference="$1" "$copy"
    mount --bind "$copy" "$1"
}

build_users() {
    local user id
    local -A ids=([root]=0 [munge]=900 [slurm]=901 [alice]=50001 [bob]=50002 [nobody]=65534)
    override /etc/passwd < /dev/null
    override /etc/group <<< 'tty:x:5:'
    for user in "${!ids[@]}"; do
        id=${ids[$user]}
        # With an x, su would look in /etc/shadow, and Slurm could get no login environment.
        echo "$user:*:$id:$id:$user:$dir/home/$user:/bin/bash" >> /etc/passwd
        echo "$user:x:$id:" >> /etc/group
        install -d -o "$id" -g "$id" "$dir/home/$user"
    done
}

wrap_slurmstepd() {
    local program
    program=$(realpath /usr/sbin/slurmstepd)
    cp "$program" /run/slurm/slurmstepd
    printf '#!/bin/bash\nexec %s /run/slurm/slurmstepd "$@"\n' "$1" | override "$program"
}

build_system() {
    build_network
    build_folders "$checkout" "$dir" "${shared[@]}"
    [[ -z $site ]] || protect_machine
    printf '%s: files\n' passwd group hosts | override /etc/nsswitch.conf
    override /etc/hosts <<< $'127.0.0.1 localhost head\n127.9.0.1 backup'
    build_users
    [[ -z $site ]] || { add_site_users && add_site_groups; }
    mount --bind "$dir/etc" /etc/slurm
    # Debian's /etc/profile sets PATH afresh in a login shell, such as a job's.
    printf 'PATH=%q\n' "$(user_path)" > /run/overrides/profile.d/nodespec.sh
    mount --bind /run/overrides/profile.d /etc/profile.d
    [[ -z ${wrappers[slurmstepd]:-} ]] || wrap_slurmstepd "${wrappers[slurmstepd]}"
}
