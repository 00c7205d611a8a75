qsub(1)

# NAME

qsub - submit a Torque job to Slurm

# SYNOPSIS

*qsub* [_option_...] [_script_]

*qsub* [_option_...] *--* _program_ [_argument_...]

# DESCRIPTION

Submits _script_, or the standard input, and prints the job's id: *12.head*, or
*12[].head* for an array. The job gets what it asks for, rounded up to Slurm's
minutes, megabytes and cores. Otherwise it is refused, with the cause and the fix.

Options may also stand on *#PBS* lines above the script's first command. A later
option replaces an earlier one, and the command line replaces directives. *-l*
and *-W* do so name by name. In a directive, quotes and a final backslash work as
in the shell, and a *#* or *//* after a blank starts a comment. *#SBATCH* lines
are comments. Windows line ends and a byte order mark do no harm.

The script starts on the first node, in the home folder, under a login shell,
with umask 077 and none of the submitter's variables.

After *--*, as in PBS Pro, the job runs _program_ with its arguments as they are.
One word there that names a text file is the script, as in Torque.

The site may put each script through a submit filter: see *torque.cfg*(5).

# OPTIONS

*-a* [[[[_CC_]_YY_]_MM_]_DD_]_hhmm_[*.*_SS_]
	Start no earlier than the next such moment.

*-A* _account_
	Slurm's account.

*-b* _seconds_
	Keep trying for this long while the controller cannot be reached.

*-c* *none*|*n*|*s*|*u*
	Take no checkpoints. Slurm takes none in any case.

*-C* _prefix_
	Read directives with this prefix in place of *#PBS*; none if it is empty.

*-d* _folder_
	Start there. It is also the work folder, and where relative paths start.

*-e* _path_, *-o* _path_
	The files for errors and for output; see OUTPUT.

*-f*
	Go on if a node other than the first fails. If the parts of *nodes=* differ,
	each must have two nodes or more, or all must have the same ppn; otherwise
	the job is refused.

*-F* _arguments_
	For the script. Quotes group words, and *$NAME* is the job's variable.
	Nothing else is expanded.

*-h*
	Hold the job until *qrls*(1).

*-I*
	Give a login shell on the first node, and exit with its status. With *-x*,
	run _script_ in its place, which needs no terminal. With *-X*, forward X11,
	where Slurm is set up for that.

*-j* *oe*|*eo*|*n*
	Join errors to the output file, or output to the error file.

*-J* _indexes_
	PBS Pro's array: like *-t*, with steps as in *1-9:2*.

*-k* *o*|*e*|*oe*|*n*
	Write these to the home folder, under their default names. With PBS Pro's
	*d*, as in *-k oed*, they go to their usual places as the job runs.

*-l* _name_*=*_value_,...
	See RESOURCES.

*-m* *n*|_letters_, *-M* _addresses_
	Mail when the job begins (*b*), ends (*e*), is aborted (*a*) or ends with any
	failure (*f*). Without *-m* none is sent.

*-n*
	Take whole nodes.

*-N* _name_
	By default, the script's file name or *STDIN*.

*-p* _priority_
	From -1024 to 1023. A negative one becomes Slurm's nice value.

*-P* _project_
	PBS Pro's project. It is the account, unless *-A* gives one.

*-q* _queue_[*@*_server_]
	The server, if given, must be this one.

*-r* *y*|*n*
	Whether the job may be run again.

*-S* _shell_[*@*_host_],...
	The login shell. A script's *#!* line still picks its interpreter. A program
	that is no shell is refused. If the profile exits, the job fails with 254.

*-t* _indexes_
	An array, such as *1-100*, *1,3,7-9*, or *1-100%5* for five at a time.

*-u* _user_
	Accepted if it names you.

*-v* _name_[*=*_value_],...
	Pass these variables. A value holds a comma in quotes, or after a
	backslash. *HOME*, *USER*, *LOGNAME* and *SHELL* are always the account's.

*-V*
	Pass all variables and exported functions. *-v* wins over it.

*-w* _folder_
	The work folder, for *PBS_O_WORKDIR* and the default output files.

*-W block=true*
	As in PBS Pro: print the id, wait for the job, and exit with its script's
	status; with 128 and the signal if one ended it; or with 3 if it never ran.
	For an array that is the status of the first element that failed.

