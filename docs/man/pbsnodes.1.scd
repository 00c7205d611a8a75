pbsnodes(1)

# NAME

pbsnodes - show nodes, or take them out of use and back

# SYNOPSIS

*pbsnodes* [*-a*] [*-x*] [_node_ | *:*_property_]...

*pbsnodes* *-l* [*-n*] [_state_] [_node_ | *:*_property_]...

*pbsnodes* [*-o* | *-c* | *-r*] [*-N* _note_] _node_ | *:*_property_...

# DESCRIPTION

Shows the state, CPUs, properties and jobs of the nodes named, or of all. A
property is one of Slurm's features. Only a Slurm administrator can change a node.

# OPTIONS

*-a*
	All nodes, which is also the default.

*-x*
	As XML.

*-l* [_state_]
	One line for each node in the state: *all*, *up*, *free*, *active*,
	*job-exclusive*, *down*, *offline* or *state-unknown*. By default, for each
	node in one of the last three.

*-n*
	With *-l*, add the node's note.

*-o*
	Set offline, which Slurm calls draining. Its jobs run on.

*-c*, *-r*
	Put an offline or down node back into use.

*-N* _note_
	Set the note. An empty one, or *n*, removes it.

With *-F*, or in the dialect *pbspro* (see *qstat*(1)), nodes have PBS Pro's
attributes, and there are these options too:

*-F json*
	As JSON.

*-S*, *-j*
	One line for each node, with its jobs, and its free and total memory, CPUs
	and GPUs.

*-v*
	Accepted.

# EXIT STATUS

1 for an unknown node, 2 for bad options or a property that no node has, and 159
if a change is not allowed.

# SEE ALSO

*qstat*(1), *sinfo*(1), *scontrol*(1)
