qdel(1)

# NAME

qdel - delete jobs

# SYNOPSIS

*qdel* [*-t* _indexes_] _id_... | *all*

# DESCRIPTION

Deletes jobs, arrays or elements. A running job gets SIGTERM and, after Slurm's
*KillWait*, SIGKILL. *all* deletes all of your jobs, native Slurm jobs included;
for root, it deletes everyone's.

# OPTIONS

*-t* _indexes_
	Only these elements of each array, such as *1,4-6*.

*-a*, *-p*
	Accepted. *qdel* never waits for a job's nodes.

*-m* _message_, *-W* _delay_
	Accepted with a notice that they have no effect.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 for another user's, and 170
for one that has ended.

# SEE ALSO

*qstat*(1), *qsig*(1), *scancel*(1)