*-W depend=*_type_*:*_id_[*:*_id_...],...
	The types are *after*, *afterok*, *afternotok* and *afterany*; and for every
	element of an array *afterstartarray*, *afterokarray*, *afternotokarray* and
	*afteranyarray*. A job whose dependency can no longer hold is removed.

	*afterokarray:12[][5]* and its kin wait for that many elements. Those that
	Slurm has already forgotten do not count.

	A job with *on:*_count_ waits for that many jobs of yours that name it with
	*before*, *beforeok*, *beforenotok* or *beforeany*.

*-W group_list=*_group_, *-W umask=*_octal_
	Run with another of your groups, or another umask.

*-W stagein=*_local_*@*_host_*:*_remote_,..., *-W stageout=*...
	Copy files to the first node before the script, or from it afterwards. The
	node's copies are then removed, but for folders. A path may hold *\**, and
	variables such as *$TMPDIR*; a relative one starts from home. The submit
	host's home and work folders, and those that the site names, are shared and
	need no *scp*. If a copy fails, so does the job.

*-W x=*_key_*:*_value_;...
	Moab's *advres*, *excludenodes*, *gres*, *naccesspolicy*, *partition*, *qos*
	and *tpn*, as in RESOURCES; *hostlist* with one host; and
	*nmatchpolicy:exactnode*.

*-z*
	Print no id.

These are accepted and have *no effect*: *-c*; a positive *-p*; a
GPU's mode; *other=*; and *-P* beside *-A*. *qstat -f* shows them.

These are *refused*: any other *-c*; *-D*, *-i*, *-K*, *-L* and *-T*; *-P* or
*-u* for another user; the dependencies *before*...*array*;
and any resource not listed below.

# RESOURCES

One of the first four says which nodes and slots the job has. It replaces a queue's
defaults for all four. With none and no default, the job has one slot.

