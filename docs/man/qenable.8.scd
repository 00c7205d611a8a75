qenable(8)

# NAME

qenable - open queues

# SYNOPSIS

*qenable* _queue_...

# DESCRIPTION

Lets queues take new jobs.

It is short for *qmgr -c 'set queue* _queue_ *enabled = True'*, needs the same
rights, and takes effect within two seconds. *@*_server_ names all queues. If one
queue is refused, none is changed.

# SEE ALSO

*qdisable*(8), *qmgr*(1), *qstat*(1)
