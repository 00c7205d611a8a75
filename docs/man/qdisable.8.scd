qdisable(8)

# NAME

qdisable - close queues

# SYNOPSIS

*qdisable* _queue_...

# DESCRIPTION

Makes queues refuse new jobs. Jobs that are in them already still run.

It is short for *qmgr -c 'set queue* _queue_ *enabled = False'*, needs the same
rights, and takes effect within two seconds. *@*_server_ names all queues. If one
queue is refused, none is changed.

# SEE ALSO

*qenable*(8), *qmgr*(1), *qstat*(1)
