nodespec.lua(5)

# NAME

nodespec.lua - a site's queues and hooks for Torque-style jobs

# DESCRIPTION

An optional Lua 5.4 file beside slurm.conf. It is laid over the queues of
*qmgr*(1), setting by setting, and a change holds within two seconds. An unknown
key is an error with file and line; while the file loads, so is reading a global
that was never set. _policy.md_, in the package's documentation, has the rules,
the limits on Lua's time and memory, and examples.

The policy holds for Torque-style jobs: those from *qsub*(1), and those from
*sbatch* with *#PBS* lines or *--nodespec*. Other jobs are native Slurm jobs.

The file has Lua's *string*, *table*, *math*, *utf8* and *coroutine*. It has no
*os*, *io*, *debug*, *require*, *load*, *print* or finalizers.

```
queue "parallel" {
  defaults = { nodes = "1:master:ppn=2+128:compute:ppn=2" },
  max = { walltime = "48:00:00" },
}
on_submit(function(job)
  if job.name == "test" then return reject("give the job a name") end
end)
```

# QUEUES AND THE SERVER

*queue "*_name_*" { ... }* and *server { ... }* both take these keys:

*defaults*, *min*, *max*
	Tables of resources, as *qsub -l* names them. Limits may also name *nodect*
	and *procct*, a job's nodes and slots in all. A default *neednodes* is a
	property for every part. A queue's value replaces the server's.

*users*, *groups*
	Lists of who may submit. "\*" is anyone, and "-bob" shuts bob out. Any of a
	user's groups counts. The server's lists and the queue's both hold.

*users_or_groups*
	If true, being on one of the two lists is enough.

*max_array_size*
	The most jobs in one array.

*max_user_queuable*
	The most jobs, waiting or running, that one user may have in the queue; for
	the server, in all queues together. A job counts as one whatever its parts;
	an array, as one for each element.

*max_running*, *max_user_run*, *max_group_run*
	The most jobs that run at once: of all users, of one, and of one account.
	They are in force only through a QOS; *nodespec doctor* prints the commands.

Only a queue takes these:

*partition*
	Where its jobs run: by default the partition of its name, or else the
	default one.

*qos*, *account*
	For jobs that name none.

*route*
	A list of queues. Each job goes to the first that takes it, through at
	most 16 queues. It waits here while those that would take it are full, or
	while this queue is not started.

*max_queuable*
	The most jobs of all users in the queue, counted likewise.

*route_only*
	If true, it takes only jobs from a routing queue or a hook.

*enabled*, *started*
	If false, new jobs are refused, or waiting jobs do not start. Both start as
	true, unless *qmgr* made the queue.

*disallowed_types*
	A list of any of "interactive", "batch" and "job_array".

*place_nodes*
	"exact" (the default), or "packed" to let several of the nodes in
	*nodes=*_N_*:ppn=*_P_ be the same one.

*place_procs*
	"any" (the default), "whole" for nodes of the job's own, or the number of
	slots on each node.

*output*
	"live" (the default) writes a job's output where it belongs as the job
	runs. "at_end" holds it on the job's first node and delivers it afterwards,
	as Torque does. In *server* it holds for the queues that do not say.

*layout*
	"auto" (the default), or "single" to make unlike parts one Slurm job, and not
	a heterogeneous one, wherever that gives the same nodes. No site needs to
	change it.

Only the server takes these:

*name*
	In job ids: by default Slurm's ClusterName.

*default_queue*
	By default the queue of Slurm's default partition.

*dialect*
	*"torque"*, the default, or *"pbspro"*: whose options and formats *qstat*(1),
	*qselect*(1) and *pbsnodes*(1) have. *NODESPEC_DIALECT* overrides it.

*scheduling*
	If false, no queue starts its jobs. Native Slurm jobs still start.

*rest_directives*
	If true, a script with *#PBS* lines that comes from slurmrestd, or from any
	program on Slurm's API, is a Torque-style job as under plain sbatch. The
	request's own fields win over the lines. Otherwise the lines are comments,
	and the reply says so.

*count_native_jobs*
	Where Slurm has the licence *job*, each Torque-style job takes one, so that
	a limit on *license/job* counts jobs whatever their parts. If true, native
	Slurm jobs take one too, and no owner can drop it with scontrol.

# HOOKS

*on_submit(function(job) ... end)* adds a hook. Hooks run in order, after routing
and defaults and before limits. A hook returns nothing, and nothing that it keeps
lasts until the next job.

*job.user*, *job.name*
	Strings.

*job.account*
	Nil unless the job names one. It can be set; nil leaves it to the queue's
	*account*, or to Slurm.

*job.groups*, *job:in_group(*_name_*)*
	The user's groups as a list, and a test for one.

*job.queue*
	Setting it moves the job.

*job.resources.*_name_
	A string as *qstat* shows it, or nil. It can be set, or removed with nil.
	Setting *nodes*, *procs*, *ncpus* or *select* removes the other three.
	*workers* picks a worker profile.

*job.variables.*_name_
	Sets a variable in the job's environment: at most 256, of 32 KB each.

*job.chunks*
	The parts that the resources ask for now: a list, each with *count*, *ppn*, *gpus*
	and a list of *properties*.

*job.slots*, *job.array_size*, *job.interactive*
	The slots in all; the elements of an array, or 0; and whether it is *qsub -I*.

*job.origin.*_name_
	Where a resource, *queue* or *account* came from: "user", "default" or
	"hook". Nil for one that is not set.

*job.work_dir*
	The folder that the job was submitted from, or that of *-d* or *-w*.

*job.script*, *job.script_size*
	The first 256 KB of the script, and the bytes in all of it. It is empty for an
	interactive job, and when hooks run again for *qmove* or *qalter*.

*job.mail*, *job.mail_points*
	The addresses of *-M*, with commas between them, and the letters of *-m*.
	Nil where the job gives none.

*log(*_text_*)*
	Writes a line in the controller's log, with the user's name, whether the
	job is accepted or not. Past 16 lines for one job, the rest are left out.

*reject(*_reason_*)*
	Refuses the job at once.

*notify(*_text_*)*
	Tells the user something if the job is accepted; at most 16 times.

*seconds(*_duration_*)*, *bytes(*_size_*)*
	The number for a value such as "1:30:00" or "4gb", and 0 for nil.

# OTHER DEFINITIONS

*workers "*_name_*" { ... }*
	A worker profile, with *description*, *threads* and *variables*; see
	_workers.md_. It may replace one of the shipped matlab, octave, julia and r.
	A queue's *defaults.workers* also serves native jobs in its partition.

*windows { paths = { ... }, variables = { ... } }*
	*paths* maps the start of a Windows path to a folder, as in
	\["H:"] = "/home/$USER". *variables* lists the variables whose values are
	mapped too.

# SEE ALSO

*nodespec*(1), *qmgr*(1), *qsub*(1)
