qsig(1)

# NAME

qsig - signal running jobs

# SYNOPSIS

*qsig* [*-a*] [*-s* _signal_] _id_...

# DESCRIPTION

Sends a signal to the script of each job, its children and its steps. KILL
deletes the job.

# OPTIONS

*-s* _signal_
	A number, or a name with or without *SIG*; TERM by default. A Slurm operator
	may also give *suspend* or *resume*.

*-a*
	Accepted. *qsig* never waits for a job's nodes.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 if it is not allowed, 167
for an unknown signal, and 170 for a job that is not running.

# SEE ALSO

*qdel*(1), *scancel*(1)
