---@meta
-- Worker profiles, for editors and for lua-language-server. docs/workers.md describes them.

---@class nodespec.Workers
---@field description? string One line for people.
---How many threads each worker has: its share of the node's slots (the default), all of them with
---one worker on each node, or at most this many.
---@field threads? "share"|"node"|integer
---Variables for the script and each task. A value may hold {threads}, {processes}, {slots},
---{index}, {count}, {local_index}, {local_count}, {first_host} and {host_file}.
---@field variables? table<string, string|integer>

---Defines a worker profile, which a job picks with `-l workers=NAME` or `--workers=NAME`.
---@param name string
---@return fun(profile: nodespec.Workers)
function workers(name) end -- luacheck: ignore
