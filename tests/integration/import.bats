# nodespec import --site, which needs no cluster. move.bats runs what it writes.
# shellcheck disable=SC2016,SC2154
load helper

setup() {
    enter_test_folder
    cp -r "$checkout/tests/fixtures/site" site
}

import() { rm -rf new && nodespec import --site site --out new; }
has() { grep -qF -- "$2" "new/$1" || fail "$1 lacks: $2"$'\n'"$(< "new/$1")"; }
# with_maui LINE...: imports the site with only these in its maui.cfg.
with_maui() { printf '%s\n' "$@" > site/maui.cfg && import; }

@test "the report has every line of every file, with its fate" {
    run -0 import
    assert_match "$output" '^[0-9]+ settings: [0-9]+ carried, [0-9]+ approximated, [0-9]+ left'
    for file in server.qmgr server_priv/nodes mom_priv/config torque.cfg maui.cfg; do
        assert_equal "$(sed -n "s,^$file:\([0-9]*\): .*,\1,p" new/report.txt | sort -nu | xargs)" \
            "$(grep -n '^[^ ]' "site/$file" | cut -d: -f1 | xargs)"
    done
    has report.txt 'maui.cfg:13: approximated: USERCFG[DEFAULT] MAXPROC=6,8 -- Slurm has no soft limits'
    has report.txt 'maui.cfg:4: left: XFACTORWEIGHT 3 -- Slurm has no expansion factor'
    has report.txt 'server.qmgr:47: carried: server next_job_number=70250 -- slurm.conf: FirstJobId=70250'
    diff -r site "$checkout/tests/fixtures/site"
}

@test "slurm.conf has the old settings, and a default partition for ordinary jobs" {
    import
    for line in FirstJobId=70250 MinJobAge=900 KillWait=4 PreemptMode=CANCEL PriorityDecayHalfLife=1-00:00:00 \
        PriorityWeightFairshare=4000 PriorityWeightPartition=600 max_array_tasks=2500 bf_window=2160 \
        'NodeName=w[1-2] CPUs=4 RealMemory=7680 Features=thin' 'NodeName=w3 CPUs=2 Features=thin,old' \
        'PartitionName=work Nodes=ALL Default=YES MaxTime=36:00:00 MaxNodes=3'; do
        has slurm.conf "$line"
    done
    run -1 grep PrivateData new/slurm.conf
    has nodespec.lua 'output = "at_end"'
    has gres.conf 'NodeName=v1 Name=gpu File=/dev/nvidia0'
}

@test "files from Windows, and keys in lower case, give the same site" {
    import && mv new clean
    sed -i 's/^[A-Z]*/\L&/; s/ MAX[A-Z.]*=/\L&/; s/  */\t/g' site/maui.cfg
    for file in server.qmgr server_priv/nodes mom_priv/config torque.cfg maui.cfg group pbsnodes.xml server_name; do
        sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' "site/$file"
    done
    import
    diff -r -x report.txt clean new
}

@test "a value that cannot be read is named, and no text of the site's becomes a command" {
    run --separate-stderr -0 with_maui 'USERCFG[bob] MAXPROC=lots QDEF=$(id)' 'USERCFG[a;b] MAXJOB=1' 'FSDECAY 0,8' \
        'FSDEPTH 1' 'FSDEPTH 2' 'NOSUCH 1' 'SRCFG[`id`] HOSTLIST=w1' '#INCLUDE ../maui.cfg'
    assert_match "$stderr" 'maui.cfg:1: USERCFG\[bob\] MAXPROC=lots is left: it is not a whole number'
    assert_match "$stderr" 'maui.cfg:3: FSDECAY 0,8 is left'
    has report.txt 'maui.cfg:4: left: FSDEPTH 1 -- maui.cfg:5 takes its place'
    has report.txt 'maui.cfg:6: left: NOSUCH 1 -- the import does not know'
    has report.txt 'maui.cfg:8: left: #INCLUDE'
    run -1 grep -F -e '(id)' -e 'a;b' -e '`' new/{qos,accounts,reservations}.sh new/slurm.conf
}

