checkjob(1)

# NAME

checkjob - show a job, and why it waits

# SYNOPSIS

*checkjob* [*-v*] _id_...

# DESCRIPTION

Shows a job's state, owner, times and resources, and the nodes of one that has
started. For a waiting job it shows the reason, the limit of a QOS or an account
that holds it, when it should start, and for each part the nodes that match:

[[ *free*
:[ has the CPUs, memory and GPUs for one of the part's nodes now
|  *busy*
:  has too few of them free
|  *down*
:  is down or offline
|  *reserved*
:  is in a reservation that the job does not name

A node that matches two parts is counted for both, and one that all parts exclude
for none. A free node may be promised to a job of higher priority. *-v* is
accepted, and adds nothing.

# EXIT STATUS

1 for an unknown job.

# SEE ALSO

*showq*(1), *showstart*(1), *tracejob*(1)
