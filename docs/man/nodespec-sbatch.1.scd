nodespec-sbatch(1)

# NAME

nodespec-sbatch - sbatch, for any Torque nodespec

# SYNOPSIS

*nodespec-sbatch* [_sbatch-option_...] [*--nodespec=*_spec_] [_script_ [_argument_...]]

# DESCRIPTION

Takes the arguments of *sbatch*(1), and prints what it prints. A job with
*--nodespec* or *#PBS* lines is one Slurm job where that is exact, and otherwise
gets as many components as it needs. Only those jobs get the site's policy. Any
other goes to *sbatch* as it is.

*nodespec-sbatch-all*(1) puts every job under the policy.

An option for nodes, such as *--tmp* or *--threads-per-core*, holds for every
component.

It is meant for Open OnDemand's *bin_overrides*. The job starts as under
*sbatch*, and has the *PBS_* variables of *qsub*(1) as well.

# OPTIONS

*--nodespec=*_spec_
	A value of *nodes=*, or a list of resources as for *qsub -l*. It wins over
	*#PBS* lines, and sbatch's own options win over both.

*--workers=*_profile_
	A worker profile.

Plain *sbatch* takes both options too, but cannot add components.

# SEE ALSO

*qsub*(1), *sbatch*(1)
