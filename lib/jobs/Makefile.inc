noinst_LTLIBRARIES += lib/libjobs.la
lib_libjobs_la_SOURCES = \
	lib/jobs/filter.c lib/jobs/filter.h \
	lib/jobs/job.c lib/jobs/job.h \
	lib/jobs/job_action.c lib/jobs/job_action.h \
	lib/jobs/job_change.c lib/jobs/job_change.h \
	lib/jobs/job_control.c lib/jobs/job_control.h \
	lib/jobs/job_controller.c lib/jobs/job_controller.h \
	lib/jobs/job_holds.c lib/jobs/job_holds.h \
	lib/jobs/job_hosts.c lib/jobs/job_hosts.h \
	lib/jobs/job_needs.c lib/jobs/job_needs.h \
	lib/jobs/job_offline.c lib/jobs/job_offline.h \
	lib/jobs/job_reader.c lib/jobs/job_reader.h \
	lib/jobs/job_reason.c lib/jobs/job_reason.h \
	lib/jobs/job_report.c lib/jobs/job_report.h \
	lib/jobs/nodes.c lib/jobs/nodes.h \
	lib/jobs/queue_report.c lib/jobs/queue_report.h \
	lib/jobs/report.c lib/jobs/report.h
