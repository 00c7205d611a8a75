qrun(8)

# NAME

qrun - start jobs by hand

# SYNOPSIS

*qrun* [*-a*] [*-H* _nodes_] _id_...

# DESCRIPTION

Puts waiting jobs ahead of all others, and waits for them to start. It lifts their
holds, dependencies and start times, and a stopped queue does not keep them. For
Slurm's operators.

Slurm gives no job a node that is busy, and keeps to the limits of its QOS. A
job that cannot start within 10 seconds, or 45 if its nodespec has unlike parts,
stays first in line.

# OPTIONS

*-a*
	Does not wait.

*-H* _nodes_
	One host for the whole job, or a list as for *qsub -l nodes=*, such as
	*c1:ppn=4+c2:ppn=4*. The job is changed as by *qalter*.

# EXIT STATUS

That of the last failure: 1 for a job that has not started, 153 for an unknown one,
159 if it is not allowed, and 170 if it runs, has ended or is in a routing queue.

# SEE ALSO

*qstop*(8), *qrerun*(1), *checkjob*(1)
