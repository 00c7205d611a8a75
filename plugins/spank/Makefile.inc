plugin_LTLIBRARIES += plugins/spank_nodespec.la
plugins_spank_nodespec_la_SOURCES = \
	plugins/spank/controller.c plugins/spank/controller.h \
	plugins/spank/describe.c plugins/spank/describe.h \
	plugins/spank/fault.c plugins/spank/fault.h \
	plugins/spank/folders.c plugins/spank/folders.h \
	plugins/spank/gpus.c plugins/spank/gpus.h \
	plugins/spank/in_sbatch.c plugins/spank/in_sbatch.h \
	plugins/spank/memory_kill.c plugins/spank/memory_kill.h \
	plugins/spank/missed_ends.c plugins/spank/missed_ends.h \
	plugins/spank/own_files.c plugins/spank/own_files.h \
	plugins/spank/pbs.c plugins/spank/pbs.h \
	plugins/spank/prepare.c plugins/spank/prepare.h \
	plugins/spank/prologue.c plugins/spank/prologue.h \
	plugins/spank/revision.c plugins/spank/revision.h \
	plugins/spank/spank.c \
	plugins/spank/start.c plugins/spank/start.h \
	plugins/spank/task.c plugins/spank/task.h \
	plugins/spank/workers.c plugins/spank/workers.h \
	plugins/spank/workers_dsh.c plugins/spank/workers_dsh.h \
	plugins/spank/workers_mpi.c plugins/spank/workers_mpi.h
plugins_spank_nodespec_la_LIBADD = $(NODE_LIBS)
plugins_spank_nodespec_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version \
	-export-symbols $(top_srcdir)/plugins/spank/exports
EXTRA_DIST += plugins/spank/exports
