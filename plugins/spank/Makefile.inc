plugin_LTLIBRARIES += plugins/spank_nodespec.la
plugins_spank_nodespec_la_SOURCES = \
	plugins/spank/gpus.c plugins/spank/gpus.h \
	plugins/spank/jobfiles.c plugins/spank/jobfiles.h \
	plugins/spank/pbs.c plugins/spank/pbs.h \
	plugins/spank/prepare.c plugins/spank/prepare.h \
	plugins/spank/spank.c \
	plugins/spank/task.c plugins/spank/task.h \
	$(SPANK_WORKERS_SOURCES)
plugins_spank_nodespec_la_LIBADD = lib/libworkers.la lib/libslurmio.la lib/libplan.la \
	lib/librequest.la lib/libutil.la
plugins_spank_nodespec_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version \
	-export-symbols $(top_srcdir)/plugins/spank/exports
EXTRA_DIST += plugins/spank/exports
