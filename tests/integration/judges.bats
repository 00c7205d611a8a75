# A site's own submit plugins, listed between ours and ours, judge the job that will run.

load helper
load status

setup_file() {
    sandbox_up --gpus f2=1 --conf 'PartitionName=fat Nodes=f[1-2],m1' --conf 'PartitionName=brief Nodes=ALL MaxTime=60'
}

unlike=nodes=1:master+2:compute:ppn=2

# Each rule is for the jobs that have its name.
list_twice() {
    cat > "$SANDBOX/etc/job_submit.lua" <<'LUA'
local rules = {
  wide = function(job) if job.min_nodes > 1 then slurm.log_user("too wide") return slurm.ERROR end end,
  longer = function(job) job.time_limit = 2 * job.time_limit end,
  fat = function(job) job.partition = "fat" end,
  list = function(job) job.partition = "fat,parallel" end,
  rescued = function(job) if job.time_limit > 60 then job.partition = "parallel" end end,
  split = function(job) if job.min_nodes > 1 then job.partition = "parallel" end end,
  memory = function(job) job.min_mem_per_node = 500 * job.min_nodes end,
  greedy = function(job) job.min_mem_per_node = 5000 end,
  property = function(job) job.features = job.features and job.features .. "&bigmem" or "bigmem" end,
  swap = function(job) job.features = "bigmem" end,
  narrow = function(job) job.min_nodes = 1 end,
  avoid = function(job) job.exc_nodes = "c1" end,
  spare = function(job) if not job.tres_per_node then job.exc_nodes = "f2" end end,
  later = function(job) if job.features then job.exc_nodes = "c[1-2]" end end,
  cornered = function(job) if not job.features then job.exc_nodes = "m1,f[1-2],c4" end end,
  gpu = function(job) if job.min_nodes == 1 then job.gres = "gpu:1" end end,
  note = function(job) job.admin_comment = "noted" end,
}
function slurm_job_submit(job) return rules[job.name] and rules[job.name](job) or slurm.SUCCESS end
function slurm_job_modify() return slurm.SUCCESS end
LUA
    sed -i 's/^JobSubmitPlugins=.*/JobSubmitPlugins=nodespec,require_timelimit,lua,nodespec/' "$SANDBOX/etc/slurm.conf"
    sandbox stop slurmctld
    sandbox start slurmctld
}

setup() {
    enter_test_folder
    [[ -e $SANDBOX/etc/job_submit.lua ]] || list_twice
    job_script '#PBS -l walltime=10:00' <<< 'echo $PBS_QUEUE $PBS_WALLTIME $(slots)'
}

@test "they see each part with its partition, time and nodes, and can refuse it" {
    run_job alice qsub -l "$unlike" job.sh
    assert_match "$output" '^batch 600 m1:1 c.:2 c.:2$'
    assert_refused 'too wide' alice qsub -N wide -l "$unlike" job.sh
    assert_refused 'too wide' alice sbatch -J wide --nodespec 2 job.sh
    assert_refused 'ime limit' alice qsub <<< true
    run_job alice qsub -N note -l nodes=2 job.sh
    assert_match "$(root scontrol show job "$job_number")" 'AdminComment=noted nodespec='
    assert_match "$(root nodespec doctor)" 'nodespec is the first and the last'
}

@test "a time or partition that they change is planned again" {
    run_job alice qsub -N longer -l "$unlike" job.sh
    assert_match "$output" '^batch 1200 m1:1 c.:2 c.:2$'
    assert_equal "$(root squeue -h -t all -j "$job_number" -o %l | xargs)" '20:00 20:00'
    run_job alice qsub -N fat -l nodes=1:ppn=2+1:ppn=3 job.sh
    assert_match "$output" '^fat 600 (m1|f.):2 f.:3$'
    run_job alice qsub -N list -l "$unlike" job.sh
    assert_match "$output" '^parallel 600 m1:1 c.:2 c.:2$'
    run_job alice qsub -N rescued -q brief -l "walltime=2:00:00,$unlike" job.sh
    assert_match "$output" '^parallel 7200 m1:1 c.:2 c.:2$'
    assert_exits 190 'partition brief allows' alice qsub -q brief -l "walltime=2:00:00,$unlike" job.sh
    assert_exits 190 'moved the job to partition fat: .*compute' alice qsub -N fat -l "$unlike" job.sh
    assert_exits 190 'gives part 2 of the job another partition' alice qsub -N split -l "$unlike" job.sh
}

