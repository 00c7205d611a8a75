lib_LTLIBRARIES += libtorque/libtorque.la
libtorque_libtorque_la_SOURCES = \
	libtorque/call.c libtorque/call.h \
	libtorque/reply.c libtorque/reply.h \
	libtorque/torque.c libtorque/torque.h
libtorque_libtorque_la_LDFLAGS = $(AM_LDFLAGS) -avoid-version -export-symbols-regex '^pbs_'

pkglibexec_PROGRAMS += torque-call
torque_call_SOURCES = libtorque/torque-call.c
torque_call_LDADD = $(STATUS_LIBS)
