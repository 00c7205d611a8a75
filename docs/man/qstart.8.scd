qstart(8)

# NAME

qstart - start queues

# SYNOPSIS

*qstart* _queue_...

# DESCRIPTION

Lets the jobs of queues start, and routing queues pass theirs on.

It is short for *qmgr -c 'set queue* _queue_ *started = True'*, needs the same
rights, and takes effect within two seconds. *@*_server_ names all queues. If one
queue is refused, none is changed.

# SEE ALSO

*qstop*(8), *qmgr*(1), *qstat*(1)
