nodespec-mail(8)

# NAME

nodespec-mail - send the mail of PBS jobs as Torque wrote it

# SYNOPSIS

*MailProg=*_prefix_*/bin/nodespec-mail* in slurm.conf

# DESCRIPTION

Slurm's mail has only a subject. With this as its *MailProg*, the mail of a PBS
job has the subject *PBS JOB* _id_, and a body with the job's id, name and nodes.
At the job's end it adds the exit status, what the job used, its output files, and
the cause if the job was aborted. CPU time and memory need slurmdbd and a
*JobAcctGatherType*; the program waits some seconds for them.

The mail of a native Slurm job goes out unchanged. So does any other for which
the controller cannot be asked.

# ENVIRONMENT

slurmctld passes on none of its own variables. To set these, name a script of
your own as *MailProg*, which exports them and runs *nodespec-mail "$@"*.

*NODESPEC_MAILER*
	The program to run in place of *mail*. It gets *-s*, the subject and the
	addresses as arguments, and the body on its standard input.

*SLURM_CONF*
	Needed if slurm.conf is not in its usual place.

# SEE ALSO

*qsub*(1), *tracejob*(1), *slurm.conf*(5)
