noinst_LTLIBRARIES += lib/libtasks.la
lib_libtasks_la_SOURCES = \
	lib/tasks/job_workers.c lib/tasks/job_workers.h \
	lib/tasks/launcher.c lib/tasks/launcher.h \
	lib/tasks/link.c lib/tasks/link.h \
	lib/tasks/own_threads.c lib/tasks/own_threads.h \
	lib/tasks/range.c lib/tasks/range.h \
	lib/tasks/step.c lib/tasks/step.h