@test "standing reservations, in Maui's old and new ways" {
    with_maui 'SRCFG[night] STARTTIME=22:00:00 ENDTIME=6:00:00 DAYS=SAT,SUN HOSTLIST=^w[12]$ ACCOUNTLIST=Ops' \
        'SRCFG[class] DAYS=TUE,THU STARTTIME=13:00:00 ENDTIME=15:30:00 HOSTLIST=w2 USERLIST=alice GROUPLIST=rocks' \
        'SRCFG[ours] PERIOD=INFINITY HOSTLIST=own1 CLASSLIST=private' \
        'SRSTARTTIME[0] 8:00:00' 'SRENDTIME[0] 17:00:00' 'SRDAYS[0] MON TUE WED THU FRI' 'SRTASKCOUNT[0] 1' \
        'SRFEATURES[0] thin' 'SRMAXTIME[0] 0:15:00' \
        'SRCFG[slot] PERIOD=INFINITY HOSTLIST=v1 TASKCOUNT=1 RESOURCES=PROCS:1 CLASSLIST=quick'
    assert_equal "$(grep ^reserve new/reservations.sh)" \
        "reserve_on Sun,Sat 22:00 480 WEEKEND night Nodes='w[1-2]' Accounts=ops Flags=MAGNETIC
reserve_on Tue 13:00 150 WEEKLY class_tue Nodes='w2' Users=alice,carol,bob Flags=MAGNETIC,OVERLAP
reserve_on Thu 13:00 150 WEEKLY class_thu Nodes='w2' Users=alice,carol,bob Flags=MAGNETIC,OVERLAP
reserve_on Mon,Tue,Wed,Thu,Fri 08:00 540 WEEKDAY 0 Nodes='w3' Accounts=root Flags=FLEX"
    has slurm.conf 'PartitionName=work Nodes=w[1-3],v1 '
    has slurm.conf 'PartitionName=private Nodes=ALL '
    has report.txt 'left: SRCFG[slot] RESOURCES=PROCS:1'
}

@test "a reservation that is disabled, or says whom it keeps out, closes no nodes" {
    with_maui 'SRCFG[off] PERIOD=INFINITY HOSTLIST=w1 USERLIST=bob DISABLE=TRUE' \
        'SRCFG[rest] PERIOD=INFINITY HOSTLIST=w2 CLASSLIST=!work' \
        'SRCFG[on] PERIOD=INFINITY STARTTIME=8:00:00 HOSTLIST=w3 USERLIST=bob DISABLE=FALSE'
    assert_equal "$(grep ^reserve new/reservations.sh)" "reserve_for_good on Nodes='w3' Users=bob Flags=MAGNETIC"
    has report.txt 'left: SRCFG[off] HOSTLIST=w1 -- the reservation is not made: it is disabled'
    has report.txt 'left: SRCFG[rest] HOSTLIST=w2 -- the reservation is not made: a list with !'
    has report.txt 'left: SRCFG[on] STARTTIME=8:00:00'
}

# policy_of QUEUE: the queue's table in nodespec.lua, on one line.
policy_of() { sed -n "/^queue \"$1\"/,/^}/p" new/nodespec.lua | tr -d '\n'; }

