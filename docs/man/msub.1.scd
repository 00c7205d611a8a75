msub(1)

# NAME

msub - submit a job

# SYNOPSIS

*msub* [_option_...] [_script_]

# DESCRIPTION

Is *qsub* under Moab's name, with its options and its output. Directives may start
with *#PBS* or with *#MSUB*.

# SEE ALSO

*qsub*(1), *showq*(1), *canceljob*(1)
