#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up --conf MessageTimeout=2; }

@test "an empty queue prints nothing, and an empty XML document" {
    assert_equal "$(alice qstat && alice qstat -a && alice qstat -f && alice qselect)" ''
    assert_equal "$(alice qstat -x)" $'<?xml version="1.0"?>\n<Data></Data>'
}

@test "the tables have Torque's columns" {
    sleeper -h -N a_queued_job_with_a_long_name -l nodes=1:master+2:compute:ppn=3,walltime=100:00:00,mem=1gb
    assert_equal "$(alice qstat "$job_number")" "\
Job ID                    Name             User            Time Use S Queue
------------------------- ---------------- --------------- -------- - -----
$(printf %-26s "$job") ...h_a_long_name alice                  0 H batch          "
    assert_equal "$(alice qstat -n "$job")" "
head: 
                                                                                  Req'd       Req'd       Elap
Job ID                  Username    Queue    Jobname          SessID  NDS   TSK   Memory      Time    S   Time
----------------------- ----------- -------- ---------------- ------ ----- ------ --------- --------- - ---------
$(printf %-23s "$job") alice       batch    a_queued_job_wit    --      3      7       1gb 100:00:00 H       -- 
    -- "
}

@test "a heterogeneous job is one job, with its hosts in written order" {
    sleeper -N rows -l nodes=1:master+c4:ppn=3+f1:ppn=2
    await_letter R
    assert_equal "$(alice qstat | awk '$2 == "rows" { print $1, $5 }')" "$job R"
    assert_equal "$(alice qselect -s R)" "$job"
    assert_field exec_host m1/0+c4/0-2+f1/0-1
    assert_field Resource_List.nodes 1:master+c4:ppn=3+f1:ppn=2
    assert_field Resource_List.nodect 3
    assert_match "$(alice qstat -rn1)" ' R  00:00:[0-9]{2}   m1/0\+c4/0-2\+f1/0-1$'
    assert_equal "$(alice qstat -i)" ''
    assert_exits 153 'Unknown Job Id' alice qstat $((job_number + 1))
    alice qdel "$job"
    await_letter C
    assert_field exit_status 271
    assert_field exec_host m1/0+c4/0-2+f1/0-1
}

@test "exec_host has as many slots as procs asked for" {
    sleeper -l procs=21
    await_letter R
    assert_equal "$(slot_count)" 21
}

@test "exit_status tells how a job ended" {
    local failed killed held child
    failed=$(alice qsub <<< 'exit 3')
    killed=$(alice qsub <<< 'kill -USR1 $$')
    held=$(alice qsub -h <<< :)
    child=$(alice qsub -W "depend=afterok:$held" <<< :)
    assert_field depend "afterok:$held" "$child"
    assert_field job_state H "$child"
    alice qdel "$held"
    for job in "$failed" "$killed" "$held" "$child"; do await_letter C; done
    assert_field exit_status 3 "$failed"
    assert_field exit_status 266 "$killed"
    assert_field exit_status '' "$held"
    assert_field exit_status 271 "$child"
}

@test "a waiting job's comment says why" {
    sleeper -l nodes=m1:ppn=2
    await_letter R
    sleeper -l nodes=1:master
    eventually prints 'Not Running: Not enough of the right type of nodes are available' field comment
    sleeper -a 203501010000
    assert_field job_state W
    assert_field Execution_Time 'Mon Jan  1 00:00:00 2035'
    assert_match "$(alice qstat -s "$job")" 'Not Running: Waiting for its start time$'
}

@test "a waiting job's comment names the offline nodes that it needs" {
    sleeper -h -l nodes=1:master+2:compute
    root pbsnodes -o m1 f1
    alice qrls "$job"
    run field comment
    root pbsnodes -c m1 f1
    assert_equal "$output" 'Not Running: Nodes that it needs are offline or down: m1'
}

@test "that comment goes by the nodes that the job has not excluded" {
    await_nodes
    sleeper -h -l nodes=1:master+2:compute:ppn=2,excludenodes=c1:c2
    root pbsnodes -o c1 c3
    alice qrls "$job"
    run field comment
    root pbsnodes -c c1 c3
    assert_equal "$output" 'Not Running: Nodes that it needs are offline or down: c3'
}

@test "only its owner sees a job's submit arguments" {
    sleeper -h -v 'TOKEN=a b' -t 1-2
    assert_field submit_args '-h -v TOKEN=a b -t 1-2'
    assert_field submit_args '-h -v TOKEN=a b -t 1-2' "${job_number}[2]"
    [[ $(bob qstat -f "$job")$(bob scontrol show job "$job_number") != *TOKEN* ]]
}

@test "an id may have blanks or a newline around it" {
    sleeper -h
    assert_field job_state H " $job"$'\r\n'
    alice qdel "$job"$'\n'
    await_letter C
}

