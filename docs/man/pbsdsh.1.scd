pbsdsh(1)

# NAME

pbsdsh - run a program on the slots of a job

# SYNOPSIS

*pbsdsh* [*-c* _copies_ | *-n* _index_ | *-h* _host_] [*-usovE*] [*-e* _list_] [*--*]
_program_ [_argument_...]

# DESCRIPTION

Inside a job, *pbsdsh* runs _program_ once for each line of *$PBS_NODEFILE*, on
that line's host, and waits for all these tasks. They are started through Slurm,
as steps of the job, so they are accounted for and end with the job, or
with *pbsdsh*. While Slurm's controller is away, *pbsdsh* waits for it.

No shell reads the arguments. A task starts in the home folder, with no input.
It has the variables that the job started with, at their present values; those
that the script or a login profile added need *-e* or *-E*. Its output goes to
the job's own output and error files, whatever *pbsdsh*'s streams are.

# OPTIONS

*-c* _copies_
	Use only the first _copies_ lines.

*-n* _index_
	Use only this line, counting from 0.

*-h* _host_
	Run once, on this host.

*-u*
	Count each host once. *-c* and *-n* then count hosts.

*-s*
	Run one task after another.

*-o*
	Send the tasks' output and errors to *pbsdsh*'s own streams, for a pipe or
	a redirection.

*-e* _list_
	Pass on variables: _NAME_ or _NAME_=_VALUE_, separated by commas. May be
	repeated.

*-E*
	Pass on all exported variables.

*-v*
	Report each task's start and exit status.

*--help*, *--version*
	Print the usage or the version.

# ENVIRONMENT

Each task is given:

*PBS_NODENUM*
	Its host's position in the node file, counting hosts from 0.

*PBS_VNODENUM*
	Its line in the node file, counting from 0.

*PBS_TASKNUM*
	Its number in the job. The script is 1, and the count goes on from one call
	to the next. A *pbsdsh* on another node than the script's starts from 2.

*OMP_NUM_THREADS*
	Its node's slots, divided by this call's tasks there, unless the user has
	set it or asked for *ompthreads*. With *-n*, the share of one line.

# EXIT STATUS

0 if every task succeeded; otherwise the highest status of a task, where Torque
gives 0. Each failed task is named on the standard error. A program that cannot
be run gives 254. A task killed by signal _n_ is reported as 256+_n_ and counts
as 128+_n_. A bad option, a task that was lost with its step, and output that
cannot be written give 1.

# EXAMPLE

```
# In a job
pbsdsh -u -o hostname | sort
pbsdsh sh -c 'cd "$PBS_O_WORKDIR" && ./solve input.$PBS_VNODENUM'
```

# SEE ALSO

*qsub*(1), *nodespec-rsh*(1), *srun*(1)
