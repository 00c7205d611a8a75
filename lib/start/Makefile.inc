noinst_LTLIBRARIES += lib/libstart.la
lib_libstart_la_SOURCES = \
	lib/start/brief.c lib/start/brief.h \
	lib/start/descendants.c lib/start/descendants.h \
	lib/start/jobfiles.c lib/start/jobfiles.h \
	lib/start/node_options.c lib/start/node_options.h \
	lib/start/oom.c lib/start/oom.h \
	lib/start/process.c lib/start/process.h \
	lib/start/progress.c lib/start/progress.h \
	lib/start/scratch.c lib/start/scratch.h \
	lib/start/site_script.c lib/start/site_script.h \
	lib/start/spool.c lib/start/spool.h
