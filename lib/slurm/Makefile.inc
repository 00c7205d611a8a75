noinst_LTLIBRARIES += lib/libslurmio.la
lib_libslurmio_la_SOURCES = \
	lib/slurm/cluster.c lib/slurm/cluster.h \
	lib/slurm/compat.h \
	lib/slurm/hostlist.c lib/slurm/hostlist.h \
	lib/slurm/job_notes.c lib/slurm/job_notes.h \
	lib/slurm/layout.c lib/slurm/layout.h

# For the commands alone, as a plugin gets every file of a library that it links.
noinst_LTLIBRARIES += lib/libviews.la
lib_libviews_la_SOURCES = \
	lib/slurm/answer.c lib/slurm/answer.h \
	lib/slurm/compat_jobs.h \
	lib/slurm/job_comment.c lib/slurm/job_comment.h \
	lib/slurm/job_control.c lib/slurm/job_control.h \
	lib/slurm/job_hosts.c lib/slurm/job_hosts.h \
	lib/slurm/job_needs.c lib/slurm/job_needs.h \
	lib/slurm/job_report.c lib/slurm/job_report.h \
	lib/slurm/job_view.c lib/slurm/job_view.h \
	lib/slurm/jobs.c lib/slurm/jobs.h \
	lib/slurm/nodes.c lib/slurm/nodes.h \
	lib/slurm/qos.c lib/slurm/qos.h \
	lib/slurm/report.c lib/slurm/report.h
