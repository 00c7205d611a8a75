# For the tests of qstat and job control, after `load helper`.
# shellcheck disable=SC2154 # $job and $status are helper.bash's

field() { # NAME [ID]
    alice qstat -f -1 "${2:-$job}" | sed -n "s/^    $1 = //p"
}

assert_field() { # NAME EXPECTED [ID]
    assert_equal "$1 = $(field "$1" "${3:-$job}")" "$1 = $2"
}

await_letter() { # STATE [ID]
    eventually prints "$1" field job_state "${2:-$job}"
}

assert_exits() { # STATUS REGEX COMMAND...
    assert_refused "${@:2}"
    assert_equal "$status" "$1"
}

sleeper() { # [QSUB-OPTION...]
    submit alice qsub "$@" <<< 'sleep 600'
}

# The states of an array's elements, as in "1:C 2:H".
element_states() {
    alice qstat -t "$job" | awk -F '[][ ]+' 'NR > 2 { print $2 ":" $7 }' | xargs
}

# As Open OnDemand counts them.
slot_count() {
    field exec_host | sed 's|[^+]*/||g' | tr +, '\n' |
        awk -F - '{ n += NF == 2 ? $2 - $1 + 1 : 1 } END { print n }'
}

xml_value() { # XPATH < XML
    xmllint --xpath "string($1)" -
}
