showstart(1)

# NAME

showstart - show when jobs should start

# SYNOPSIS

*showstart* _id_...

# DESCRIPTION

Shows when Slurm's backfill scheduler expects each job to start and to end. That
assumes that running jobs use all of their walltime, and that no job of higher
priority comes.

# EXIT STATUS

1 for an unknown job, and for one that has no time: it is blocked, or the scheduler
has not planned it yet.

# SEE ALSO

*checkjob*(1), *showq*(1)
