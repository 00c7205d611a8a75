qmove(1)

# NAME

qmove - move waiting jobs to another queue

# SYNOPSIS

*qmove* _queue_ _id_...

# DESCRIPTION

Moves jobs that have not started. The queue's routes, access lists, hooks and
limits apply. A job keeps its nodespec, and takes the queue's walltime only if it
named none. The move is refused if the job could never start in the queue's partition,
or would have more or fewer kinds of part there. The job keeps the nodes that
its owner excluded.

The controller judges the move in the name of the job's owner, and makes all of it
or none. *qmove* waits up to 30 seconds for that.

# EXIT STATUS

That of the last failure: 153 for an unknown job, 159 if it is not allowed, 170 if
the job has started, 172 for an unknown queue, 175 for a closed one, 190 if the
job does not fit, and 200 or 228 if the queue is full.

# SEE ALSO

*qalter*(1), *qstat*(1)
