-- Only a group's members may ask for the property of the nodes that it bought. To keep other
-- jobs off those nodes as well, give them a partition of their own.

local group_of_property = { stafflab = "staff" }

---@param job nodespec.Job
on_submit(function(job)
  for _, part in ipairs(job.chunks) do
    for _, property in ipairs(part.properties) do
      local group = group_of_property[property]
      if group and not job:in_group(group) then
        reject("the " .. property .. " nodes are for the group " .. group)
      end
    end
  end
end)
