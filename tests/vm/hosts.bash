# Two QEMU hosts that make a Slurm cluster. m1 is also the controller and the submit host.
#
# They boot from one image, and what they write to it is thrown away. $cluster is a folder that they
# share with this machine, at the same path: it has their /etc/slurm, homes and logs.

cluster=/run/cluster
hosts=(m1 c1)
declare -gA address_of=([m1]=192.168.77.11 [c1]=192.168.77.12)
declare -gA processors_of=([m1]='4,cores=2,threads=2' [c1]='4,cores=4,threads=1')

on() { # HOST COMMAND...: runs it there, as root
    ssh -F /run/cluster/ssh/config "$1" "$(printf '%q ' "${@:2}")"
}

# Runs a command that takes a host as its first argument, for all hosts at once.
for_each_host() { # COMMAND [ARGUMENT...]
    local host child children=() status=0
    for host in "${hosts[@]}"; do
        "$1" "$host" "${@:2}" &
        children+=($!)
    done
    for child in "${children[@]}"; do
        wait "$child" || status=$?
    done
    return $status
}

make_network() {
    local host
    ip link set lo up
    ip link add switch up type bridge
    ip address add 192.168.77.1/24 dev switch
    for host in "${hosts[@]}"; do
        ip tuntap add "$host" mode tap
        ip link set "$host" up master switch
    done
}

write_ssh_files() {
    local host
    ssh-keygen -q -t ed25519 -N '' -f $cluster/ssh/key
    for host in "${hosts[@]}"; do
        printf 'Host %s\nHostName %s\n' "$host" "${address_of[$host]}"
    done > $cluster/ssh/config
    cat >> $cluster/ssh/config <<CONFIG
Host *
User root
IdentityFile $cluster/ssh/key
BatchMode yes
StrictHostKeyChecking no
UserKnownHostsFile /dev/null
LogLevel ERROR
ConnectTimeout 30
ControlMaster auto
ControlPath /run/ssh-%n
ControlPersist yes
CONFIG
}

# Some machines have a /dev/kvm that never gets a kernel as far as its first words.
kvm_is_usable() { # SYSTEM
    timeout 10 qemu-system-x86_64 -accel kvm -cpu host -nodefaults -display none -no-reboot \
        -kernel "$1/vmlinuz" -append 'console=ttyS0 panic=-1' -serial file:$cluster/log/kvm 2> /dev/null &&
        grep -q 'Kernel panic' $cluster/log/kvm
}

boot() { # HOST SYSTEM IMAGE QEMU-OPTION...
    local address=${address_of[$1]}
    qemu-system-x86_64 "${@:4}" -nodefaults -display none -no-reboot -m 2G -smp "${processors_of[$1]}" \
        -kernel "$2/vmlinuz" -initrd "$2/initrd.img" -serial "file:$cluster/log/$1.console" \
        -append "root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off no_timer_check net.ifnames=0 \
            systemd.hostname=$1" \
        -drive "file=$3,format=raw,if=virtio,snapshot=on" -device virtio-rng-pci \
        -nic "tap,ifname=$1,script=no,downscript=no,model=virtio,mac=52:54:00:00:00:${address##*.}" \
        -virtfs "local,path=$cluster,mount_tag=cluster,security_model=passthrough" &
}

did_not_boot() { # HOST
    die "$1 did not boot: $(tail -n 20 "$cluster/log/$1.console")"
}

answers() { # HOST
    ! grep -Eqs 'emergency mode|Kernel panic' "$cluster/log/$1.console" || did_not_boot "$1"
    on "$1" true < /dev/null 2> /dev/null
}

install_package() { # HOST
    wait_until 900 answers "$1" || did_not_boot "$1"
    quietly on "$1" dpkg --install $cluster/package.deb
    on "$1" mount --bind $cluster/etc /etc/slurm
}

# Call it in network, mount and PID namespaces of its own: their end is the hosts' end.
hosts_up() { # SYSTEM IMAGE PACKAGE
    local host machine=(-accel kvm -cpu host)
    umask 022
    mount -t tmpfs -o mode=755 none /run
    mkdir -p $cluster/{etc,home,log,ssh}
    chmod 1777 $cluster/log
    install -d -o 2001 -g 2001 $cluster/home/alice
    cp "$3" $cluster/package.deb
    make_network
    write_ssh_files
    kvm_is_usable "$1" || machine=(-accel tcg -cpu Nehalem)
    say "booting ${hosts[*]} with ${machine[1]}"
    for host in "${hosts[@]}"; do
        boot "$host" "$1" "$2" "${machine[@]}"
    done
    for_each_host install_package
}
