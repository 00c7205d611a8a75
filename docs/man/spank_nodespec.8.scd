spank_nodespec(8)

# NAME

spank_nodespec - start and end Torque jobs on a Slurm node

# SYNOPSIS

In *plugstack.conf*, on submit hosts and nodes:

*required* _prefix_*/lib/slurm/spank_nodespec.so* [_option_*=*_value_...]

# DESCRIPTION

The plugin does for a job what *pbs_mom* did. It leaves Slurm's own jobs alone.
A job goes through these steps:

. Its node file and its *TMPDIR* are made on the first node, and the site's
  *prologue* runs.
. Files are staged in.
. Each other node gets its *TMPDIR*, and runs *prologue.parallel* and
  *prologue.user.parallel*. Slurm shows this as a step named *join*.
. *prologue.user* and the job's own prologue run, and then the script.
. The job's own epilogue and *epilogue.user* run. Files are staged out, and output
  is delivered.
. While the job is in state E, *epilogue* runs on the first node, and
  *epilogue.user.parallel* and *epilogue.parallel* on the others. *TMPDIR* is
  removed.

If Slurm ends the job, whatever is left of the fifth step is done in state E. So
*KillWait*, Slurm's delay before SIGKILL, does not cut it short. If slurm.conf sets
*PrologEpilogTimeout*, it must leave time for all of this.

Staging copies what a named link leads to. A pattern that matches several files
needs a folder as its destination, or the copy fails.

# MEMORY

Slurm enforces a job's memory in one of three ways, as the site has set it up.

With cgroup v2
	The kernel kills the largest process. If that is part of the script, or of a
	task of *pbsdsh* or *mpirun* on any node, the whole job is ended, with SIGTERM
	and status -10. Its errors have *=>> PBS: job killed: mem exceeded limit*. For
	a task that line names no node, but the node's syslog names the job. A step of
	the user's own *srun* fails alone, and the shell of *qsub -I* goes on.

With cgroup v1
	The job goes on after such a kill. It ends with -10 only if the process was
	one of the script's own, and only once the script has ended.

With *OverMemoryKill*
	A job whose script passes its memory is ended with that line and status -10;
	with 265 if its errors go to no file, as Slurm says why only there. A step of
	*pbsdsh*, *mpirun* or *srun* fails alone, and the script goes on.

# OPTIONS

They stand for lines of Torque's *mom_priv/config*. A value holds no blank.

*mom_priv=*_folder_
	Has the site's prologues and epilogues. Without this option none is run.

*prologalarm=*_seconds_
	The time limit of each prologue and epilogue; 300 by default.

*tmpdir=*_folder_
	Each job's *TMPDIR* is made here; by default in Slurm's *TmpFS*. Users must
	be able to write there. A missing folder is made with mode 1777. *%n* and
	*%h* are as in slurm.conf.

	Slurm's *job_container/tmpfs* gives each job a /tmp of its own. It removes
	that before the site's epilogue runs, and before the files of a job that Slurm
	ends are staged out. If those need *TMPDIR*, name a folder outside it.

*spool=*_folder_
	Holds the output of jobs with *output = "at_end"* (see *nodespec.lua*(5));
	by default the same folder as for *tmpdir*. If that folder is the job's own,
	as just described, /var/tmp is used; if that is too, output is written live.

*usecp=*_hosts_*:*_from_*,*_to_
	For staging: the folder _from_ on those hosts, a pattern such as
	\*.example.org, is _to_ on the nodes. It may be repeated.

*rcpcmd=*_program_[*,*_argument_...]
	Copies the files that are not shared; *scp,-rpB* by default.

*job_output_file_umask=*_octal_
	The umask of a job that gives none; 077 by default.

*source_login_batch=false*
	The shell of a batch job is no login shell, and reads no profile.

*dir=*_folder_
	Has each job's node file and notes; */run/nodespec* by default. Only root
	may be able to write it.

# PROLOGUES AND EPILOGUES

*prologue*, *epilogue* and their *.parallel* forms run as root. Those with *.user*
in their names, and *epilogue.precancel*, run as the job's user, who must be able
to read and run them. Each file, and the folder, must belong to root and be
writable by nobody else.

A prologue's arguments are the job's id, user, group and name, the resources that
it asked for, its queue and account, and the path of its script. An epilogue's are
the same first four, then the session id, the resources asked for and used, the
queue, the account, the exit status, and the path that the script had. The
resources used are those of the script's own processes on the first node.

They get *PATH*, *TMPDIR*, *PBS_JOBID*, *PBS_O_WORKDIR*, *PBS_MSHOST*, *PBS_NODENUM*,
*PBS_NP*, *PBS_NUM_NODES*, *PBS_NUM_PPN*, *PBS_RESOURCE_NODES* and
*PBS_RESOURCE_GRES*; on the first node also *PBS_NODEFILE* and *PBS_GPUFILE*. They
get none of the job's own variables. What they write on the first node goes to the
job's output and errors.

If a prologue exits with 1, the job ends with status -2. After any other failure,
or past the time limit, or if a *.parallel* one fails in any way, the job goes
back to its queue; one that may not be run again ends with -2. An epilogue's
status changes nothing.

*epilogue.precancel* runs first when a job is deleted, requeued or over a limit.
Slurm has signalled the job by then, unless the limit was *cput*.

# A NODE THAT CANNOT START JOBS

The job goes back to its queue, with the cause in its errors, and waits two
minutes as after any requeue. One that may not be run again ends with status -1.

[[ *Cause*
:< *The admin is told by*
|  The folder of *dir* is full, or open to others
:  the node, which is drained with the cause as its reason
|  No *TMPDIR* or spool can be made, or an option is wrong
:  slurmd's log
|  The plugin is not loaded on the first node
:  slurmctld's log, as an invalid feature *nodespec_spank_is_missing_on_*_node_

A job that starts while the controller is away waits for it.

# A NODE THAT WAS DOWN

Slurm runs no epilog on a node that is down when its job ends. So when slurmd
starts, the node finishes such jobs before it takes another: their epilogues run,
*TMPDIR* is removed, and output that was held there is kept in the home folder as
_id_*.OU* and _id_*.ER*. A job that is running again is left for the next start.
For this to work after a reboot, *dir* must be on a disk.

Slurm also skips the epilog if slurmd restarts while it is ending the job. The
node then finishes the job a few seconds after Slurm has let go of it, or at
slurmd's next start if the script still ran.

# SEE ALSO

*qsub*(1), *nodespec.lua*(5), *spank*(8)
