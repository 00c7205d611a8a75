noinst_LTLIBRARIES += lib/liboldsite.la
lib_liboldsite_la_SOURCES = \
	lib/oldsite/causes.c lib/oldsite/causes.h \
	lib/oldsite/dump.c lib/oldsite/dump.h \
	lib/oldsite/groups.c lib/oldsite/groups.h \
	lib/oldsite/job_log.c lib/oldsite/job_log.h \
	lib/oldsite/lines.c lib/oldsite/lines.h \
	lib/oldsite/logged_request.c lib/oldsite/logged_request.h \
	lib/oldsite/maui.c lib/oldsite/maui.h \
	lib/oldsite/nodesfile.c lib/oldsite/nodesfile.h \
	lib/oldsite/mom_config.c lib/oldsite/mom_config.h \
	lib/oldsite/pbsnodes.c lib/oldsite/pbsnodes.h \
	lib/oldsite/replay.c lib/oldsite/replay.h \
	lib/oldsite/settings.c lib/oldsite/settings.h
lib_liboldsite_la_LIBADD = $(XML_LIBS)
