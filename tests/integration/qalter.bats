#!/usr/bin/env bats
# A waiting job's resources are changed, and the job gets the new ones.
# shellcheck disable=SC2154,SC2016
load helper
load status

setup_file() {
    cat > "$BATS_FILE_TMPDIR/policy.lua" <<'LUA'
queue "narrow" { max = { procct = 4 } }
on_submit(function(job)
  if job.name == "fat" and job.slots > 2 then job.resources.feature = "bigmem" end
  if job.slots > 1 and job.script:find("needs bigmem") then job.resources.feature = "bigmem" end
end)
LUA
    sandbox_up --policy "$BATS_FILE_TMPDIR/policy.lua" --gpus 'f[1-2]=2' --conf Licenses=solver:2
}

# altered BEFORE AFTER [QSUB-OPTION...]: runs job.sh with the one -l changed to the other.
altered() {
    submit alice qsub -h -l "$1" "${@:3}" job.sh
    alice qalter -l "$2" "$job"
    alice qrls "$job"
    await_job
    run cat job.out
}

@test "nodes and slots grow and shrink, and srun follows" {
    job_script <<< 'echo $PBS_NP $(slots) $(srun true && srun hostname | wc -l)'
    altered nodes=1 nodes=2:compute:ppn=3
    assert_match "$output" '^6 c[1-4]:3 c[1-4]:3 6$'
    assert_field Resource_List.nodes 2:compute:ppn=3
    altered nodes=2:compute:ppn=4 nodes=m1:ppn=1 -t 3
    assert_equal "$output" '1 m1:1 1'
    altered nodes=c1+c2 procs=11
    assert_match "$output" '^11 .* 11$'
    altered select=1:ncpus=4:mpiprocs=2 nodes=f2:ppn=5
    assert_equal "$output" '5 f2:5 5'
}

@test "a job of unlike parts changes each part" {
    job_script <<< 'echo $(slots) $(srun --het-group=0,1 hostname | wc -l)'
    altered nodes=1:master+2:compute:ppn=2 nodes=f2:ppn=3+1:master:ppn=2
    assert_equal "$output" 'f2:3 m1:2 5'
}

@test "memory, limits and licences change" {
    job_script <<< 'echo $SLURM_MEM_PER_NODE/$SLURM_MEM_PER_CPU $(ulimit -f) $(squeue -hj $SLURM_JOB_ID -o %W)'
    altered nodes=1:ppn=2,mem=100mb,file=1mb mem=300mb,file=2mb,software=solver:2
    assert_equal "$output" '300/ 2048 solver:2'
    altered nodes=1:ppn=2,mem=200mb,file=1mb nodes=2:ppn=2
    assert_match "$output" '^100/ 1024'
}

@test "the queue's limits, the hooks and the planner judge the change" {
    job_script <<< hostname
    submit alice qsub -h -q narrow -l nodes=1:ppn=2 job.sh
    assert_exits 190 procct alice qalter -l nodes=2:ppn=3 "$job"
    assert_exits 190 master alice qalter -l nodes=2:master "$job"
    assert_exits 168 'from 1 to 2.*resubmit' alice qalter -l nodes=1:master+1:compute:ppn=2 "$job"
    assert_field Resource_List.nodes 1:ppn=2
    altered nodes=1 nodes=1:ppn=3 -N fat
    assert_match "$output" '^f[12]$'
}

@test "an altered job keeps its place in line" {
    local first priority
    sleeper -l nodes=2:bigmem:ppn=8
    await_letter R
    sleeper -l nodes=1:bigmem:ppn=8
    first=$job_number priority=$(root squeue -h -j "$job_number" -o %Q)
    sleeper -l nodes=1:bigmem:ppn=8
    alice qalter -l nodes=2:bigmem:ppn=7 "$first"
    assert_equal "$(root squeue -h -j "$first" -o '%Q %D %C')" "$priority 2 14"
}

@test "chosen elements of an array change alone" {
    job_script <<< 'echo $PBS_NP > $PBS_O_WORKDIR/np.$PBS_ARRAYID'
    submit alice qsub -h -t 1-4 job.sh
    alice qalter -t 2-3 -l nodes=1:ppn=2 "$job"
    alice qrls "$job"
    await_job
    assert_equal "$(cat np.[1-4] | xargs)" '1 2 2 1'
}

@test "a held job stays held when its priority changes" {
    sleeper -h -l nodes=1:master+1:mem:ppn=2
    alice qalter -p -5 "$job"
    assert_equal "$(root squeue -h -j "$job_number" -o '%Q %r' | sort -u)" '0 JobHeldUser'
}

@test "a hook sees the script of a job that is changed" {
    job_script <<< 'hostname # needs bigmem'
    altered nodes=1 nodes=1:ppn=2
    assert_match "$output" '^f[12]$'
}

@test "GPUs are added and reduced, but not all taken away" {
    job_script <<< 'wc -l < "$PBS_GPUFILE"'
    altered nodes=1 nodes=2:gpus=2
    assert_equal "$output" 4
    altered nodes=2:gpus=2 nodes=1:gpus=1
    assert_equal "$output" 1
    sleeper -h -l nodes=1:gpus=1
    assert_exits 168 'all GPUs' alice qalter -l nodes=1:compute "$job"
}
