noinst_LTLIBRARIES += lib/libqmgr.la
lib_libqmgr_la_SOURCES = \
	lib/qmgr/counterpart.c lib/qmgr/counterpart.h \
	lib/qmgr/edit.c \
	lib/qmgr/nodesfile.c lib/qmgr/nodesfile.h \
	lib/qmgr/parse.c \
	lib/qmgr/qmgr.h \
	lib/qmgr/qos_limits.c lib/qmgr/qos_limits.h
