nodespec-rsh(1)

# NAME

nodespec-rsh - a remote shell for the nodes of a job

# SYNOPSIS

*nodespec-rsh* [*-n*] [*-l* _user_] [_user_@]_host_ _command_...

# DESCRIPTION

Inside a job, *nodespec-rsh* stands in for *rsh* and *ssh*. It joins the words of
_command_ and gives them to the user's login shell on _host_, in the home
folder, with the caller's variables. Input and output pass unchanged, binary
data too.

The command runs in a Slurm step that shares all that the job has on _host_. So
it needs no keys, is accounted for, and ends with the job. Processes that it
leaves in the background are killed once it has ended and its output is closed.

_host_ must be a node of the job, with or without a domain, or *localhost*.

While Slurm's controller is away, the command waits for it. *mpirun* reaches the
job's nodes in the same way without being told to.

# OPTIONS

Options may stand before or after _host_.

*-n*
	Give the command no input. Use it in a *while read* loop.

*-l* _user_
	Accepted if _user_ is the job's user.

*-4*, *-6*, *-a*, *-A*, *-C*, *-q*, *-T*, *-x*, *-o* _option_
	Accepted for programs that expect *ssh*. They have no effect.

*--help*, *--version*
	Print the usage or the version.

# EXIT STATUS

That of the command, or 255 for a bad option, host or user, or a failed step.

# EXAMPLE

```
# In a job
parallel --ssh nodespec-rsh --sshloginfile "$PBS_NODEFILE" -j "$PBS_NUM_PPN" \\
	--workdir "$PBS_O_WORKDIR" ./solve ::: input.*
```

# SEE ALSO

*pbsdsh*(1), *qsub*(1), *srun*(1)
