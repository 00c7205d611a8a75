qmgr(1)

# NAME

qmgr - create, change and show queues

# SYNOPSIS

*qmgr* [*-aenz*] [*-c* _command_] [_server_]

# DESCRIPTION

*qmgr* runs _command_, or else the commands on its standard input. If one of
them fails, none takes effect. On a terminal it runs each line as it is typed.

It keeps the queues in _nodespec-queues.json_, beside slurm.conf, so changes are
made on the controller's host and need write access to that file and its folder.
A change holds within two seconds. Submit hosts need that file too, shared or
copied, to show the queues. What
*nodespec.lua*(5) sets wins; *list* and *print* show the result of both.

The output of *print server* from Torque or PBS Pro loads as it is. Each setting
that has no effect here is kept, and named once with its counterpart in Slurm.
From a file or pipe, an unknown setting, a queue that exists already, and
changes to nodes, hooks, resources and schedulers are reported and do not fail.
With *-c*, or on a terminal, they are errors.

# OPTIONS

*-a*
	Stop at an error, as is always done.

*-c* _command_
	Run this. Several are separated by *;*.

*-e*
	Echo the commands.

*-n*
	Check the commands, and change nothing.

*-z*
	Print no errors or notices.

# COMMANDS

Commands and objects may be cut short, as in *p s*. Several queues, settings or
items are separated by commas. A *#* that starts a word starts a comment, and a
backslash continues a line.

*create queue* _name_ [_setting_ *=* _value_]
	A new queue is neither enabled nor started.

*set* {*queue* _name_ | *server*} _setting_ {*=* | *+=* | *-=*} _value_
	*+=* and *-=* work on lists and amounts. A partition is a queue already,
	and needs no *create*.

*unset* {*queue* _name_ | *server*} _setting_

*delete queue* _name_
	Its jobs go on.

*list* {*queue* [_name_] | *server*} [_setting_]

*print* {*queue* [_name_] | *server*} [_setting_]
	As commands that *qmgr* reads back. *print server* includes the queues.

{*list* | *print*} *node* [_name_ | *:*_property_] [_attribute_]
	Slurm's nodes, with the attributes of *pbsnodes*(1). Anyone may list them.
	They are changed with *pbsnodes* and in slurm.conf.

*help*, *quit*

# SETTINGS

*nodespec.lua*(5) gives their meaning, under the keys in brackets.

Of a queue or the server:

- *resources_default.*_name_, *resources_min.*_name_, *resources_max.*_name_
  (defaults, min, max)
- *acl_users*, *acl_groups* (users, groups), in force only with
  *acl_user_enable* and *acl_group_enable*; *acl_logic_or* (users_or_groups)
- *max_array_size*, and on the server Torque's *max_job_array_size*
- *max_user_queuable*, and on a queue *max_queuable*
- *max_running*, *max_user_run*, *max_group_run*. Slurm enforces these only
  through a QOS, one of its named sets of limits. If none has the value you set, *qmgr* says so and
  prints the commands.

Of a queue:

- *queue_type* (Execution or Route), *route_destinations* (route),
  *from_route_only* (route_only)
- *enabled*, *started*, *disallowed_types*
- ours, which Torque lacks: *partition*, *qos*, *account*, *output*, *layout*,
  *place_nodes*, *place_procs*

Of the server:

- *scheduling*, *dialect*
- *server_name* (name), *default_queue*

# EXIT STATUS

0 on success, 2 for bad syntax or an unknown setting, 159 without write access,
168 for a bad value, 172 for an unknown queue, and otherwise not 0.

# EXAMPLE

```
# As root, on the controller's host
qmgr -c 'create queue wide enabled = True, started = True'
qmgr -c 'set queue wide resources_default.nodes = 1:master+4:compute:ppn=2'
qmgr -c 'set server default_queue = wide'
```

# LIMITS

4 MB of commands, 4,096 queues, 1,024 settings on each, and 16,384 names in a
list.

# SEE ALSO

*nodespec*(1), *nodespec.lua*(5), *qstat*(1)
