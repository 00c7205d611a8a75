noinst_LTLIBRARIES += commands/libstatus.la
commands_libstatus_la_SOURCES = \
	commands/status/control.c commands/status/control.h \
	commands/status/filter.c commands/status/filter.h \
	commands/status/job_rows.c commands/status/job_rows.h \
	commands/status/listing.c commands/status/listing.h \
	commands/status/node_choice.c commands/status/node_choice.h \
	commands/status/output.c commands/status/output.h \
	commands/status/queue_rows.c \
	commands/status/queues.c commands/status/queues.h \
	commands/status/status.c commands/status/status.h \
	commands/status/wrap.c commands/status/wrap.h

STATUS_LIBS = commands/libstatus.la commands/libcommand.la lib/libviews.la $(POLICY_LIBS) \
	$(SLURM_LIBS) -ldl

bin_PROGRAMS += pbsnodes qalter qdel qhold qmove qrerun qrls qselect qsig qstat
pbsnodes_SOURCES = commands/status/pbsnodes.c
pbsnodes_LDADD = $(STATUS_LIBS)
qalter_SOURCES = commands/status/qalter.c
qalter_LDADD = $(STATUS_LIBS)
qdel_SOURCES = commands/status/qdel.c
qdel_LDADD = $(STATUS_LIBS)
qhold_SOURCES = commands/status/qhold.c
qhold_LDADD = $(STATUS_LIBS)
qmove_SOURCES = commands/status/qmove.c
qmove_LDADD = $(STATUS_LIBS)
qrerun_SOURCES = commands/status/qrerun.c
qrerun_LDADD = $(STATUS_LIBS)
qrls_SOURCES = commands/status/qrls.c
qrls_LDADD = $(STATUS_LIBS)
qselect_SOURCES = commands/status/qselect.c
qselect_LDADD = $(STATUS_LIBS)
qsig_SOURCES = commands/status/qsig.c
qsig_LDADD = $(STATUS_LIBS)
qstat_SOURCES = commands/status/qstat.c
qstat_LDADD = $(STATUS_LIBS)

xmlmoduledir = $(pkglibexecdir)
xmlmodule_LTLIBRARIES = commands/xml.la
commands_xml_la_SOURCES = commands/status/xml.c commands/status/xml.h
commands_xml_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
commands_xml_la_LIBADD = $(XML_LIBS)

