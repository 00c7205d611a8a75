bin_PROGRAMS += commands/qmgr/qmgr
commands_qmgr_qmgr_SOURCES = \
	commands/qmgr/file.c commands/qmgr/file.h \
	commands/qmgr/qmgr.c \
	commands/qmgr/show.c commands/qmgr/show.h
commands_qmgr_qmgr_LDADD = $(STATUS_LIBS)
