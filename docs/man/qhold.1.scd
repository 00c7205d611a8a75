qhold(1)

# NAME

qhold - keep jobs from starting

# SYNOPSIS

*qhold* [*-h* _holds_] [*-t* _indexes_] _id_...

# DESCRIPTION

Holds jobs until *qrls* releases them. A running job runs on, and is held if it
is ever requeued. A hold on a job in a stopped queue outlasts the queue's start.

# OPTIONS

*-h* _holds_
	*u* for a user hold, the default. *s* or *o* for a system hold, which only a
	Slurm operator can set and release.

*-t* _indexes_
	Only these elements of each array, such as *1,4-6*.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 if it is not allowed, and
170 for a job that has ended.

# SEE ALSO

*qrls*(1), *qstat*(1)
