#!/usr/bin/env bats
# cylc fails a running task that qstat does not list, unless qstat says that the server is away.
# shellcheck disable=SC2154,SC2016
load ../integration/helper

setup_file() { sandbox_up --conf MessageTimeout=3; }

write_workflow() {
    mkdir -p flow conf
    cat > conf/global.cylc <<'GLOBAL'
[scheduler]
    [[host self-identification]]
        method = hardwired
        host = localhost
[platforms]
    [[torque]]
        hosts = localhost
        install target = localhost
        job runner = pbs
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

cylc() { alice env CYLC_CONF_PATH="$PWD/conf" timeout 240 cylc "$@"; }

was_told_twice_of_the_outage() {
    (($(grep -c 'cannot connect to server' "$SANDBOX/home/alice/cylc-run/flow/log/scheduler/log") >= 2))
}

@test "cylc keeps a running task through an outage of the controller" {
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
