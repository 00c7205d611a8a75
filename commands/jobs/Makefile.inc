noinst_LTLIBRARIES += commands/libstatus.la
commands_libstatus_la_SOURCES = \
	commands/jobs/control.c commands/jobs/control.h \
	commands/jobs/job_rows.c commands/jobs/job_rows.h \
	commands/jobs/json.c commands/jobs/json.h \
	commands/jobs/listing.c commands/jobs/listing.h \
	commands/jobs/node_choice.c commands/jobs/node_choice.h \
	commands/jobs/output.c commands/jobs/output.h \
	commands/jobs/queue_rows.c \
	commands/jobs/queues.c commands/jobs/queues.h \
	commands/jobs/status.c commands/jobs/status.h \
	commands/jobs/wrap.c commands/jobs/wrap.h

STATUS_LIBS = commands/libstatus.la commands/libcommand.la $(ALL_LIBS) $(SLURM_LIBS) -ldl

bin_PROGRAMS += pbsnodes qalter qdel qhold qmove qrerun qrls qselect qsig qstat
pbsnodes_SOURCES = commands/jobs/pbsnodes.c
pbsnodes_LDADD = $(STATUS_LIBS)
qalter_SOURCES = commands/jobs/qalter.c
qalter_LDADD = $(STATUS_LIBS)
qdel_SOURCES = commands/jobs/qdel.c
qdel_LDADD = $(STATUS_LIBS)
qhold_SOURCES = commands/jobs/qhold.c
qhold_LDADD = $(STATUS_LIBS)
qmove_SOURCES = commands/jobs/qmove.c
qmove_LDADD = $(STATUS_LIBS)
qrerun_SOURCES = commands/jobs/qrerun.c
qrerun_LDADD = $(STATUS_LIBS)
qrls_SOURCES = commands/jobs/qrls.c
qrls_LDADD = $(STATUS_LIBS)
qselect_SOURCES = commands/jobs/qselect.c
qselect_LDADD = $(STATUS_LIBS)
qsig_SOURCES = commands/jobs/qsig.c
qsig_LDADD = $(STATUS_LIBS)
qstat_SOURCES = commands/jobs/qstat.c
qstat_LDADD = $(STATUS_LIBS)

bin_PROGRAMS += nodespec-mail tracejob
nodespec_mail_SOURCES = commands/jobs/mail.c
nodespec_mail_LDADD = $(STATUS_LIBS)
tracejob_SOURCES = commands/jobs/tracejob.c
tracejob_LDADD = $(STATUS_LIBS)

pkglibexec_PROGRAMS += judge-parents
judge_parents_SOURCES = commands/jobs/judge-parents.c
judge_parents_LDADD = $(STATUS_LIBS)

xmlmoduledir = $(pkglibexecdir)
xmlmodule_LTLIBRARIES = commands/xml.la
commands_xml_la_SOURCES = commands/jobs/xml.c commands/jobs/xml.h
commands_xml_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
commands_xml_la_LIBADD = $(XML_LIBS)


bin_PROGRAMS += qdisable qenable qrun qstart qstop
qdisable_SOURCES = commands/jobs/queue_switch.c
qdisable_LDADD = $(STATUS_LIBS)
qenable_SOURCES = commands/jobs/queue_switch.c
qenable_LDADD = $(STATUS_LIBS)
qrun_SOURCES = commands/jobs/qrun.c
qrun_LDADD = $(STATUS_LIBS)
qstart_SOURCES = commands/jobs/queue_switch.c
qstart_LDADD = $(STATUS_LIBS)
qstop_SOURCES = commands/jobs/queue_switch.c
qstop_LDADD = $(STATUS_LIBS)

maui_files = commands/jobs/maui/maui.c commands/jobs/maui/maui.h

bin_PROGRAMS += canceljob checkjob msub showq showstart
canceljob_SOURCES = commands/jobs/maui/canceljob.c
canceljob_LDADD = $(STATUS_LIBS)
checkjob_SOURCES = commands/jobs/maui/checkjob.c $(maui_files)
checkjob_LDADD = $(STATUS_LIBS)
msub_SOURCES = commands/jobs/maui/msub.c
msub_LDADD = commands/libcommand.la $(CLIENT_LIBS)
showq_SOURCES = commands/jobs/maui/showq.c $(maui_files)
showq_LDADD = $(STATUS_LIBS)
showstart_SOURCES = commands/jobs/maui/showstart.c $(maui_files)
showstart_LDADD = $(STATUS_LIBS)
