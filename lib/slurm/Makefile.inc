noinst_LTLIBRARIES += lib/libslurmio.la
lib_libslurmio_la_SOURCES = \
	lib/slurm/accounts.c lib/slurm/accounts.h \
	lib/slurm/cluster.c lib/slurm/cluster.h \
	lib/slurm/compat.h \
	lib/slurm/compat_jobs.h \
	lib/slurm/controllers.c lib/slurm/controllers.h \
	lib/slurm/error.c lib/slurm/error.h \
	lib/slurm/hostlist.c lib/slurm/hostlist.h \
	lib/slurm/job_descriptor.c lib/slurm/job_descriptor.h \
	lib/slurm/job_settings.c lib/slurm/job_settings.h \
	lib/slurm/job_table.c lib/slurm/job_table.h \
	lib/slurm/layout.c lib/slurm/layout.h \
	lib/slurm/node_layout.c lib/slurm/node_layout.h \
	lib/slurm/reservation.c lib/slurm/reservation.h
