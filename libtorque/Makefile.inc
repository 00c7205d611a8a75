# The library goes into other people's programs, so it takes only these few files of ours, which
# need no other library.
lib_LTLIBRARIES += libtorque/libtorque.la
libtorque_libtorque_la_SOURCES = \
	libtorque/call.c libtorque/call.h \
	libtorque/failure.c libtorque/failure.h \
	libtorque/reply.c libtorque/reply.h \
	libtorque/tm.c \
	libtorque/torque.c \
	lib/formats/task_message.c \
	lib/util/builder.c lib/util/pool.c lib/util/text.c lib/util/words.c
libtorque_libtorque_la_LDFLAGS = $(AM_LDFLAGS) -version-number 2:0:0 -Wl,--no-undefined \
	-export-symbols-regex '^(pbs|pbse|tm)_'
# For the lint of programs that are written as a user would write them.
AM_CPPFLAGS += -I$(abs_top_srcdir)/libtorque/include
include_HEADERS = libtorque/include/pbs_error.h libtorque/include/pbs_ifl.h libtorque/include/tm.h

pkglibexec_PROGRAMS += torque-call libtorque/task-server
torque_call_SOURCES = libtorque/job_commands.c libtorque/job_commands.h libtorque/torque-call.c
torque_call_LDADD = $(STATUS_LIBS)
libtorque_task_server_SOURCES = libtorque/task-server.c
libtorque_task_server_LDADD = $(WORKERS_LIBS)

libtorque_scriptsdir = $(bindir)
libtorque_scripts_SCRIPTS = libtorque/pbs-config
EXTRA_DIST += libtorque/pbs-config.in
CLEANFILES += libtorque/pbs-config
libtorque/pbs-config: libtorque/pbs-config.in Makefile
	$(AM_V_GEN)sed -e 's,[@]prefix@,$(prefix),g' -e 's,[@]libdir@,$(libdir),g' \
		-e 's,[@]includedir@,$(includedir),g' \
		-e "s,[@]version@,$$(sed -n 's/^#define TORQUE_VERSION "\(.*\)"/\1/p' config.h)," \
		$(srcdir)/libtorque/pbs-config.in > $@
