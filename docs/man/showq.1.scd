showq(1)

# NAME

showq - list jobs in Maui's layout

# SYNOPSIS

*showq* [*-r* | *-i* | *-b*] [*-u* _user_]

# DESCRIPTION

Lists the active jobs by when they end, the idle ones by priority, and the blocked
ones. A blocked job would not start even with all nodes free: it is held, has a
start time, is in a stopped queue, or has reached a limit. A job of unlike parts
has one line, and an array one for each element.

# OPTIONS

*-r*
	Only the running jobs, in detail. *Effic* is not filled in: *qstat -f* has a
	job's usage.

*-i*
	Only the idle jobs, with their priority.

*-b*
	Only the blocked jobs, each with the reason.

*-u* _user_
	Only that user's jobs. The processors and nodes are still the cluster's.

# SEE ALSO

*checkjob*(1), *showstart*(1), *qstat*(1)
