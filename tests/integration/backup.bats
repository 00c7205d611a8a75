# A backup controller, which loads the plugin while it stands by.

load helper
setup_file() { sandbox_up --service backup; }

@test "the backup takes over the queued jobs, and decides by the policy as it now is" {
    local held
    job_script <<< 'echo $PBS_QUEUE $(slots)'
    held=$(alice qsub -h -l nodes=1:mem:ppn=3+1:master job.sh)
    write_policy <<< 'queue "pair" { defaults = { nodes = "1:master+1:compute:ppn=2" } }'
    sandbox stop slurmctld
    eventually grep -q 'Running as primary controller' "$SANDBOX/log/backup.out"
    run_job alice qsub -q pair job.sh
    assert_match "$output" '^pair m1:1 c.:2$'
    alice qrls "$held"
    await_job "$held"
    assert_match "$(< job.out)" '^batch f.:3 m1:1$'
    }
