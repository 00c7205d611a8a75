bin_PROGRAMS += commands/nodespec/nodespec
commands_nodespec_nodespec_SOURCES = \
	commands/nodespec/findings.c commands/nodespec/findings.h \
	commands/nodespec/lint.c \
	commands/nodespec/main.c commands/nodespec/nodespec.h \
	commands/nodespec/parse.c
commands_nodespec_nodespec_LDADD = commands/libcommand.la lib/libplan.la lib/librequest.la \
	lib/libutil.la