@test "a job keeps to the limits of both Torque and Maui, and a routing queue gets none of Maui's" {
    printf '%s\n' 'set server resources_max.nodect = 4' 'set queue quick max_running = 0' >> site/server.qmgr
    with_maui 'SYSTEMMAXJOBWALLTIME 30:00:00' 'SYSTEMMAXPROCPERJOB 0' 'CLASSCFG[DEFAULT] MAX.WCLIMIT=1:00:00' \
        'CLASSCFG[work] MAX.WCLIMIT=INFINITY' 'CLASSCFG[turns] MAX.WCLIMIT=40:00:00 MAX.NODE=5' \
        'CLASSCFG[private] MAX.WCLIMIT=0 MAX.NODE=-1' 'CLASSCFG[entry] MAXJOB=1' 'GROUPCFG[waves] MAXPE=3 MAXPROC=9'
    has slurm.conf 'PartitionName=single Nodes=w[1-3] MaxTime=1:00:00 '
    has slurm.conf 'PartitionName=work Nodes=ALL Default=YES MaxTime=30:00:00 '
    has slurm.conf 'PartitionName=turns Nodes=ALL MaxTime=30:00:00 MaxNodes=4 '
    has slurm.conf 'PartitionName=private Nodes=ALL MaxTime=30:00:00 MaxNodes=4 '
    run -1 grep 'procct = "0"' new/nodespec.lua
    assert_equal "$(policy_of entry)" 'queue "entry" {  route = { "single", "work" },}'
    has report.txt 'left: CLASSCFG[entry] MAXJOB=1 -- a routing queue runs no jobs'
    has report.txt 'left: queue quick max_running=0 -- 0 is no limit here'
    has accounts.sh 'add_account waves root GrpTRES=cpu=3'
}

@test "a class's features are added to its queue's properties" {
    with_maui 'CLASSCFG[single] REQUIRED.FEATURES=a' 'CLASSCFG[work] DEFAULT.FEATURES=[a][b] REQUIRED.FEATURES=b,c'
    assert_match "$(policy_of single)" 'neednodes = "thin:a"'
    assert_match "$(policy_of work)" 'neednodes = "a:b:c"'
}

@test "the steps name slurmdbd's setting for a user with a capital" {
    import
    run -1 grep PreserveCaseUser new/report.txt
    with_maui 'USERCFG[JDoe] MAXJOB=1'
    has report.txt 'Parameters=PreserveCaseUser'
    has report.txt 'such as JDoe'
}

@test "Moab's classes, accounts, licences and included files" {
    rm site/maui.cfg
    echo 'CLASSCFG[turns] MAXPROC[USER]=4 MAXNODES=2 QDEF=low' > site/more.cfg
    printf '%s\n' '#INCLUDE /opt/moab/etc/more.cfg' 'CLASSCFG[work] HOSTLIST=r:w[1-2],v1 MAX.WCLIMIT=2:00:00' \
        'ACCOUNTCFG[Dunes] MEMBERULIST=bob MAXJOB=3' 'GROUPCFG[waves] MAXJOB[USER]=2' 'NODECFG[GLOBAL] GRES=solver:5' \
        'NODECFG[w1] PARTITION=east' 'CLASSCFG[quick] PLIST=east' 'NODEACCESSPOLICY SINGLEJOB' > site/moab.cfg
    import
    has slurm.conf 'PartitionName=work Nodes=w[1-2],v1 Default=YES MaxTime=2:00:00 DefaultTime=0:20:00 OverSubscribe=EXCLUSIVE'
    has slurm.conf 'PartitionName=quick Nodes=w1 '
    has slurm.conf DenyQos=low
    has slurm.conf Licenses=job:1000000,solver:5
    has nodespec.lua 'qos = "low"'
    has accounts.sh 'queue_turns set Flags+=DenyOnLimit GrpTRES=node=2 MaxTRESPerUser=license/job=1,cpu=4'
    has accounts.sh 'add_account dunes rocks GrpTRES=license/job=3'
    has accounts.sh 'join "$users" waves QOS=normal,low DefaultQOS=normal GrpTRES=license/job=2'
}

@test "what cannot be imported is refused with the fix, and nothing is written" {
    mkdir full && touch full/mine
    assert_refused 'full: is not empty' nodespec import --site site --out full
    assert_refused 'takes --site FOLDER and --out NEW' nodespec import --site site
    assert_refused "qmgr -c 'print server'" nodespec import --site full --out new
    head -c 100 "$checkout/tests/fixtures/site/pbsnodes.xml" > site/pbsnodes.xml
    assert_refused 'pbsnodes.xml:1: is not the whole XML' nodespec import --site site --out new
    rm site/pbsnodes.xml && touch site/moab.cfg
    assert_refused 'both maui.cfg and moab.cfg' nodespec import --site site --out new
    [[ ! -e new ]]
    assert_equal "$(ls full)" mine
}
