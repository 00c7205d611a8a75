-- A job on several nodes fills each of them, so that it leaves no scraps.

local slots_of_a_node = 8

---@param job nodespec.Job
on_submit(function(job)
  if job.origin.nodes ~= "user" then return end
  local nodes, all_full = 0, true
  for _, part in ipairs(job.chunks) do
    nodes = nodes + part.count
    all_full = all_full and part.ppn >= slots_of_a_node
  end
  if nodes > 1 and not all_full then
    reject("a job on several nodes must fill them; use ppn=" .. slots_of_a_node .. ", or procs=")
  end
end)
