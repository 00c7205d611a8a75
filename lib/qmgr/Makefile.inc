noinst_LTLIBRARIES += lib/libqmgr.la
lib_libqmgr_la_SOURCES = \
	lib/qmgr/backing.c lib/qmgr/backing.h \
	lib/qmgr/counterpart.c lib/qmgr/counterpart.h \
	lib/qmgr/edit.c \
	lib/qmgr/parse.c \
	lib/qmgr/qmgr.h \
	lib/qmgr/qos_limits.c lib/qmgr/qos_limits.h
