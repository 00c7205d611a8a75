#!/usr/bin/env bats
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() {
    cat > "$BATS_FILE_TMPDIR/policy.lua" <<'LUA'
queue "short" { max = { walltime = "1:00:00" } }
queue "long" { defaults = { nodes = "4" } }
queue "stopped" { started = false }
queue "inner" { route_only = true }
queue "route" { route = { "short", "long" } }
LUA
    sandbox_up --policy "$BATS_FILE_TMPDIR/policy.lua" --conf 'PartitionName=small Nodes=c[1-2],m1' \
        --conf 'PartitionName=shut Nodes=ALL State=INACTIVE'
}

@test "a job moves between queues that share a partition, and keeps its comment" {
    sleeper -h -l walltime=20:00
    alice scontrol update "job=$job_number" comment=mine
    alice qmove short "$job"
    assert_field queue short
    assert_equal "$(alice qselect -q short -s H)" "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o %k)" mine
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
    alice qmove stopped "$job"
    alice qrls "$job"
    assert_field job_state Q
    assert_field comment 'Not Running: Queue not started'
    sleeper -q stopped
    assert_field job_state Q
    assert_field comment 'Not Running: Queue not started'
    assert_exits 70 'waits for its queue' alice qrls "$job"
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

@test "the owner's comment neither undoes a move nor makes one" {
    sleeper -h -l walltime=20:00
    alice qmove short "$job"
    alice scontrol update "job=$job_number" comment=hello
    assert_field queue short
    assert_exits 190 walltime alice qalter -l walltime=2:00:00 "$job"
    alice scontrol update "job=$job_number" 'comment=nodespec={"queue":"inner","partition":"batch"}'
    assert_field queue short
    alice scontrol update "job=$job_number" 'comment=mine nodespec={"change":{"id":5,"queue":"inner"}}'
    eventually prints mine root squeue -h -j "$job_number" -o %k
    assert_field queue short
}

@test "a moved job keeps the nodes that its owner excluded" {
    job_script '#PBS -l nodes=1:compute' <<< hostname
    submit alice sbatch --parsable --hold --exclude='c[1-3]' job.sh
    alice qmove parallel "$job"
    alice qrls "$job"
    await_job
    assert_equal "$(< job.out)" c4
}

@test "a native job moves, and stays native" {
    submit alice sbatch --parsable -H -t 5 --wrap true
    alice qmove short "$job"
    alice scontrol update "job=$job_number" comment=hello
    assert_field queue short
    assert_exits 175 'not started' alice qmove stopped "$job"
    alice qmove small "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o %P)" small
    alice qrls "$job"
    await_state COMPLETED
}

@test "a move that Slurm refuses leaves every part as it was" {
    local before
    settings() { root squeue -h -j "$job_number" -o '%P %f %x %l'; }
    sleeper -h -l nodes=1:ppn=2+2:compute:ppn=3
    before=$(settings)
    assert_refused . alice qmove shut "$job"
    assert_equal "$(settings)" "$before"
    assert_field queue batch
    alice qrls "$job"
    await_letter R
}

@test "a change that a restart cut short is taken back" {
    local record undo='{\"components\":[{\"partition\":\"batch\",\"excluded\":\"\"}]}'
    job_script <<< 'echo $PBS_QUEUE $SLURM_JOB_PARTITION'
    submit alice qsub -h job.sh
    record=$(root scontrol show job "$job_number" | sed -n 's/ *AdminComment=\(.*\)} *$/\1/p')
    root scontrol update "job=$job_number" partition=small 'excnodelist=c[1-4],f[1-2],m1' \
        "admincomment=${record/\"resources\":/\"unsettled\":1,\"resources\":},\"undo\":\"$undo\"}"
    sandbox stop slurmctld
    sandbox start slurmctld
    eventually prints batch root squeue -h -j "$job_number" -o %P
    alice qrls "$job"
    await_job
    assert_equal "$(< job.out)" 'batch batch'
}

@test "a move that races the start is made whole or not at all" {
    local delay queue
    job_script <<< 'echo $PBS_QUEUE $SLURM_JOB_PARTITION_HET_GROUP_{0,1}'
    for delay in 0 0.4 0.8 1.2; do
        submit alice qsub -l nodes=1:ppn=2+1:compute:ppn=3 job.sh
        sleep "$delay"
        queue='batch'
        ! alice qmove small "$job" || queue=small
        await_job
        assert_equal "$(< job.out)" "$queue $queue $queue"
    done
}

@test "a move that release 0.1 kept in the comment is kept in the record" {
    local record
    job_script <<< 'echo $PBS_QUEUE $PBS_O_QUEUE'
    submit alice qsub -h job.sh
    stored() { root scontrol show job "$job_number" | sed -n 's/ *AdminComment=\(.*}\) *$/\1/p'; }
    is_adopted() { [[ $(stored) == *owns_queue* ]]; }
    record=$(stored)
    root scontrol update "job=$job_number" "admincomment=${record/\"owns_queue\":1,/}" \
        'comment=nodespec={"queue":"long","partition":"batch"}'
    assert_field queue long
    sandbox stop slurmctld
    sandbox start slurmctld
    eventually is_adopted
    alice scontrol update "job=$job_number" comment=hello
    alice qrls "$job"
    await_job
    assert_equal "$(< job.out)" 'long batch'
}
