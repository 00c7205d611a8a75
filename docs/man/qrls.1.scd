qrls(1)

# NAME

qrls - release held jobs

# SYNOPSIS

*qrls* [*-h* _holds_] [*-t* _indexes_] _id_...

# DESCRIPTION

Removes holds that *qhold* or *qsub -h* set; the options are those of *qhold*.
To free a job from its dependencies, use *qalter -W depend=*.

# EXIT STATUS

That of the last failure: 70 if the job has no such hold, and otherwise as for
*qhold*.

# SEE ALSO

*qhold*(1), *qalter*(1)