*nodes=*_part_[*+*_part_...][*#*_word_...]
	A part is a count or a host name, then any of *:ppn=*_N_, *:gpus=*_N_
	(which a mode may follow), *:mem=*_size_ for each node, and
	*:*_property_. Properties are Slurm's node
	features. Parts take distinct nodes, and those that name one host add up.
	A _word_ is a property for every part, *excl* for whole nodes, or *shared*.

*procs=*_N_
	_N_ slots on any nodes; with *tpn=*_M_, _M_ on each.

*ncpus=*_N_
	_N_ slots on one node; *:mem=*_size_ may follow.

*select=*_part_[*+*_part_...]
	PBS Pro's way to write parts: a count, then any of *ncpus*, *mpiprocs*, *ompthreads*,
	*mem*, *ngpus*, *host* and _property_*=true*, joined by *:*. The node file
	has *mpiprocs* lines for each piece of that count.

*place=*_how_[*:excl*]
	The 8 pieces of *select=8:ncpus=2* may share nodes (*free*, the default for
	*select*), each has its own (*scatter*), or all are on one (*pack*).

*host=*_name_, *feature=*_property_[*:*...], *gpus=*_N_
	The first node; properties of every node; GPUs on each node.

*feature=*_property_*|*_property_..., *excludenodes=*_host_[*:*...]
	Every node has one of the properties; none is one of the hosts, which may be
	ranges such as *c[01-08]*.

*depend=*_list_
	The same as *-W depend=*.

*walltime=*[[[_DD_*:*]_HH_*:*]_MM_*:*]_SS_
	The time limit.

*mem=*_size_, *pmem=*_size_
	Memory in all, shared out by slots; and for each slot. With both, the
	larger holds. A size is like *512mb* or *1.5gb*; a bare number is bytes.

*vmem=*_size_, *pvmem=*_size_
	Without *mem* and *pmem*, these stand in for them. *pvmem* also limits each
	process's address space, and so does *vmem* beside *mem* or *pmem*.

*cput=*_time_, *pcput=*_time_, *file=*_size_, *nice=*_N_
	*cput* is the CPU time of all the job's processes, and *pcput* that of each:
	past either, the job is ended. *file* is the largest file that a process may
	write, and *nice* its nice value.

*signal=*_signal_*@*_time_
	Send that signal to the script and its children, so long before the walltime
	ends: *signal=SIGUSR1@60*.

*prologue=*_path_, *epilogue=*_path_
	Programs that run as you on the first node, before and after the script.
	*spank_nodespec*(8) has their arguments. A relative path starts from the work
	folder.

*qos=*_name_, *advres=*_name_, *partition=*_name_
	Slurm's QOS, reservation and partition.

*gres=*_name_[*:*_N_][*%*...], *software=*_name_[*+*_N_]
	Slurm licences. The name *gpu* means *gpus=*.

*naccesspolicy=shared*|*singleuser*|*singlejob*
	Who else may use the job's nodes.

*workers=*_profile_, *ompthreads=*_N_
	A profile of variables for one kind of program, such as *matlab* or *r*; and
	the threads of each process. See _workers.md_, in the package's documentation.

# OUTPUT

By default the files are _name_*.o*_N_ and _name_*.e*_N_ in the work folder.
They are written as the job runs, or where the site says so delivered at its
end. A rerun appends to them. A job that is ended for walltime, memory or CPU
time has a line that starts with *=>> PBS: job killed:* in its errors. A _path_
that is a folder gets the default name. An array's files end in *-*_index_, or
under *-J* in *.*_index_. In an array's _path_, *^array_index^* is the index;
under *-J* it replaces that ending.

A path may hold *~*, *$PBS_JOBID*, *$PBS_JOBNAME*, *$PBS_ARRAYID*, *$PBS_QUEUE*,
*$PBS_O_WORKDIR*, and any variable of the job or the submitter. In _host_*:*_path_
the host is dropped, as the file system is shared. The folder must exist, and be
writable, on the submit host. Windows paths go through the site's path map: see
*nodespec.lua*(5).

# ENVIRONMENT

*PBS_JOBID*, *PBS_JOBNAME*, *PBS_QUEUE*, *PBS_WALLTIME*, *PBS_ENVIRONMENT*, *PBS_VERSION*
	In turn: the job's id, name and queue; its walltime in seconds, if it has
	one; *PBS_BATCH* or *PBS_INTERACTIVE*; and *TORQUE-6.1.3*.

*PBS_NODEFILE*, *PBS_GPUFILE*
	Files on the first node: a host name for each slot, in the order that the
	parts were written; and a line like *f1-gpu0* for each GPU.

*PBS_NP*, *PBS_NUM_NODES*, *PBS_NUM_PPN*
	The node file's lines, its hosts, and the lines of its first host.

*PBS_NODENUM*, *PBS_VNODENUM*, *PBS_TASKNUM*
	See *pbsdsh*(1).

*PBS_ARRAYID*, *PBS_ARRAY_INDEX*, *PBS_ARRAY_ID*
	An element's index, under both names; and its array's id.

*PBS_O_WORKDIR*, *PBS_O_INITDIR*, *PBS_O_HOST*, *PBS_O_QUEUE*, *PBS_O_SERVER*
	The work folder, that of *-d*, and from where and to where it was sent.

*PBS_O_HOME*, *PBS_O_LANG*, *PBS_O_LOGNAME*, *PBS_O_MAIL*, *PBS_O_PATH*, *PBS_O_SHELL*, *PBS_O_TZ*
	The submitter's variables.

*TMPDIR*
	The job's own folder on each of its nodes, removed when it ends. If you pass
	a *TMPDIR*, that holds.

*OMP_NUM_THREADS*, *NCPUS*
	The script's share of its node's slots. *OMP_NUM_THREADS* is left unset for
	a script that sets it.

# EXAMPLE

```
qsub -l nodes=1:master:ppn=2+4:compute:ppn=2,walltime=1:00:00 job.sh
first=$(qsub -t 1-10%2 -l pmem=1gb job.sh)
qsub -W depend=afterokarray:$first job.sh
```

# EXIT STATUS

As in Torque: 1 for a bad script or a failure of Slurm; 2, 3 or 4 for bad
options; 27 or 168 for a bad value; 159 if not allowed; 172 for an unknown queue;
189 for an unknown resource; 190 for a job that exceeds a limit or could never
run; 208 for a bad dependency; 228 to try again later; 235 for a bad array.

# SEE ALSO

*nodespec*(1), *nodespec-sbatch*(1), *qstat*(1), *qdel*(1), *pbsdsh*(1),
*torque.cfg*(5)
