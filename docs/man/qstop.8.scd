qstop(8)

# NAME

qstop - stop queues

# SYNOPSIS

*qstop* _queue_...

# DESCRIPTION

Keeps the waiting jobs of queues from starting. The queues still take jobs, and
running jobs run on. Native Slurm jobs are not held.

It is short for *qmgr -c 'set queue* _queue_ *started = False'*, needs the same
rights, and takes effect within two seconds. *@*_server_ names all queues. If one
queue is refused, none is changed.

# SEE ALSO

*qstart*(8), *qmgr*(1), *qstat*(1)
