lib_LTLIBRARIES += commands/libtorque.la
commands_libtorque_la_SOURCES = \
	commands/libtorque/call.c commands/libtorque/call.h \
	commands/libtorque/reply.c commands/libtorque/reply.h \
	commands/libtorque/torque.c commands/libtorque/torque.h
commands_libtorque_la_LDFLAGS = $(AM_LDFLAGS) -avoid-version -export-symbols-regex '^pbs_'

pkglibexec_PROGRAMS += torque-call
torque_call_SOURCES = commands/libtorque/torque-call.c
torque_call_LDADD = $(STATUS_LIBS)
