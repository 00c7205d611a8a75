noinst_LTLIBRARIES += lib/libworkers.la
lib_libworkers_la_SOURCES = \
	lib/workers/crew.c lib/workers/crew.h \
	lib/workers/dsh.h \
	lib/workers/fit.c lib/workers/fit.h \
	lib/workers/profile.c lib/workers/profile.h
