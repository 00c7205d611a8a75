-- A script that loads MATLAB gets its worker profile, unless the job names another.

---@param job nodespec.Job
on_submit(function(job)
  -- The pattern starts at a line's start, so that a comment does not count.
  local loads_matlab = ("\n" .. job.script):find("\n[ \t]*module load matlab")
  if loads_matlab and job.origin.workers ~= "user" then
    job.resources.workers = "matlab"
    log("MATLAB job " .. job.name)
  end
end)
