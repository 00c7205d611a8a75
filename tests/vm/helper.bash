# The integration tests' vocabulary, on the hosts of tests/vm/run. A file starts like this:
#
#     load helper
#     setup_file() { slurm_up JobContainerType=job_container/tmpfs; }
#
# m1 has two cores of two threads, and c1 four cores. Each has three GPUs.

export NODESPEC_PREFIX=/usr PATIENCE=900
load ../integration/helper
load hosts
export SANDBOX=$cluster

# What alice() and root() call: a command on m1, from this folder, with a clean environment.
sandbox() { # run USER COMMAND...
    local folder=$cluster
    [[ $PWD != "$cluster"/* ]] || folder=$PWD
    on m1 setpriv --reuid "$2" --regid "$2" --init-groups env -i --chdir "$folder" \
        HOME="$cluster/home/$2" USER="$2" LOGNAME="$2" SHELL=/bin/bash PATH=/usr/bin:/usr/sbin "${@:3}" 3>&-
}

write_configuration() { # [LINE...]
    cat > "$cluster/etc/slurm.conf" <<CONF
ClusterName=vm
SlurmctldHost=m1
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmctldLogFile=$cluster/log/slurmctld.log
SlurmdLogFile=$cluster/log/%n.log
MailProg=/bin/true
MpiDefault=none
MessageTimeout=60
ReturnToService=2
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup,task/affinity
JobAcctGatherType=jobacct_gather/cgroup
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=200
SchedulerParameters=bf_interval=1,batch_sched_delay=0,sched_min_interval=0,bf_hetjob_prio=min,bf_continue,bf_max_time=30
JobSubmitPlugins=nodespec
GresTypes=gpu
NodeName=m1 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=1500 Gres=gpu:3 Features=master
NodeName=c1 CoresPerSocket=4 ThreadsPerCore=1 RealMemory=1500 Gres=gpu:3 Features=compute
PartitionName=batch Nodes=ALL Default=YES
$(printf '%s\n' "$@")
CONF
    printf 'Constrain%s=yes\n' Cores Devices RAMSpace SwapSpace > "$cluster/etc/cgroup.conf"
    echo 'Name=gpu File=/dev/gpu[0-2]' > "$cluster/etc/gres.conf"
    echo 'AutoBasePath=true BasePath=/var/tmp/containers' | tr ' ' '\n' > "$cluster/etc/job_container.conf"
    echo 'required spank_nodespec.so mom_priv=/etc/slurm/mom_priv' > "$cluster/etc/plugstack.conf"
    mkdir -p "$cluster/etc/mom_priv"
}

# Has Slurm run with those lines added to slurm.conf.
slurm_up() { # [LINE...]
    local before
    before=$(cat "$cluster"/etc/*.conf 2> /dev/null || true)
    write_configuration "$@"
    [[ $(cat "$cluster"/etc/*.conf) != "$before" ]] || return 0
    for_each_host on systemctl stop slurmd slurmctld
    on m1 systemctl start slurmctld
    for_each_host on systemctl start slurmd
    eventually prints 'idle 2' root sinfo --noheader --format '%T %D'
}

# Each look costs the hosts time that the job needs.
eventually() {
    wait_until "$PATIENCE" at_leisure "$@" || fail "never succeeded: $*"
}

at_leisure() {
    local start=$SECONDS
    "$@" && return 0
    sleep $((1 + 2 * (SECONDS - start)))
    return 1
}

setup() {
    cd "$(mktemp -d "$cluster/home/alice/test.XXX")" || return
    chown --reference=.. .
    chmod 755 .
}

teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || tail -n 15 ./* "$cluster"/log/*.log
    eventually cancel_jobs
    rm -f "$cluster"/etc/mom_priv/*
    [[ -z $(policy_files) ]] || change_policy rm -f "$cluster"/etc/nodespec*
}

teardown_file() { :; }
