tracejob(1)

# NAME

tracejob - tell what happened to jobs

# SYNOPSIS

*tracejob* [*-alsq*] [*-n* _days_] _id_...

# DESCRIPTION

Tells when each job was submitted, when and where it ran, how often it was rerun,
who deleted it, how it ended and what it used. A job of unlike parts is one job.
An array is told element by element.

It asks Slurm's controller and its database, and reads no log file. So any user
can run it on any host, and with slurmdbd it finds jobs that *qstat*(1) has
forgotten. Under *PrivateData=jobs* only operators see others' jobs.

Each line has a date, a letter and a text. *S* marks an event, *L* says why a job
waits, and *A* is a record as in Torque's accounting log, with *Exit_status* and
*resources_used* at the job's end.

# OPTIONS

*-a*, *-l*, *-s*
	Leave out the lines marked *A*, *L* or *S*.

*-q*
	Say nothing of a job that is not found.

*-n* _days_
	Accepted. The whole database is searched.

*-m*, *-v*, *-z*, *-c* _count_, *-f* _type_, *-p* _path_, *-w* _width_
	Accepted. Under Torque they choose among log files and their lines.

# EXIT STATUS

153 for an unknown job, 2 for bad options, and 1 for a malformed id, or for a
controller or database that does not answer.

# SEE ALSO

*qstat*(1), *sacct*(1)