@test "memory and properties that they add are planned, and a change of shape is refused" {
    job_script '#PBS -l walltime=10:00' <<< 'slots; srun --het-group=0,1 true && squeue -h -j $SLURM_JOB_ID -o %m'
    run_job alice qsub -N memory -l "$unlike" job.sh
    assert_match "$(xargs <<< "$output")" '^m1:1 c.:2 c.:2 500M 1000M$'
    assert_exits 190 '5000 MB' alice qsub -N greedy -l "$unlike" job.sh
    run_job alice qsub -N property -l nodes=1:mem+1:ppn=2 job.sh
    assert_match "${lines[0]}" '^f.:1 f.:2$'
    assert_exits 190 'changed part 2: .*compete' alice qsub -N property -l nodes=1:mem+2:ppn=2 job.sh
    assert_exits 190 "changed the job's properties" alice qsub -N swap -l nodes=1:compute job.sh
    assert_exits 190 "changed the job's number of nodes" alice qsub -N narrow -l nodes=2 job.sh
}

@test "the nodes that they exclude are added to the owner's" {
    run_job alice qsub -N avoid -l nodes=1:compute,excludenodes=c2:c3 job.sh
    assert_equal "$output" 'batch 600 c4:1'
    run_job alice qsub -N avoid -l nodes=1:master+1:compute:ppn=2,excludenodes=c2:c3 job.sh
    assert_equal "$output" 'batch 600 m1:1 c4:2'
}

@test "each part keeps the exclusions that they gave it, also where the parts compete for nodes" {
    run_job alice qsub -N spare -l nodes=2+1:gpus=1+3:compute job.sh
    assert_match "$output" '^batch 600 (..:1 ){2}f2:1( c.:1){3}$'
    run_job alice qsub -N later -l nodes=4+2:compute:ppn=2 job.sh
    assert_match "$output" ' c3:2 c4:2$'
    # The planner has kept three compute nodes for the second part, and they leave the first no other.
    run_job alice qsub -N cornered -l nodes=1+2:compute:ppn=2+1:compute:ppn=3 job.sh
    assert_match "$output" '^batch 600 c[1-3]:1 c.:2 c.:2 c.:3$'
}

@test "a job that exclusions or added GPUs leave too few nodes is refused" {
    local cause='too few nodes are left.* excludes c1'
    assert_exits 190 "$cause" alice qsub -N avoid -l nodes=2:compute+2:compute:ppn=2 job.sh
    assert_exits 190 "$cause" alice qsub -N avoid -t 1-2 -l nodes=1:master+4:compute job.sh
    assert_exits 190 "$cause" alice qsub -N avoid -l nodes=c1+f1:ppn=2 job.sh
    assert_refused "$cause" alice sbatch --exclude c1 --nodespec 1:master+4:compute job.sh
    assert_refused "$cause" alice nodespec-sbatch --exclude c1 --nodespec 1:master+4:compute job.sh
    assert_exits 190 'too few nodes are left.* 1 GPU' alice qsub -N gpu -l nodes=c1 job.sh
    assert_exits 190 'too few nodes are left.* 1 GPU' alice qsub -N gpu -l nodes=1:ppn=2+2:bigmem job.sh
}

@test "a part that they give a GPU gets a node that has one" {
    run_job alice qsub -N gpu -l nodes=6+1:ppn=2 job.sh
    assert_match "$output" ' f2:2$'
}

@test "native jobs pass through, and get the profile of the partition that they are moved to" {
    write_policy <<< 'workers "pool" { threads = 1 } queue "fat" { defaults = { workers = "pool" } }'
    submit alice sbatch --parsable -t 1 -J fat --array 1-2 --wrap true
    assert_match "$(root scontrol show job "$job_number")" '"queue":"fat".*"native":1'
    await_job
    submit alice sbatch --parsable -t 1 -n1 : -t 1 -n1 --wrap true
    await_job
    assert_equal "$(job_state "$job_number")" COMPLETED
}
