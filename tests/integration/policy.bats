# The Lua policy inside a real controller, beside Slurm's own Lua plugin.
# shellcheck disable=SC2016,SC2154
load helper
setup_file() { sandbox_up; }

restart_controller() {
    sandbox stop slurmctld
    sandbox start slurmctld
}

@test "a hook sees the user, and its changes reach the job" {
    write_policy <<'LUA'
server { name = "old" }
queue "fat" { defaults = { nodes = "1:mem:ppn=3+1:master" } }
on_submit(function(job)
  if not job:in_group("alice") then return reject("not today, " .. job.user) end
  job.queue = "fat"
  job.variables.WHO = job.user .. " $(id) " .. job.groups[1]
  notify("moved")
end)
LUA
    job_script <<< 'echo "$PBS_QUEUE $WHO $(slots)"'
    run_job alice qsub job.sh 2> said
    assert_match "$job $output" '^[0-9]+\.old fat alice \$\(id\) alice f[12]:3 m1:1$'
    assert_match "$(< said)" moved
    assert_refused 'not today, bob' bob qsub -k oe <<< true
}

@test "a limit holds at every way in, and leaves native jobs alone" {
    write_policy <<< 'queue "batch" { max = { walltime = "1:00:00" } }'
    job_script '#PBS -l walltime=2:00:00' <<< true
    for command in qsub sbatch nodespec-sbatch; do
        assert_refused 'maximum of queue batch' alice $command job.sh
    done
    submit alice sbatch --hold --time 120 --wrap true
}

@test "a failing hook refuses its own job, and the log has file and line" {
    write_policy <<'LUA'
on_submit(function(job)
  if job.name == "2" then while true do pcall(function() while true do end end) end end
  if job.name == "3" then pcall(string.rep, "x", 1 << 30) end
  if job.name == "4" then pcall(string.find, ("a"):rep(9999), ".*.*.*.*x") end
  if job.name == "5" then job.resources.procs = 2 return job.none.none end
  if job.name == "6" then local function f() ("x"):gsub(".", f) end f() end
end)
LUA
    job_script <<< 'slots'
    for line in 2 3 4 5 6; do
        assert_refused "policy failed.*nodespec.lua:$line:" alice qsub -N $line job.sh
        logged_since 0 "error.*nodespec.lua:$line:"
    done
    run_job alice qsub job.sh
    assert_match "$output" '^[a-z0-9]+:1$'
}

@test "a broken or writable file keeps the last good policy" {
    write_policy <<< 'on_submit(function() reject("good") end)'
    write_policy <<< 'queue "batch" {'
    eventually logged_since 0 'nodespec.lua:2: .*last good policy stays'
    assert_refused good alice qsub <<< true
    (umask 0 && write_policy <<< 'on_submit(function() reject("open") end)')
    eventually logged_since 0 'writable by others'
    assert_refused good alice qsub <<< true
    change_policy chmod 644 "$SANDBOX/etc/nodespec.lua"
    assert_refused open alice qsub <<< true
}

@test "a broken policy at start refuses qsub with the reason, until it is mended" {
    write_policy <<< 'while true do end'
    restart_controller
    assert_refused 'does not load.*nodespec.lua:1: ran past' alice qsub <<< true
    submit alice sbatch --hold --wrap true
    write_policy <<< ''
    submit alice qsub -h <<< true
}

@test "a hook sees the script, folder, mail and origins at every way in, sets the account and logs" {
    write_policy <<'LUA'
server { defaults = { pmem = "50mb" } }
on_submit(function(job)
  log(("%s %s %s %s %s"):format(job.name, job.origin.walltime, job.origin.pmem, job.mail, job.work_dir))
  if job.script:match("^#!/bin/bash\n#PBS %-l walltime") == nil then return reject("wrong script") end
  job.account = job.account == nil and job.user or nil
end)
LUA
    job_script '#PBS -l walltime=60,nodes=1:master+1:compute' '#PBS -M a@example.org' <<< true
    for command in 'qsub -h -N' 'sbatch -H --parsable -J' 'nodespec-sbatch -H --parsable -J'; do
        # shellcheck disable=SC2086
        submit alice $command "by-${command%% *}" job.sh
        assert_equal "$(root squeue -h -j "$job_number" -o %a | sort -u)" alice
        assert_equal "$(grep -c "hook: user=alice: by-${command%% *} user default a@example.org $PWD\$" "$SANDBOX/log/slurmctld.log")" 1
    done
    submit alice qsub -h -A other job.sh
    assert_equal "$(root squeue -h -j "$job_number" -o %a | sort -u)" '(null)'
    assert_refused 'wrong script' alice qsub -N shut <<< true
    logged_since 0 'hook: user=alice: shut nil default nil'
    assert_match "$(alice nodespec explain job.sh)" "account +alice +hook.*log +job.sh user default a@example.org $PWD"
}

# The last test, as it leaves that plugin loaded.
@test "it works beside job_submit/lua" {
    cat > "$SANDBOX/etc/job_submit.lua" <<'LUA'
function slurm_job_submit(job) job.name = "renamed" return slurm.SUCCESS end
function slurm_job_modify() return slurm.SUCCESS end
LUA
    sed -i 's/^JobSubmitPlugins=/&lua,/' "$SANDBOX/etc/slurm.conf"
    write_policy <<< 'on_submit(function(job) reject(job.name .. " " .. _VERSION) end)'
    restart_controller
    assert_refused 'renamed Lua 5.4' alice qsub <<< true
}
