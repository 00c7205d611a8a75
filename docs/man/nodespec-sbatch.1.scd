nodespec-sbatch(1)

# NAME

nodespec-sbatch - sbatch, for any Torque nodespec

# SYNOPSIS

*nodespec-sbatch* [_sbatch-option_...] [*--nodespec=*_spec_] [_script_ [_argument_...]]

# DESCRIPTION

Takes the arguments of *sbatch*(1), and prints what it prints. A job with
*--nodespec* or *#PBS* lines gets the site's queues and their defaults, as under
*qsub*(1). Any other job goes to *sbatch* as it is; *nodespec-sbatch-all*(1) puts
those under the site's policy too.

The job is one Slurm job if that gives exactly the nodes it asks for. Otherwise it
is a heterogeneous job, with a component for each kind of part in its nodespec.

An option for nodes, such as *--tmp* or *--threads-per-core*, holds for every
component.

It is meant for users of sbatch, and for Open OnDemand's *bin_overrides*. The
job starts as under *sbatch*, and has the *PBS_* variables of *qsub*(1) as well.

# OPTIONS

*--nodespec=*_spec_
	A value of *nodes=*, or a list of resources as for *qsub -l*. It wins over
	*#PBS* lines, and sbatch's own options win over both.

*--workers=*_profile_
	A worker profile, as in *qsub*(1).

Plain *sbatch* takes both options too, but cannot add components.

# SEE ALSO

*qsub*(1), *sbatch*(1)
