noinst_LTLIBRARIES += commands/libcommand.la
commands_libcommand_la_SOURCES = \
	commands/common/command.c commands/common/command.h \
	commands/common/input.c commands/common/input.h
