noinst_LTLIBRARIES += lib/libviews.la commands/libstatus.la
lib_libviews_la_SOURCES = \
	lib/slurm/answer.c lib/slurm/answer.h \
	lib/slurm/compat_jobs.h \
	lib/slurm/job_comment.c lib/slurm/job_comment.h \
	lib/slurm/job_control.c lib/slurm/job_control.h \
	lib/slurm/job_hosts.c lib/slurm/job_hosts.h \
	lib/slurm/job_needs.c lib/slurm/job_needs.h \
	lib/slurm/job_notes.c lib/slurm/job_notes.h \
	lib/slurm/job_report.c lib/slurm/job_report.h \
	lib/slurm/job_view.c lib/slurm/job_view.h \
	lib/slurm/jobs.c lib/slurm/jobs.h \
	lib/slurm/nodes.c lib/slurm/nodes.h \
	lib/slurm/report.c lib/slurm/report.h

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

STATUS_LIBS = commands/libstatus.la commands/libcommand.la lib/libviews.la lib/libslurmio.la \
	lib/libpolicy.la lib/libworkers.la lib/libplan.la lib/librequest.la lib/libutil.la \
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

lib_LTLIBRARIES += commands/libtorque.la
commands_libtorque_la_SOURCES = \
	commands/libtorque/call.c commands/libtorque/call.h \
	commands/libtorque/reply.c commands/libtorque/reply.h \
	commands/libtorque/torque.c commands/libtorque/torque.h
commands_libtorque_la_LDFLAGS = $(AM_LDFLAGS) -avoid-version -export-symbols-regex '^pbs_'

pkglibexec_PROGRAMS += torque-call
torque_call_SOURCES = commands/libtorque/torque-call.c
torque_call_LDADD = $(STATUS_LIBS)

ondemanddir = $(pkgdatadir)/ondemand
ondemand_clustersdir = $(ondemanddir)/clusters.d
ondemand_matlabdir = $(ondemanddir)/matlab
ondemand_templatedir = $(ondemand_matlabdir)/template
dist_ondemand_clusters_DATA = \
	contrib/ondemand/clusters.d/slurm.yml contrib/ondemand/clusters.d/torque.yml
dist_ondemand_matlab_DATA = contrib/ondemand/matlab/form.yml contrib/ondemand/matlab/manifest.yml \
	contrib/ondemand/matlab/submit.yml.erb
dist_ondemand_template_SCRIPTS = contrib/ondemand/matlab/template/script.sh

EXTRA_DIST += bench/status tests/clients
