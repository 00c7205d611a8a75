#!/usr/bin/env bats
# PSI/J's own test suite.
# shellcheck disable=SC2154,SC2016
load ../integration/helper

clients=$checkout/build/clients
psij=$(realpath -eq "$clients/psij" || true)

setup_file() {
    sandbox_up --share "$clients/python"
}

@test "PSI/J passes its own tests with its PBS executors" {
    [[ $psij ]] || skip 'give tests/clients/run --psij'
    cp -r "$psij"/{src,tests} .
    chown -R --reference=. .
    # test_list needs a login session, and TestCallbacks tries only the local executor.
    run -0 alice env PYTHONPATH="$PWD/src" timeout 1500 "$clients/python/bin/python" -m pytest -q \
        -k 'not test_list and not TestCallbacks' \
        --executors pbs:single,pbs_classic:single tests/test_{executor,callbacks,nodefile}.py
    echo "# ${lines[-1]}" >&3
    assert_match "${lines[-1]}" '[0-9]+ passed'
}
