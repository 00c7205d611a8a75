noinst_LTLIBRARIES += lib/libworkers.la
lib_libworkers_la_SOURCES = \
	lib/workers/crew.c lib/workers/crew.h \
	lib/workers/dsh.h \
	lib/workers/fit.c lib/workers/fit.h \
	lib/workers/profile.c lib/workers/profile.h

SPANK_WORKERS_SOURCES = \
	plugins/spank/workers.c plugins/spank/workers.h \
	plugins/spank/workers_dsh.c plugins/spank/workers_dsh.h \
	plugins/spank/workers_mpi.c plugins/spank/workers_mpi.h

noinst_LTLIBRARIES += commands/libjob.la
commands_libjob_la_SOURCES = \
	commands/workers/job.c commands/workers/job.h \
	commands/workers/step.c commands/workers/step.h
WORKERS_LIBS = commands/libjob.la commands/libcommand.la lib/libworkers.la lib/libslurmio.la \
	lib/libplan.la lib/librequest.la lib/libutil.la $(SLURM_LIBS)

bin_PROGRAMS += commands/workers/pbsdsh commands/workers/nodespec-rsh
commands_workers_pbsdsh_SOURCES = \
	commands/workers/pbsdsh.c \
	commands/workers/launch.c commands/workers/launch.h commands/workers/tasks.h
commands_workers_pbsdsh_LDADD = $(WORKERS_LIBS)
commands_workers_nodespec_rsh_SOURCES = commands/workers/rsh.c
commands_workers_nodespec_rsh_LDADD = $(WORKERS_LIBS)

pkglibexec_PROGRAMS += \
	commands/workers/ompi-rank commands/workers/pbsdsh-node commands/workers/rsh-shell
commands_workers_ompi_rank_SOURCES = commands/workers/ompi_rank.c
commands_workers_ompi_rank_LDADD = $(WORKERS_LIBS)
commands_workers_pbsdsh_node_SOURCES = commands/workers/pbsdsh_node.c commands/workers/tasks.h
commands_workers_pbsdsh_node_LDADD = $(WORKERS_LIBS)
commands_workers_rsh_shell_SOURCES = commands/workers/rsh_shell.c
commands_workers_rsh_shell_LDADD = $(WORKERS_LIBS)

EXTRA_DIST += bench/workers lua/workers.meta.lua

matlabdir = $(pkgdatadir)/matlab
dist_matlab_DATA = \
	contrib/matlab/nodespecProfile.m \
	contrib/matlab/nodespecValidate.m \
	contrib/matlab/nodespecWorkerReport.m
