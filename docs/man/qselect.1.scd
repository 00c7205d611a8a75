qselect(1)

# NAME

qselect - print the ids of jobs that meet conditions

# SYNOPSIS

*qselect* [_option_...]

# DESCRIPTION

Prints one id a line, an array's elements one by one. A job must meet every
condition. _op_ is *eq*, *ne*, *ge*, *gt*, *le* or *lt*.

# OPTIONS

*-u* _user_[,_user_...]
	Owned by one of these.

*-s* _states_
	In one of these states, such as *QH*.

*-q* _queue_, *-N* _name_, *-A* _account_
	With this queue, name or account.

*-h* _holds_
	With exactly these holds: *u*, *s*, *l*, or *n* for none.

*-l* _resource_._op_._value_[,...]
	Such as *walltime.gt.2:00:00*. _resource_=_value_ means *eq*.

*-a* [._op_.]_date_, *-p* [._op_.]_priority_
	By the time or priority given to qsub.

*-r* *y*|*n*
	Rerunnable or not.

In the dialect *pbspro* (see *qstat*(1)) an array is one job, and finished jobs,
whose state is *F*, are left out. It has these options too:

*-T*, *-J*
	Add the elements of arrays; or leave out all but arrays.

*-x*, *-H*
	Finished jobs too, or only those.

# EXIT STATUS

0 even if no job matches, 172 for an unknown queue, and 2 for bad options.

# SEE ALSO

*qstat*(1)
