-- Mail goes only to the site's own addresses, and a large array does not flood them.

local domain = "example.edu"

---@param job nodespec.Job
on_submit(function(job)
  for host in (job.mail or ""):gmatch("@([^,]*)") do
    if host:lower() ~= domain then
      reject("-M: use your address at " .. domain)
    end
  end
  if job.array_size > 100 and (job.mail_points or ""):find("[be]") then
    reject("-m: a large array may send mail only on failure; use -m a")
  end
end)
