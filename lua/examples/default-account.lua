-- A job that names no account is charged to that of its owner's group.

local account_of_group = { staff = "operations", chem = "chemistry" }

---@param job nodespec.Job
on_submit(function(job)
  for _, group in ipairs(job.groups) do
    job.account = job.account or account_of_group[group]
  end
  if not job.account then
    reject("none of your groups has an account; name one with -A")
  end
end)
