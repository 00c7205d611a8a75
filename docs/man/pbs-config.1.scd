pbs-config(1)

# NAME

pbs-config - the compiler's flags for libtorque

# SYNOPSIS

*pbs-config* [*--cflags*] [*--libs*] [*--libdir*] [*--prefix*] [*--package*] [*--version*]

# DESCRIPTION

Builds that look for Torque, such as Open MPI's or a DRMAA library's, run
*pbs-config* to find *libtorque* and its headers, _pbs_ifl.h_, _pbs_error.h_ and
_tm.h_. It prints a line for each option.

# OPTIONS

*--cflags*, *--libs*
	The flags for compiling, and for linking.

*--libdir*, *--prefix*
	The library's folder, and the installation's.

*--package*, *--version*
	*pbs*, and the Torque release whose behaviour the library has.

*--help*
	Print the usage.

# EXIT STATUS

0, or 2 for a bad option.

# EXAMPLE

```
cc launcher.c $(pbs-config --cflags --libs)
```

# SEE ALSO

*pbsdsh*(1), *qsub*(1)
