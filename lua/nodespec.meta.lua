---@meta
-- What nodespec.lua can call, for editors and for lua-language-server. See nodespec.lua(5).
-- luacheck: ignore

---Resources by their names in `qsub -l`, such as `{ walltime = "1:00:00", mem = "4gb" }`.
---@alias nodespec.Resources table<string, string|integer>

---@class nodespec.Shared
---@field output? "live"|"at_end" "at_end" delivers a job's output when it has ended, as Torque does.
---@field defaults? nodespec.Resources For jobs that do not name them.
---@field min? nodespec.Resources
---@field max? nodespec.Resources
---@field users? string[] Only these may submit. "*" is anyone, and "-bob" shuts bob out.
---@field groups? string[] Likewise, for any of the user's groups.
---@field users_or_groups? boolean Being on one of the two lists is enough.
---@field max_array_size? integer
---@field max_running? integer Like the next two, in force only through a QOS.
---@field max_user_run? integer
---@field max_group_run? integer For each account.
---@field max_user_queuable? integer The most jobs of one user; for the server, in all queues.

---@class nodespec.Queue: nodespec.Shared
---@field partition? string By default the one of the queue's name, or else the default one.
---@field qos? string For jobs that name none.
---@field account? string For jobs that name none.
---@field route? string[] Passes each job to the first of these queues that takes it.
---@field route_only? boolean Takes only jobs from a routing queue or a hook.
---@field enabled? boolean False refuses new jobs.
---@field started? boolean False keeps its jobs waiting.
---@field max_queuable? integer The most jobs of all users.
---@field disallowed_types? ("interactive"|"batch"|"job_array")[]
---@field layout? "auto"|"single" "single" makes one Slurm job wherever that is exact.
---@field place_nodes? "exact"|"packed" Whether like parts of nodes= may share a node.
---@field place_procs? "any"|"whole"|integer procs= on any nodes, whole nodes, or so many on each.

---@class nodespec.Server: nodespec.Shared
---@field name? string In job ids. By default Slurm's ClusterName.
---@field default_queue? string By default the queue of Slurm's default partition.
---@field dialect? "torque"|"pbspro" Of qstat, qselect and pbsnodes.
---@field scheduling? boolean False keeps the jobs of all queues waiting.
---@field rest_directives? boolean `#PBS` lines count in jobs from slurmrestd.
---@field count_native_jobs? boolean Native Slurm jobs take the licence `job` too.

---@class nodespec.Windows
---@field paths? table<string, string> Such as `["H:"] = "/home/$USER"`.
---@field variables? string[] Variables whose values are mapped too.

---@class nodespec.Chunk
---@field count integer
---@field ppn integer
---@field gpus integer
---@field properties string[] With any host name.

---@alias nodespec.Origin "user"|"default"|"hook"

---Only queue, account, and what is inside resources and variables, can be set.
---@class nodespec.Job
---@field user string
---@field groups string[]
---@field in_group fun(job: nodespec.Job, name: string): boolean
---@field account? string Nil unless the job names one, or a hook has set it.
---@field name string
---@field queue string After routing. Setting it moves the job.
---@field resources table<string, string|integer|nil> With the defaults, read as qstat shows them.
---@field variables table<string, string|integer> For the job's environment; empty at first.
---@field chunks nodespec.Chunk[] A copy of what the resources ask for now.
---@field slots integer In all.
---@field array_size integer 0 for a job that is not an array.
---@field interactive boolean
---@field origin table<string, nodespec.Origin?> Of each resource, and of queue and account.
---@field work_dir string The job's PBS_O_WORKDIR.
---@field script string Its first 256 KB. Empty for an interactive job.
---@field script_size integer In bytes, of the whole script.
---@field mail? string The addresses of -M, with commas between them.
---@field mail_points? string The letters of -m.

---Defines a queue, or adds to one that qmgr made.
---@param name string
---@return fun(settings: nodespec.Queue)
function queue(name) end

---Sets what holds for all queues. A queue's own default or limit replaces the server's.
---@param settings nodespec.Server
function server(settings) end

---Maps the paths of Windows clients to paths on the cluster.
---@param settings nodespec.Windows
function windows(settings) end

---Adds a hook. Hooks run in order on each Torque-style job, after routing and defaults and before
---limits. Nothing that a hook keeps lasts until the next job.
---@param hook fun(job: nodespec.Job)
function on_submit(hook) end

---In a hook: refuses the job at once.
---@param reason string For the user.
function reject(reason) end

---In a hook: tells the user something, if the job is accepted.
---@param text string
function notify(text) end

---In a hook: writes a line in the controller's log.
---@param text string
function log(text) end

---@param duration string|integer|nil Such as "1:30:00".
---@return integer # 0 for nil.
function seconds(duration) end

---@param size string|integer|nil Such as "4gb".
---@return integer # 0 for nil.
function bytes(size) end
