nodespec-sbatch-all(1)

# NAME

nodespec-sbatch-all - sbatch, with every job under the site's policy

# SYNOPSIS

*nodespec-sbatch-all* [_sbatch-option_...] [*--nodespec=*_spec_] [_script_ [_argument_...]]

# DESCRIPTION

The same as *nodespec-sbatch*(1), but a job with neither *--nodespec* nor *#PBS*
lines gets the policy too. *--partition* names a queue, whose defaults, limits,
access lists and routes hold. A job that gives no counts of nodes or tasks gets
the queue's default nodespec.

Options that leave the job's nodes open, such as a range of counts, are refused.

The cluster file for Open OnDemand's Slurm adapter names it in *bin_overrides*.

# SEE ALSO

*nodespec-sbatch*(1), *nodespec.lua*(5), *sbatch*(1)
