noinst_LTLIBRARIES += commands/libcommand.la
commands_libcommand_la_SOURCES = \
	commands/common/child.c commands/common/child.h \
	commands/common/command.c commands/common/command.h \
	commands/common/input.c commands/common/input.h \
	commands/common/parents.c commands/common/parents.h \
	commands/common/site_qsub.c commands/common/site_qsub.h
