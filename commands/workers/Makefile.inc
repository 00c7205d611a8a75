noinst_LTLIBRARIES += lib/libworkers.la
lib_libworkers_la_SOURCES = lib/workers/profile.c lib/workers/profile.h
