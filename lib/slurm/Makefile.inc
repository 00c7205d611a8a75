noinst_LTLIBRARIES += lib/libslurmio.la
lib_libslurmio_la_SOURCES = \
	lib/slurm/cluster.c lib/slurm/cluster.h \
	lib/slurm/compat.h \
	lib/slurm/hostlist.c lib/slurm/hostlist.h \
	lib/slurm/layout.c lib/slurm/layout.h
