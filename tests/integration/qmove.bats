#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() {
    cat > "$BATS_FILE_TMPDIR/policy.lua" <<'LUA'
queue "short" { max = { walltime = "1:00:00" } }
queue "long" { defaults = { nodes = "4" } }
queue "stopped" { started = false }
queue "route" { route = { "short", "long" } }
LUA
    sandbox_up --policy "$BATS_FILE_TMPDIR/policy.lua" --conf 'PartitionName=small Nodes=c[1-2],m1'
}

@test "a job moves between queues that share a partition, and keeps its comment" {
    sleeper -h -l walltime=20:00
    alice scontrol update "job=$job_number" comment=mine
    alice qmove short "$job"
    assert_field queue short
    assert_equal "$(alice qselect -q short -s H)" "$job"
    assert_match "$(root squeue -h -j "$job_number" -o %k)" '^mine '
    assert_exits 190 walltime alice qalter -l walltime=2:00:00 "$job"
    alice qmove long@head "$job"
    assert_field queue long
    assert_field Resource_List.nodes ''
    alice scontrol update "job=$job_number" partition=parallel
    assert_field queue parallel
}

@test "a host that lacks the policy does not let a walltime past the queue's limit" {
    sleeper -h -q short -l walltime=20:00
    cp "$SANDBOX/etc/slurm.conf" .
    local elsewhere=(env "SLURM_CONF=$PWD/slurm.conf")
    assert_exits 159 'copy the policy files' alice "${elsewhere[@]}" qalter -l walltime=2:00:00 "$job"
    alice "${elsewhere[@]}" qalter -l walltime=10:00 "$job"
    assert_field Resource_List.walltime 00:10:00
    root "${elsewhere[@]}" qalter -l walltime=30:00 "$job"
    assert_field Resource_List.walltime 00:30:00
}

@test "the new queue's limits and routes hold" {
    sleeper -h -l walltime=2:00:00
    assert_exits 190 walltime alice qmove short "$job"
    assert_exits 172 nosuch alice qmove nosuch "$job"
    assert_exits 159 Unauthorized bob qmove long "$job"
    assert_field queue batch
    alice qmove route "$job"
    assert_field queue long
    sleeper -h
    alice qmove short "$job"
    assert_field Resource_List.walltime 01:00:00
}

@test "a job in a queue that is not started is queued, and runs once it is moved out" {
    sleeper -h
    assert_exits 175 'not started' alice qmove stopped "$job"
    sleeper -q stopped
    assert_field job_state Q
    assert_field comment 'Not Running: Queue not started'
    assert_exits 170 'lift the hold' alice qhold "$job"
    alice qmove long "$job"
    await_letter R
}

@test "a move to a partition where the job could never start is refused" {
    sleeper -h -l nodes=3:compute
    assert_exits 190 compute alice qmove small "$job"
    submit alice sbatch --parsable -H -C bigmem --wrap true
    assert_exits 190 bigmem alice qmove small "$job"
}

@test "a heterogeneous job is planned again for its new partition" {
    job_script <<< 'echo "$PBS_QUEUE $(slots)"'
    submit alice qsub -h -l nodes=1:ppn=2+2:compute:ppn=3 job.sh
    alice qmove small "$job"
    alice qrls "$job"
    await_job "$job"
    assert_equal "$(< job.out)" 'small m1:2 c1:3 c2:3'
}

@test "a job starts with the name, walltime and queue that it was given while it waited" {
    local shape
    job_script <<< 'echo $PBS_JOBNAME $PBS_WALLTIME $PBS_QUEUE $PBS_O_QUEUE'
    for shape in '-l nodes=1:master+1:compute:ppn=2' '-t 4'; do
        # shellcheck disable=SC2086
        submit alice qsub -h -N before -l walltime=40:00 $shape job.sh
        alice qalter -N after -l walltime=10:30 "$job"
        alice qmove short "$job"
        alice qrls "$job"
        await_job
        assert_match "$(< job.out)" '^after(-4)? 630 short batch$'
    done
}
