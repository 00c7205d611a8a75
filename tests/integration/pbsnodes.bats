#!/usr/bin/env bats
# shellcheck disable=SC2154
load helper
load status

setup_file() { sandbox_up --gpus f2=2; }

@test "a node shows its state, properties and jobs" {
    local first
    sleeper -l nodes=m1:ppn=2+c1:ppn=3
    await_letter R
    first=$job
    sleeper -l nodes=c1
    await_letter R
    assert_equal "$(alice pbsnodes m1 | head -n 7)" "m1
     state = job-exclusive
     power_state = Running
     np = 2
     properties = master,big_io
     ntype = cluster
     jobs = 0-1/$first"
    assert_equal "$(alice pbsnodes -x c1 | xml_value //jobs)" "0-2/$first,3/$job"
    assert_equal "$(alice pbsnodes -l active | xargs)" 'c1 job-exclusive m1 job-exclusive'
    assert_equal "$(alice pbsnodes -x | xml_value '//Node[name="f2"]/gpus')" 2
}

jobs_on() { # NODE
    alice pbsnodes -x "$1" | xml_value //jobs
}

@test "a few jobs are found by their steps, without loading all" {
    local unlike
    submit alice qsub -l nodes=m1+c1:ppn=2 <<< 'pbsdsh -u sleep 600'
    unlike=$job
    await_letter R
    sleeper -t 1-2 -l nodes=c1
    eventually prints '1:R 2:R' element_states
    are_found_cheaply() {
        # In one command, to fit between two of the background pass's own loads.
        alice sh -c 'sdiag > before && pbsnodes -x c1 > one && pbsnodes -x > all && sdiag > after' &&
            [[ $(xml_value //jobs < one) == "0-1/$unlike,2/${job_number}[1].head,3/${job_number}[2].head" ]] &&
            [[ $(xml_value '//Node[name="m1"]/jobs' < all) == "0/$unlike" ]] &&
            [[ $(loads_of_all_jobs < after) == "$(loads_of_all_jobs < before)" ]]
    }
    eventually are_found_cheaply
    assert_match "$(loads_of_all_jobs < after)" '^[1-9]'
}

@test "a job that has no step on a node is listed there" {
    local idle
    sleeper -l nodes=c2
    await_letter R
    alice salloc --no-shell --nodelist c2 --job-name idle
    idle=$(alice squeue --noheader --name idle --format %i)
    assert_equal "$(jobs_on c2)" "0/$job,1/$idle.head"
}

@test "a job with no step is listed where it shares all its CPUs with another" {
    local busy idle
    root scontrol create PartitionName=shared Nodes=m1 OverSubscribe=FORCE:2
    busy=$(alice sbatch --parsable --partition shared --ntasks 2 --output /dev/null --wrap 'sleep 600')
    await_letter R "$busy"
    alice salloc --no-shell --partition shared --ntasks 2 --job-name idle
    idle=$(alice squeue --noheader --name idle --format %i)
    assert_match "$(jobs_on m1)" "^0-1/$busy.head,[0-9]-[0-9]/$idle.head$"
}

@test "nodes are chosen by name or property" {
    assert_equal "$(alice pbsnodes -a | grep -c '^[a-z]')" 7
    assert_equal "$(alice pbsnodes m1 :bigmem f1 | grep '^[a-z]' | xargs)" 'm1 f1 f2'
    assert_equal "$(alice pbsnodes -l all :bigmem)" $'f1                   free\nf2                   free'
    assert_exits 1 'Unknown node' alice pbsnodes nosuch
    assert_exits 2 'No nodes found' alice pbsnodes :big
}

@test "an administrator takes a node offline, with a note, and back" {
    assert_exits 159 Unauthorized alice pbsnodes -o c4
    assert_exits 2 'no node' root pbsnodes -o
    root pbsnodes -o -N $'bad <disk>\e' c4
    assert_equal "$(alice pbsnodes -ln)" 'c4                   offline                    bad <disk>?'
    assert_equal "$(root sinfo -h -n c4 -p batch -o %T)" drained
    root pbsnodes -N fixed c4
    assert_equal "$(alice pbsnodes -x c4 | xml_value 'concat(//state, " ", //note)')" 'offline fixed'
    root pbsnodes -c -N '' c4
    root pbsnodes -c c4
    eventually prints '' alice pbsnodes -l
    assert_equal "$(alice pbsnodes -x c4 | xml_value //note)" ''
}
