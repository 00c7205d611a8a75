qrerun(1)

# NAME

qrerun - run jobs again

# SYNOPSIS

*qrerun* [*-f*] _id_...

# DESCRIPTION

Stops jobs and queues them to run from the start, which Slurm puts off for about
two minutes. Only a Slurm operator may do this; a job's owner can use *scontrol
requeue*. *-f* is accepted, as Slurm requeues a job even if its nodes do not answer.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 if it is not allowed, 170
for a job that has not started, and 192 for one submitted with *-r n*.

# SEE ALSO

*qsub*(1), *scontrol*(1)
