# A sandbox's options, and the Slurm configuration that they give.
# shellcheck disable=SC2034,SC2154 # variables are shared with contrib/sandbox

option_names=(prefix without compute node_groups threads gpus phantoms conf wrappers shared services
    production spank_options site)
prefix='' policy='' compute=4 threads=1 phantoms=0 production=false site='' site_has_phantoms=false
without=() node_groups=() gpus=() conf=() shared=() services=() spank_options=() site_phantoms=()
declare -A wrappers=()

# The values that each option takes.
declare -A option_patterns=(
    [--prefix]=. [--policy]=. [--share]=. [--nodes]=. [--conf]='=' [--without]='^(job_submit|spank)$'
    [--compute]='^[1-9][0-9]*$' [--threads]='^[1-9][0-9]*$' [--phantoms]='^(0|[1-9][0-9]*)$'
    [--gpus]='.=(.+:)?[1-9][0-9]*$' [--wrap]='^(slurmctld|slurmd|slurmstepd)=.'
    [--service]='^(slurmdbd|backup)$' [--spank]=. [--site]=.
)

read_options() {
    while (($#)); do
        if [[ $1 == --production ]]; then
            production=true
            services+=(slurmdbd)
            shift
            continue
        fi
        [[ ${option_patterns[$1]:-} ]] || die "$1 is not an option; see $0 --help"
        [[ ${2:-} =~ ${option_patterns[$1]} ]] || die "$1 does not take '${2:-}'; see $0 --help"
        case $1 in
            --prefix) prefix=$(realpath -e -- "$2") && shared+=("$prefix") ;;
            --share) shared+=("$(realpath -e -- "$2")") ;;
            --site) site=$(realpath -e -- "$2") && services+=(slurmdbd) ;;
            --policy) policy=$2 ;;
            --without) without+=("$2") ;;
            --service) services+=("$2") ;;
            --compute) compute=$2 ;;
            --nodes) node_groups+=("$2") ;;
            --threads) threads=$2 ;;
            --gpus) gpus+=("$2") ;;
            --phantoms) phantoms=$2 ;;
            --spank) spank_options+=("$2") ;;
            --conf) conf+=("$2") ;;
            --wrap) wrappers[${2%%=*}]=${2#*=} ;;
        esac || exit
        shift 2
    done
    if [[ $site ]]; then
        [[ $prefix ]] || die "--site needs --prefix, for its nodespec import"
        if ((${#node_groups[@]} + ${#gpus[@]} + phantoms > 0)) || $production; then
            die "--site brings its own nodes and users; leave out --nodes, --gpus, --phantoms and --production"
        fi
    fi
    ((${#node_groups[@]})) || node_groups=(
        "m1 CPUs=2 RealMemory=4096 Features=master,big_io"
        "c[1-$compute] CPUs=4 RealMemory=8192 Features=compute,standard"
        "f[1-2] CPUs=8 RealMemory=65536 Features=mem,bigmem"
    )
}

loads() { # PLUGIN
    [[ $prefix && " ${without[*]} " != *" $1 "* ]]
}

has_service() { # NAME
    [[ " ${services[*]} " == *" $1 "* ]]
}

production_settings() {
    cat <<SETTINGS
AccountingStorageEnforce=associations,limits,qos
AccountingStoreFlags=job_comment
AccountingStorageTRES=license/job
Licenses=job:1000000
EnforcePartLimits=ALL
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
PriorityType=priority/multifactor
PriorityWeightAge=1000
PriorityWeightFairshare=1000
SETTINGS
}

default_settings() {
    cat <<SETTINGS
ClusterName=head
SlurmctldHost=head
SlurmUser=slurm
StateSaveLocation=/run/slurm/state
SlurmctldPidFile=/run/slurm/state/slurmctld.pid
SlurmctldLogFile=$dir/log/slurmctld.log
SlurmdSpoolDir=/run/slurm/%n/spool
SlurmdPidFile=/run/slurm/%n/slurmd.pid
TmpFS=/run/slurm/%n/tmp
SlurmdLogFile=$dir/log/%n.log
MailProg=/bin/true
# The nodes are made up, and share one machine: nothing is measured, bound or confined.
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
# Only backfill starts heterogeneous jobs, and by default it runs twice a minute.
SchedulerParameters=bf_interval=1,batch_sched_delay=0,sched_min_interval=0,bf_hetjob_prio=min,bf_continue,bf_max_time=30
KillWait=2
ReturnToService=2
MaxJobCount=200000
SETTINGS
    [[ $site ]] || printf '%s\n' 'PartitionName=batch Nodes=ALL Default=YES' 'PartitionName=parallel Nodes=ALL'
    if loads job_submit; then
        echo "PluginDir=$stock_plugins:$our_plugins"
        echo JobSubmitPlugins=nodespec
    fi
    ((${#gpus[@]} == 0)) || echo GresTypes=gpu
    ! has_service slurmdbd || printf '%s\n' AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=head
    ! $production || production_settings
    # Below 4 seconds, the controller writes its heartbeat without a pause.
    ! has_service backup || printf '%s\n' SlurmctldHost=backup SlurmctldTimeout=4 CommunicationParameters=NoCtldInAddrAny
    # Phantoms are powered-down cloud nodes, the one kind that the controller never tries to reach.
    if ((phantoms > 0)) || $site_has_phantoms; then
        printf '%s\n' {Suspend,Resume}Program=/bin/true SuspendTime=100000000 ResumeTimeout=60000 \
            PrivateData=cloud DebugFlags=NO_CONF_HASH
    fi
}

# overridden_by LINE... < SETTINGS: prints both. Slurm complains of a repeated setting, so one of the
# lines takes the place of its namesake.
overridden_by() {
    local line key given
    given=$(printf '\n%s ' "${@,,}")
    while IFS= read -r line; do
        [[ $line == PartitionName=* ]] && key="${line%% *} " || key=${line%%=*}=
        [[ $given == *$'\n'"${key,,}"* ]] || echo "$line"
    done
    printf '%s\n' "$@"
}

# Writes gres.conf, and fills $gres_of with each node's addition to slurm.conf.
declare_gpus() {
    local entry kind count node i
    for entry in "${gpus[@]}"; do
        kind=${entry#*=} count=${entry##*[=:]}
        for node in $(scontrol show hostnames "${entry%%=*}"); do
            gres_of[$node]=" Gres=gpu:$kind"
            for ((i = 0; i < count; i++)); do
                [[ -e /run/gpu$i ]] || mknod -m 666 "/run/gpu$i" c 1 3
                echo -n "NodeName=$node Name=gpu File=/run/gpu$i"
                [[ $kind == *:* ]] && echo " Type=${kind%:*}" || echo
            done
        done
    done > /etc/slurm/gres.conf
}

# Every node has an address of its own, by which MPI libraries tell hosts apart.
describe_nodes() {
    local group names details node address count=0
    for group in "${node_groups[@]}"; do
        read -r names details <<< "$group"
        for node in $(scontrol show hostnames "$names"); do
            address=127.10.$((count / 200)).$((count % 200 + 1))
            echo "$address $node" >> /etc/hosts
            echo "$node" >> /run/slurm/nodes
            echo "NodeName=$node NodeAddr=$address Port=$((20000 + count++))" \
                "ThreadsPerCore=$threads $details${gres_of[$node]:-}"
        done
    done
}

# Only the controller reads this: each slurmd would take time by the square of the nodes. A range
# in Slurm holds at most 65,536 names.
write_phantoms() {
    local first last
    for ((first = 1; first <= phantoms; first = last + 1)); do
        last=$((first + 9999 < phantoms ? first + 9999 : phantoms))
        echo "NodeName=p[$first-$last] State=CLOUD CPUs=4 RealMemory=8192 Features=phantom"
    done
    echo 'Include /etc/slurm/slurm.conf'
} > /etc/slurm/phantoms.conf

write_configuration() {
    local -A gres_of=()
    local nodes cgroups=disabled stock_plugins our_plugins=$prefix/lib/slurm
    stock_plugins=$(compgen -G '/usr/lib/*/slurm-wlm')
    [[ $prefix != /usr ]] || our_plugins=$stock_plugins
    # Enough for scontrol to expand host lists.
    printf '%s\n' ClusterName=head SlurmctldHost=head > /etc/slurm/slurm.conf
    [[ -z $site ]] || configure_site
    ((${#gpus[@]} == 0)) || declare_gpus
    nodes=$(describe_nodes)
    ((phantoms == 0)) || write_phantoms
    # The version 2 plugin would ask the machine's systemd for a cgroup. Before 24.05 there must
    # be a plugin, but that of version 1 does nothing until it is used.
    [[ $(scontrol --version) != *" 2"[23].* ]] || cgroups=cgroup/v1
    echo "CgroupPlugin=$cgroups" > /etc/slurm/cgroup.conf
    { echo "$nodes" && default_settings | overridden_by "${conf[@]}"; } > /etc/slurm/slurm.conf
    ! loads spank || echo "required $our_plugins/spank_nodespec.so" "${spank_options[@]}" > /etc/slurm/plugstack.conf
}
