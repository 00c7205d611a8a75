-- Interactive jobs are small and short, as they often sit idle.

local most_slots, longest = 8, "4:00:00"

---@param job nodespec.Job
on_submit(function(job)
  if not job.interactive then return end
  if job.slots > most_slots then
    reject("an interactive job may have " .. most_slots .. " slots; submit a script for more")
  end
  if not job.resources.walltime or seconds(job.resources.walltime) > seconds(longest) then
    job.resources.walltime = longest
    notify("an interactive job ends after " .. longest)
  end
end)
