-- A job that needs more memory for each slot than ordinary nodes have goes to the queue bigmem.

queue "bigmem" { route_only = true }

local ordinary = bytes("4gb")

---@param job nodespec.Job
on_submit(function(job)
  local per_slot = math.max(bytes(job.resources.pmem), bytes(job.resources.mem) // job.slots)
  if per_slot > ordinary then
    job.queue = "bigmem"
    notify("over 4gb for each slot, so the job runs in queue bigmem")
  end
end)
