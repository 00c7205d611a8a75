# A sandbox that is made from an old site, by nodespec import. Its files are in $dir/import.
# shellcheck disable=SC2034,SC2154 # variables are shared with contrib/sandbox

# Each real node has a slurmd. The rest are phantoms.
max_real_nodes=36
megabytes_a_slot=4096

# Outside the sandbox, since a site with no group file has this machine's groups.
import_site() {
    "$prefix/bin/nodespec" import --site "$site" --out "$dir/import" --etc /etc/slurm >&2 ||
        die "the site cannot be imported"
}

# The site's prologue and health check run as root, and were written for other machines. So here
# they can change only the sandbox's own folders, the scratch folders and those that are shared.
protect_machine() {
    local path target writable=(/var/tmp "$dir" "${shared[@]}")
    for path in "${writable[@]}"; do
        mount --rbind "$path" "$path"
    done
    while read -r target; do
        target=$(printf %b "$target")
        for path in /proc /dev /run /tmp "${writable[@]}"; do
            [[ $target/ != "$path"/* ]] || continue 2
        done
        ! mountpoint -q "$target" || mount -o remount,bind,ro "$target"
    done <<< "$(findmnt --raw --noheadings --output TARGET)"
}

has_entry() { # FILE FIELD VALUE
    cut -d: -f"$2" "$1" | grep -qxF -- "$3"
}

add_site_users() {
    local user id=70000 groups
    groups=$(cut -d: -f1 /etc/group "$dir/import/group")
    for user in $(sed -n 's/^users=//p' "$dir/import/accounts.sh" | tr , '\n' |
        grep -vxFf <(cut -d: -f1 /etc/passwd)); do
        echo "$user:*:$((++id)):$id:$user:$dir/home/$user:/bin/bash" >> /etc/passwd
        [[ $'\n'$groups$'\n' == *$'\n'$user$'\n'* ]] || echo "$user:x:$id:" >> /etc/group
        install -d -o "$id" -g "$id" "$dir/home/$user"
    done
}

# A group keeps its number if that is free. One that bears a user's name is that user's own.
add_site_groups() {
    local name id members spare=900000
    while IFS=: read -r name _ id members; do
        if has_entry /etc/group 1 "$name"; then
            continue
        elif has_entry /etc/passwd 1 "$name"; then
            id=$(id -g "$name")
        elif [[ -z $id ]] || has_entry /etc/group 3 "$id"; then
            id=$((++spare))
        fi
        echo "$name:x:$id:$members" >> /etc/group
    done < "$dir/import/group"
}

# Prints "RANK NODE DETAILS" for each node. Its rank is its place among those that are alike, so
# that the first few dozen by rank hold nodes of every kind.
list_site_nodes() {
    local names details
    sed -n 's/^NodeName=//p' "$dir/import/slurm.conf" | while read -r names details; do
        [[ $details == *RealMemory=* || ! $details =~ CPUs=([0-9]+) ]] ||
            details="RealMemory=$((BASH_REMATCH[1] * megabytes_a_slot)) $details"
        scontrol show hostnames "$names" | awk -v details="$details" '{ print $1, details }'
    done | awk '{ kind = $0; sub(/^[^ ]* /, "", kind); print ++seen[kind], $0 }'
}

# Fills $node_groups and $gpus with the real nodes, and $conf with the phantoms, which Slurm takes
# last.
take_site_nodes() {
    local nodes real name details phantom_lines
    nodes=$(list_site_nodes)
    [[ $nodes ]] || die "the site has no nodes; put its server_priv/nodes in $site"
    real=$(sort --stable --numeric-sort -k 1,1 <<< "$nodes" | sed -n "1,${max_real_nodes}p")
    node_groups=()
    while read -r _ name details; do
        if [[ $details =~ \ Gres=gpu:([0-9]+) ]]; then
            gpus+=("$name=${BASH_REMATCH[1]}")
            details=${details/"${BASH_REMATCH[0]}"/}
        fi
        node_groups+=("$name $details")
    done < <(grep -xFf <(echo "$real") <<< "$nodes")
    phantom_lines=$(grep -vxFf <(echo "$real") <<< "$nodes" |
        sed -E 's/^[0-9]+ /NodeName=/; s/ Weight=[0-9]+//; s/ State=.*//; s/$/ State=CLOUD Weight=9999999/') ||
        return 0
    site_has_phantoms=true
    mapfile -t site_phantoms <<< "$phantom_lines"
    say "${#site_phantoms[@]} nodes are phantoms: a job can be given one, but will not start on it"
}

# A rehearsal sends no mail. Slurm has one PrivateData line, and without "cloud" it would hide the phantoms.
site_settings() {
    local more=
    ! $site_has_phantoms || more=,cloud
    grep -vE '^(#|$|NodeName=|MailProg=)' "$dir/import/slurm.conf" | sed "/^PrivateData=/s/\$/$more/"
}

# The site's options for our plugin. A $tmpdir that this machine lacks moves below /tmp.
take_site_spank_options() {
    local words word folder
    read -ra words < <(grep ^required "$dir/import/plugstack.conf")
    for word in "${words[@]:2}"; do
        folder=${word#tmpdir=}
        if [[ $word == tmpdir=* && $folder/ != /tmp/* && $folder/ != /dev/shm/* ]]; then
            if [[ -d $folder && $dir/ != "${folder%/}"/* && $prefix/ != "${folder%/}"/* ]]; then
                mount -t tmpfs tmpfs "$folder"
            else
                folder=/tmp$folder word=tmpdir=$folder
            fi
        fi
        [[ $word != tmpdir=* ]] || install -d -m 1777 "$folder"
        spank_options=("$word" "${spank_options[@]}")
    done
}

# What the report's steps say to install. A --policy has come before.
install_site_files() (
    cd "$dir/import" || exit
    [[ -e /etc/slurm/nodespec.lua ]] || cp nodespec.lua /etc/slurm
    cp torque.cfg /etc/slurm
    find . -type f -perm -u+x ! -name '*.sh' -exec cp --parents -t /etc/slurm {} +
)

configure_site() {
    take_site_nodes
    take_site_spank_options
    install_site_files
    mapfile -t conf < <(site_settings | overridden_by "${conf[@]}")
    conf=("${site_phantoms[@]}" "${conf[@]}")
}

run_site_script() { # NAME
    "$dir/import/$1" > "$dir/log/$1.out" 2>&1 || die "$1 has failed:"$'\n'"$(tail "$dir/log/$1.out")"
}
