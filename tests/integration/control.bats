#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() { sandbox_up; }

holds() { echo "$(field job_state) $(field Hold_Types)"; }

@test "user and system holds are kept apart" {
    sleeper -h -a 203501010000 -l nodes=1:master+1:mem:ppn=2
    alice qrls "$job"
    assert_equal "$(holds)" 'W n'
    assert_exits 70 'no such hold' alice qrls "$job"
    assert_exits 159 Unauthorized bob qhold "$job"
    root qhold "$job"
    assert_equal "$(holds)" 'H u'
    assert_exits 159 operator alice qhold -h s "$job"
    root qhold -h s "$job"
    assert_equal "$(holds)" 'H su'
    root qrls -h s "$job"
    assert_equal "$(holds)" 'H u'
    root qhold -h s "$job"
    alice qrls "$job"
    assert_equal "$(holds)" 'H s'
    assert_exits 159 operator alice qrls -h s "$job"
    root qrls -h s "$job"
    assert_equal "$(holds)" 'W n'
}

@test "qdel goes on past bad ids, and says what clients expect" {
    sleeper -h
    assert_exits 159 Unauthorized bob qdel "$job"
    assert_exits 153 'nonexistent job id: 999999' alice qdel 999999 "$job"
    assert_field job_state C
    for command in qdel qhold qrls qsig 'qalter -N x' 'qmove parallel'; do
        # shellcheck disable=SC2086
        assert_exits 170 'Request invalid for state of job' alice $command "$job"
    done
    assert_exits 1 'not a job id' alice qdel abc
    assert_exits 2 usage alice qdel
}

@test "qdel all leaves other users' jobs" {
    local others
    others=$(bob qsub -h -j oe -o /tmp <<< :)
    sleeper -h -t 1-3
    sleeper -h -l nodes=1:master+1:mem:ppn=2
    alice qdel all
    assert_equal "$(alice qselect -s QHWR)" "$others"
}

@test "elements of an array are controlled one by one, by range or all together" {
    sleeper -h -t 1-6
    alice qdel "${job_number}[1].head"
    alice qdel -t 2-3 "$job"
    alice qrls "${job_number}[4]"
    eventually prints '1:C 2:C 3:C 4:R 5:H 6:H' element_states
    alice qalter -l walltime=30:00 "$job"
    assert_field Resource_List.walltime 00:30:00 "${job_number}[4]"
    assert_field Resource_List.walltime 00:30:00 "${job_number}[6]"
    assert_exits 153 nonexistent alice qdel "${job_number}[9]"
    alice qalter -t %2 "$job"
    alice qrls "$job"
    eventually prints '1:C 2:C 3:C 4:R 5:R 6:H' element_states
    alice qdel "$job_number"
    await_letter C
}

@test "qalter changes a waiting job" {
    local parent
    parent=$(alice qsub -h <<< :)
    sleeper -h -l nodes=1:master+1:mem:ppn=2,walltime=61
    assert_field Resource_List.walltime 00:01:01
    alice qalter -N renamed -l walltime=20:30 -m be -M a@example.org -A 'r<d' -r n -p -5 \
        -W "depend=afterany:$parent" "$job"
    assert_field Job_Name renamed
    assert_field Resource_List.walltime 00:20:30
    assert_equal "$(root squeue -h -j "$job_number" -o '%j %l' | xargs)" 'renamed 21:00 renamed 21:00'
    assert_field Mail_Points be
    assert_field Mail_Users a@example.org
    assert_field Account_Name 'r<d'
    assert_field Rerunable False
    assert_field Priority -5
    assert_field depend "afterany:$parent"
    alice qalter -W depend= "$job"
    assert_field depend ''
    alice scontrol update "job=$job_number" timelimit=5
    assert_field Resource_List.walltime 00:05:00
}

@test "qalter refuses what it cannot do, and then changes nothing" {
    write_policy <<< 'queue "batch" { max = { walltime = "1:00:00" } }'
    sleeper -h -N same -l nodes=2
    assert_exits 168 resubmit alice qalter -N other -l nodes=1+1:mem:ppn=2 "$job"
    assert_exits 190 walltime alice qalter -N other -l walltime=2:00:00 "$job"
    assert_exits 168 walltime alice qalter -l walltime=abc "$job"
    assert_exits 208 'not an array' alice qalter -W "depend=afternotokarray:$job" "$job"
    assert_exits 208 'job 999999 does not exist' alice qalter -W depend=afterok:999999 "$job"
    assert_exits 2 resubmit alice qalter -o new.out "$job"
    assert_exits 159 Unauthorized bob qalter -N other "$job"
    assert_field Job_Name same
}

@test "only an operator gives a running job more time" {
    sleeper -l walltime=10:00
    await_letter R
    alice qalter -l walltime=5:00 "$job"
    assert_exits 159 operator alice qalter -l walltime=50:00 "$job"
    assert_exits 169 resubmit alice qalter -l nodes=2 "$job"
    assert_exits 170 'already started' alice qmove parallel "$job"
    root qalter -l walltime=50:00 "$job"
    assert_field Resource_List.walltime 00:50:00
}

@test "qsig reaches the script" {
    job_script <<< 'trap "echo got it" USR1; echo ready; while :; do sleep 0.1; done 2> /dev/null'
    submit alice qsub -l nodes=1:master+1:mem:ppn=2 job.sh
    eventually grep -qs ready job.out
    alice qsig -s usr1 "$job"
    eventually grep -qs 'got it' job.out
    alice qsig -s 0 "$job"
    assert_exits 167 'not a signal' alice qsig -s NOSUCH "$job"
    alice qsig "$job"
    await_letter C
    assert_field exit_status 271
}

@test "an operator suspends and resumes a job" {
    sleeper
    await_letter R
    assert_exits 159 Unauthorized alice qsig -s suspend "$job"
    root qsig -s suspend "$job"
    assert_field job_state S
    root qsig -s resume "$job"
    assert_field job_state R
}

@test "qrerun queues a running job again" {
    local fixed
    fixed=$(alice qsub -r n <<< 'sleep 600')
    sleeper
    await_letter R "$fixed"
    await_letter R
    assert_exits 159 operator alice qrerun "$job"
    assert_exits 192 'not rerunnable' root qrerun "$fixed"
    root qrerun "$job"
    await_letter Q
    assert_field start_count 1
}
