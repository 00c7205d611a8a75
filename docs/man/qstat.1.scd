qstat(1)

# NAME

qstat - show jobs, queues or the server

# SYNOPSIS

*qstat* [*-a* | *-i* | *-r*] [*-ns1clt*] [*-u* _users_] [_id_ | _queue_]...

*qstat* *-f* [*-1*] | *-x* [*-ct*] [*-u* _users_] [_id_ | _queue_]...

*qstat* *-q* [_queue_...] | *-Q* [*-f* | *-x*] [_queue_...] | *-B* [*-f* | *-x*]

# DESCRIPTION

Lists the jobs named, those of a queue, or all that Slurm lets you see, native
Slurm jobs included. A job has one row, even if Slurm's *squeue* has one for each
kind of part in its nodespec. A finished job is listed for as long as *MinJobAge*
in slurm.conf says: five minutes by default.

An _id_ is *12*, *12[]* for an array or *12[3]* for an element, with or without
*.*_server_. A bare number names a whole array too.

The states are *Q* queued, *H* held, *W* waiting for its time, *R* running,
*S* suspended, *E* exiting and *C* complete. *Time Use* is the elapsed time.

# OPTIONS

*-a*
	The wide table, with each job's nodes, slots, memory and walltime.

*-i*, *-r*
	The wide table of waiting jobs, or of running ones.

*-n*, *-s*
	The wide table with each job's nodes, or its comment, which says why it waits.

*-u* _user_[,_user_...]
	The wide table of these users' jobs.

*-f*, *-x*
	Every attribute, as text or as XML. A job that is named also shows its CPU
	time and memory: from its nodes while your own job runs, and from slurmdbd
	once it has finished.

*-1*
	Do not break the lines of *-f*, *-n* and *-s*.

*-c*
	Leave out completed jobs.

*-l*
	Do not shorten names.

*-t*, *-e*
	List the elements of arrays.

*-q*, *-Q*
	Queues, with their limits or their counts of jobs.

*-B*
	The server.

# PBS PRO

With *-F* or *-w*, or in the dialect *pbspro*, qstat answers as PBS Pro's does.
A finished job has the state *F* and is left out, an array that has begun has *B*,
and attributes have PBS Pro's names. The dialect is the server's setting
*dialect*, unless *NODESPEC_DIALECT* is *torque* or *pbspro*.

*-F json*
	Every attribute, as JSON. Also for *-Q* and *-B*.

*-w*
	Wider columns, and no broken lines.

*-x*, *-H*
	Finished jobs too, or only those. With slurmdbd that is any job that is
	named, two weeks of one user's jobs, or a day of everyone's.

*-J*
	Only arrays; with *-t*, only their elements.

*-T*
	The wide table, with when each waiting job should start.

*-E*
	Accepted.

# EXIT STATUS

35 for a finished job that is named without *-x* in the dialect *pbspro*,
153 for an unknown job, 172 for an unknown queue, 2 for bad options, and 1 for a
malformed id or a controller that does not answer.

# SEE ALSO

*qselect*(1), *qsub*(1), *tracejob*(1), *pbsnodes*(1), *squeue*(1)
