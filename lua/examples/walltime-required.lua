-- Every batch job must state its own walltime, so that backfill can plan with it.

---@param job nodespec.Job
on_submit(function(job)
  if job.origin.walltime ~= "user" and not job.interactive then
    reject("state how long the job may run, as in -l walltime=2:00:00")
  end
end)
