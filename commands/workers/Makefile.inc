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
