nodespec(1)

# NAME

nodespec - explain requests, and check and move a Torque site

# SYNOPSIS

*nodespec explain* [*--json*] [*--policy* _file_] [*--user* _name_]
\[_qsub-option_...] [_script_]

*nodespec parse* [_qsub-option_...] [_script_]

*nodespec lint* [*--json*] _path_...

*nodespec import* *--site* _folder_ *--out* _new_ [*--etc* _dir_]

*nodespec import* [*--slurm-conf*] _dump_ [_nodes_]

*nodespec replay* [*--json*] [*--policy* _file_] _path_...

*nodespec doctor* [*--nodes*] [*--policy* _file_]

# EXPLAIN

Shows what *qsub*(1) would ask of Slurm, and submits nothing: each value with its
origin, the job's components, and the *sbatch* command for the same allocation.
A component is what Slurm makes of one kind of part. In its picture, *#* is a
slot, *[ ]* a node, and *( )* slots that Slurm may put on any one node. It finds
its script as *parse* does. A request that would be refused gives *qsub*'s
message and exit status.

*--json*
	Print one object. *values* has, for each name, its *value*, *origin*, and
	any *file* and *line*. *components* has for each its *slots*, and any
	*nodes*, *ppn*, *gpus*, *mb_per_node*, *mb_per_cpu*, *features*, *hosts*
	and *excluded*. The rest are *queue*, *started*, *sbatch*, and any
	*variables*, *notices* and *log* from hooks.

*--policy* _file_
	Use this draft in place of the site's _nodespec.lua_.

*--user* _name_
	Apply the policy as for this user.

# PARSE

Prints the request as JSON, with its totals in *nodes*, *slots* and *walltime*
(seconds), and its parts in *chunks*. It needs no cluster, and so applies no
queue's defaults. Without _script_, it reads the standard input, unless that is
a terminal or empty.

# LINT

Reads the scripts that mention PBS in each _path_, a file or a tree. It reports
file, line and fix for each that would be refused or behave differently, and
then totals. It needs no cluster. It exits with 1 if a script would be refused,
or a file cannot be read. *--json* is for programs.

# IMPORT

With *--site*, turns a copy of an old Torque and Maui site into the files of a
new one. It changes nothing outside _new_, which must be new or empty, and needs
no cluster. _moving.md_, in the package's documentation, says what becomes of
what. _folder_ has:

_server.qmgr_
	The output of *qmgr -c 'print server'*. Only this one is required.

_server_priv/nodes_, _mom_priv_, _torque.cfg_, _server_name_
	As in Torque's home.

_maui.cfg_ or _moab.cfg_
	With any files that it names by *#INCLUDE*.

_pbsnodes.xml_
	The output of *pbsnodes -x*, for the nodes' memory. Any name will do that
	holds "pbsnodes" or ends in ".xml".

_group_, _passwd_
	The output of *getent*. Without _group_, this host's groups and users count.

A program or file that a setting names by its path is looked for in _folder_ by
the end of that path, as _mom_priv/health_ or _health_.

_new_ gets lines for _slurm.conf_; _nodespec.lua_, _plugstack.conf_, _gres.conf_
and _torque.cfg_; the site's programs; the scripts _qos.sh_, _accounts.sh_ and
_reservations.sh_, which are safe to run again; and _report.txt_. That has the
steps in order, and then each old setting with its file and line, as carried,
approximated or left. A value that cannot be read is left, and named on the
standard error too.

A file may have 4 MB, _pbsnodes.xml_ or a program 64 MB, and _torque.cfg_ 64 KB.
A site may have 200,000 settings, 65,536 nodes and 64 included files.

*--etc* _dir_
	The folder of slurm.conf, where the new files will be installed.

Without *--site*, prints a *nodespec.lua*(5) for _dump_, the output of the old server's
*qmgr -c 'print server'*. Settings with no effect here become comments. A last
comment has the slurm.conf lines for the partitions, and for the nodes in _dump_
and in _nodes_, the old server's nodes file. A node that is listed twice gets the
properties of both lines. Either file may be *-*. It needs no cluster.

*--slurm-conf*
	Print only the slurm.conf lines.

# REPLAY

Puts each job of Torque's accounting logs through the checks of a submission, as
its owner, and submits nothing. It prints how many would be accepted, and the
rest by cause, commonest first, each with its users, an example and the fix. A
_path_ is a log, a folder such as _server_priv/accounting_, or *-* for the
standard input. Run it as root on the new cluster, or on a rehearsal of it. It
exits with 1 if a file cannot be read, or if all it finds is damaged lines.

A log holds less than *qsub* saw:

- Only jobs that started are in it. Each counts once, and each element of an
  array is a job.
- It has a job's last queue. If that takes only routed jobs, the job is sent to a
  routing queue that leads there.
- The old server's defaults look like the user's own values. So the replay drops
  what that server must have added: its totals such as *nodect*, a default
  *ncpus* or *nodes* beside another request for slots, and a default in *qmgr*
  for a resource that is unknown here.
- Hooks get no script, folder or mail address, and the submit filter is not run.
- A user has the group in the log, and those that this host knows.

A line is damaged, and is skipped and counted, if it is cut short, is over 4 MB,
or has over 64 resources. Up to 1,000 causes are told apart.

*--json*
	Print one object, with the counts *jobs*, *accepted*, *refused*, *damaged*,
	*unreadable*, *unknown_users* and *of_other_causes*, and any
	*first_damaged*. *causes* has for each its *jobs*, *cause*, *fix*, *users*
	and *example*.

*--policy* _file_
	Use this draft in place of the site's _nodespec.lua_.

```
# As root
nodespec replay old/server_priv/accounting
zcat archive/*.gz | nodespec replay --policy draft.lua -
```

# DOCTOR

Checks the site, and gives the fix for each finding. Run it on the controller's
host. It exits with 1 if it finds an error; warnings pass. It checks:

- that both plugins are loaded and built for this Slurm, and that ours is listed
  before and after any other submit plugin
- that Slurm hides no cloud node
- that the policy loads, and that only administrators can write it
- that each queue's routes lead somewhere and its defaults can run
- that a job which names no memory does not take a whole node's, and that one
  with no walltime gets a limit
- that a QOS enforces *max_running*, *max_user_run* and *max_group_run*; if none
  does, that is an error, and the fix is the commands
- that the partition or its QOS also has each maximum and access list, so that they
  hold against *sbatch* too
- that *MaxArraySize* allows the largest array that a queue does
- that each queue's QOS and account exist, and that its users may use them
- that Slurm refuses a job past the limits of a QOS, account or partition, where
  by default it would wait for ever
- that Slurm measures what jobs use
- that each setting of *qmgr* and of _torque.cfg_ is in force; it names those
  that are not
- the backfill settings, on which jobs of unlike parts depend

*--nodes*
	Also submit a small job to each node, with *qsub* and as you. It checks the
	node file, *TMPDIR* and *pbsdsh* there. A node is passed over, with a
	warning, if it is down, if no queue takes your job there, or if it stays
	busy for a minute in which no other of these jobs ends. No job is left
	behind.

*--policy* _file_
	Check this draft in place of the site's _nodespec.lua_.

# SEE ALSO

*qsub*(1), *qmgr*(1), *nodespec.lua*(5)
