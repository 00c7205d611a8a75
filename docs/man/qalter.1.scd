qalter(1)

# NAME

qalter - change jobs

# SYNOPSIS

*qalter* [_option_...] _id_...

# DESCRIPTION

Changes jobs that have not ended. Values are written as for *qsub*. Output files
and all else that is not listed here cannot change: delete the job and submit it
again.

# OPTIONS

*-N* _name_
	The name. The output files keep theirs.

*-l* _name_*=*_value_,...
	Any resource of a waiting job. The controller judges the job with its new
	resources as it would a new one, and the job keeps its id and its place in
	line. One of *nodes*, *procs*, *ncpus* and *select* replaces the others.

	Slurm cannot change how many kinds of part a nodespec has, so *nodes=2:ppn=4* can
	become *nodes=8:ppn=2*, but not *nodes=1:master+8:ppn=2*. Nor can it make a
	job keep its nodes to itself, or give up all of its GPUs. The change
	travels in the job's Slurm comment, which holds 1024 bytes in all.
	A native Slurm job can change only its walltime.

*-l walltime=*_time_
	Within the limits of the queue and its partition. Only a Slurm operator can
	raise a running job's. The same goes for any job on a host that lacks the
	policy's files, unless its queue is a partition.

*-m* _points_, *-M* _addresses_
	When mail is sent, and to whom.

*-p* _priority_, *-r* *y*|*n*
	The priority, and whether the job may be run again.

*-A* _account_, *-a* _date_, *-W depend=*[_list_]
	Only before the job starts. The list replaces the job's dependencies, and an
	empty one removes them.

*-t* _indexes_
	Only these elements of each array, such as *1,4-6*.

*-t %*_limit_
	How many elements of the array may run at once; 0 for no limit.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 if it is not allowed, 168
for a bad value or a change that Slurm cannot make, 169 if the job runs, 170 if
it has ended, 190 past a limit, and 208 for a bad dependency. A change that
fails has not been made, unless the message says otherwise.

# SEE ALSO

*qsub*(1), *qmove*(1), *qhold*(1)
