noinst_LTLIBRARIES += lib/libtasks.la
lib_libtasks_la_SOURCES = \
	lib/tasks/job_workers.c lib/tasks/job_workers.h
