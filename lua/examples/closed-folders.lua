-- No job starts from a folder that the nodes do not mount.

local closed = { "/archive", "/tmp" }

---@param job nodespec.Job
on_submit(function(job)
  local path = job.work_dir .. "/"
  for _, folder in ipairs(closed) do
    if path:sub(1, #folder + 1) == folder .. "/" then
      reject("the nodes cannot see " .. folder .. "; submit from /home or /project")
    end
  end
end)
