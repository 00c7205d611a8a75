#!/usr/bin/env bats
# cylc fails a running task that qstat does not list, unless qstat says that the server is away.
# shellcheck disable=SC2154,SC2016
load ../integration/helper

cylc_source=$(realpath -eq "$checkout/build/clients/cylc" || true)

setup_file() { sandbox_up --conf MessageTimeout=3; }

# cylc finds its subcommands in its package's metadata.
copy_cylc() {
    cp -r "$cylc_source" source
    env -C source /usr/bin/python3 setup.py --quiet egg_info 2> /dev/null
    mkdir bin
    printf '%s\n' '#!/usr/bin/python3' "import sys; sys.path.insert(0, '$PWD/source')" \
        'from cylc.flow.scripts.cylc import main; main()' | install -m 755 /dev/stdin bin/cylc
}

write_workflow() {
    mkdir -p flow conf
    cat > conf/global.cylc <<GLOBAL
[scheduler]
    [[host self-identification]]
        method = hardwired
        host = localhost
[platforms]
    [[torque]]
        hosts = localhost
        install target = localhost
        job runner = pbs
        cylc path = $PWD/bin
        communication method = poll
        submission polling intervals = PT2S
        execution polling intervals = PT2S
GLOBAL
    cat > flow/flow.cylc <<FLOW
[scheduler]
    [[events]]
        stall timeout = PT0S
[scheduling]
    [[graph]]
        R1 = model => report
[runtime]
    [[root]]
        platform = torque
    [[model]]
        script = touch $PWD/began; until [ -e $PWD/go ]; do sleep 1; done; uniq \$PBS_NODEFILE > $PWD/nodes
        [[[directives]]]
            -l nodes = 1:master+1:bigmem:ppn=2
    [[report]]
        script = xargs < $PWD/nodes > $PWD/report
FLOW
    chown -R --reference=. .
}

cylc() { alice env CYLC_CONF_PATH="$PWD/conf" sh -c 'PATH=$PWD/bin:$PATH exec timeout 400 cylc "$@"' - "$@"; }

was_told_twice_of_the_outage() {
    (($(grep -c 'cannot connect to server' "$SANDBOX/home/alice/cylc-run/flow/log/scheduler/log") >= 2))
}

@test "cylc keeps a running task through an outage of the controller" {
    [[ $cylc_source ]] || skip 'give tests/clients/run --cylc'
    copy_cylc
    write_workflow
    cylc install --no-run-name "$PWD/flow"
    cylc play --no-detach --debug flow > said 2>&1 3>&- &
    local scheduler=$!
    PATIENCE=120 eventually test -e began
    sandbox stop slurmctld
    PATIENCE=120 eventually was_told_twice_of_the_outage
    sandbox start slurmctld
    touch go
    wait "$scheduler" || fail "$(tail -n 30 said)"
    assert_match "$(< report)" '^m1 f[12]$'
}
