noinst_LTLIBRARIES += lib/libjobs.la
lib_libjobs_la_SOURCES = \
	lib/jobs/job_control.c lib/jobs/job_control.h \
	lib/jobs/job_hosts.c lib/jobs/job_hosts.h \
	lib/jobs/job_needs.c lib/jobs/job_needs.h \
	lib/jobs/job_reason.c lib/jobs/job_reason.h \
	lib/jobs/job_report.c lib/jobs/job_report.h \
	lib/jobs/job_view.c lib/jobs/job_view.h \
	lib/jobs/nodes.c lib/jobs/nodes.h \
	lib/jobs/queue_report.c lib/jobs/queue_report.h \
	lib/jobs/report.c lib/jobs/report.h
