torque.cfg(5)

# NAME

torque.cfg - the site's settings for qsub, and its submit filter

# DESCRIPTION

Copy Torque's file to the folder of _slurm.conf_ on each submit host. *qsub*(1)
and *nodespec explain* look beside *$SLURM_CONF*, or else in _/etc/slurm_ (or the
folder given to configure as *--with-slurm-confdir*).

Each line is a key and a value, with blanks or *=* between them. A *#* starts a
comment. Of two lines with one key the first holds. An unknown key gets a notice;
with a value that cannot be used, qsub submits nothing. The file may have 64 KiB.

# KEYS

*SUBMITFILTER* _path_
	The submit filter. Without this key it is
	_/usr/local/sbin/torque_submitfilter_, if that exists.

*RERUNNABLEBYDEFAULT false*
	A job with no *-r* has *-r n*.

*VALIDATEPATH false*
	A full path in *-d* or *-w* need not exist on the submit host.

*CLIENTRETRY* _seconds_
	The default of *-b*: how long qsub tries while the controller cannot be
	reached. At most a day, which a negative number means too.

*QSUBSLEEP* _seconds_
	A pause before each submission.

*QSUBHOST* _name_, *HOST_NAME_SUFFIX* _text_
	The job's *PBS_O_HOST*, and text to add to it.

These have no effect, as Slurm has its own way: *SERVERHOST*, *DEFAULTCKPT*,
*INTERACTIVE_PORT_RANGE*, *QSUBSENDGROUPLIST*, *QSUBSENDUID*, *TRQ_IFNAME*,
*VALIDATEGROUP* and *XAUTHPATH*. Nor has *FAULT_TOLERANT_BY_DEFAULT*, which
Torque 6.1.3 does not apply either.

# THE SUBMIT FILTER

It runs as the user, in the user's folder and with the user's variables. It gets
qsub's arguments, and the script on its standard input; what it prints is
submitted. What it writes to its standard error reaches the user. Any status but
0 refuses the job, and qsub exits with 1; 255 means that the site rejects it.

The command line still wins over the directives that the filter prints. For
*qsub -I* with no script it reads a blank line, and may print directives.

As in Torque, a user can get round a filter, and sbatch does not run it. A rule
that must hold belongs in a hook: see *nodespec.lua*(5).

# SEE ALSO

*qsub*(1), *nodespec.lua*(5)