@test "an array is one row, and its elements with -t" {
    sleeper -N arr -t 1-3,7%1 -o 'out 100%'
    eventually prints '1:R 2:H 3:H 7:H' element_states
    assert_equal "$(alice qstat "$job_number" | awk 'NR > 2 { print $1, $2, $5 }')" "$job arr R"
    assert_field Job_Name arr-7 "${job_number}[7]"
    assert_field Hold_Types l "${job_number}[7]"
    assert_field Output_Path "head:$PWD/out 100%-7" "${job_number}[7].head"
    assert_field Error_Path "head:$PWD/arr.e$job_number"
    assert_equal "$(alice qselect -s H | xargs)" "$(echo "$job_number"\[{2,3,7}\].head)"
    assert_exits 153 "Unknown Job Id Error $job_number\[4\].head" alice qstat "${job_number}[4]"
}

@test "native jobs are listed, and their names cannot reach a terminal or break a row" {
    submit bob sbatch --parsable -H -D /tmp -p parallel -N2 --ntasks-per-node=3 -t 5 \
        -J $'\e]0;x\a\x9b<&\n b' --wrap true
    assert_equal "$(alice qstat parallel | awk 'NR > 2 { print $1, $2, $3, $5 }')" "$job.head ?]0;x??<&?_b bob H"
    assert_equal "$(alice qstat -x "$job" | xml_value //Job_Name)" '?]0;x??<&? b'
    assert_field Job_Name '?]0;x??<&? b'
    assert_field Resource_List.nodes 2:ppn=3
    assert_field Resource_List.walltime 00:05:00
    assert_field Output_Path "head:/tmp/slurm-$job.out"
}

@test "qselect and -u choose jobs" {
    local short long other
    short=$(alice qsub -h -N pick -A one -l walltime=90 <<< :)
    long=$(alice qsub -a 203501010000 -q parallel -l walltime=3:00:00,nodes=3 <<< :)
    other=$(bob qsub -h -N pick -j oe -o /tmp <<< :)
    assert_equal "$(alice qselect -N pick | xargs)" "$short $other"
    assert_equal "$(alice qselect -u bob -s QH)" "$other"
    assert_equal "$(alice qselect -u alice,bob@head -s HW | xargs)" "$short $long $other"
    assert_equal "$(alice qselect -s HW -l walltime.gt.2:00:00,nodect.eq.3)" "$long"
    assert_equal "$(alice qselect -A one -h u -l walltime=1:30)" "$short"
    assert_equal "$(alice qselect -s W -q parallel -a .gt.203401010000)" "$long"
    assert_equal "$(alice qstat -cu bob | awk 'NR > 5 { print $1 }')" "$other"
    assert_exits 2 CEHQRSTW alice qselect -s X
    assert_exits 172 nosuch alice qselect -q nosuch
}

@test "an unknown job does not hide the others" {
    sleeper -h
    run --separate-stderr -153 alice qstat -x 999999 "$job"
    assert_equal "$(xml_value //Job_Id <<< "$output")" "$job"
    assert_equal "$stderr" 'qstat: Unknown Job Id Error 999999.head'
    run --separate-stderr -153 alice qstat $(seq 900000 900100) "$job"
    assert_equal "${#lines[@]} ${#stderr_lines[@]}" '3 101'
    assert_exits 172 'did you mean parallel' alice qstat paralel
    assert_exits 1 'not a job id' alice qstat '1x!'
    assert_exits 2 usage alice qstat -1
    assert_exits 2 conflicting alice qstat -q -a
}

@test "queues and the server" {
    write_policy <<< 'queue "short" { max = { walltime = "1:00:00", mem = "4gb", nodect = 4 } }'
    sleeper -q short -h -t 1-3
    assert_equal "$(alice qstat -q short)" "
server: head

Queue            Memory CPU Time Walltime Node  Run Que Lm  State
---------------- ------ -------- -------- ----  --- --- --  -----
short               4gb    --    01:00:00     4   0   3 --   E R
                                               ----- -----
                                                   0     3"
    assert_equal "$(alice qstat -Q short | tail -n 1)" \
        'short                0      3   yes   yes     0     0     3     0     0     0 E     0'
    assert_equal "$(alice qstat -Q | awk 'NR > 2 { print $1 }' | xargs)" 'short batch parallel'
    assert_match "$(alice qstat -Qf short)" $'\n    resources_max.walltime = 01:00:00\n'
    assert_match "$(alice qstat -Bf)" $'default_queue = batch\n.*keep_completed = 300'
    assert_equal "$(alice qstat -B | awk 'NR > 2 { print $1, $6 }')" 'head 3'
    assert_exits 172 nosuch alice qstat -Q nosuch
}

@test "a broken policy does not hide jobs" {
    sleeper -h
    alice sbatch -H --wrap true
    write_policy <<< 'queue "batch" {'
    assert_equal "$(alice qstat -c batch | awk 'NR > 2 { print $1 }' | xargs)" "$job $((job_number + 1)).head"
    assert_refused nodespec.lua alice qstat -Q
}

@test "a controller that does not answer is never an unknown job" {
    sandbox stop slurmctld
    run alice qstat -f 1 2 3
    local shown="$status $output"
    run alice qdel 1
    sandbox start slurmctld
    assert_match "$shown" "^1 .*controller"
    assert_match "$status $output" "^1 .*controller"
    assert_match "$shown" 'qstat: cannot connect to server head .*Connection refused'
    assert_match "$output" 'cannot connect to server'
    [[ $shown$output != *@(Unknown Job|nonexistent)* ]]
}
