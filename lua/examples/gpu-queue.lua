-- Jobs that ask for GPUs go to the queue gpu, which takes no others.

queue "gpu" {}

---@param job nodespec.Job
---@return boolean
local function wants_gpus(job)
  for _, part in ipairs(job.chunks) do
    if part.gpus > 0 then return true end
  end
  return false
end

---@param job nodespec.Job
on_submit(function(job)
  if wants_gpus(job) and job.origin.queue == "default" then
    job.queue = "gpu"
  elseif job.queue == "gpu" and not wants_gpus(job) then
    reject("queue gpu is for jobs with GPUs, as in -l nodes=1:gpus=1")
  end
end)
