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
