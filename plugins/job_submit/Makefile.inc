plugin_LTLIBRARIES += plugins/job_submit_nodespec.la
plugins_job_submit_nodespec_la_SOURCES = \
	plugins/job_submit/accept.c plugins/job_submit/accept.h \
	plugins/job_submit/additions.c plugins/job_submit/additions.h \
	plugins/job_submit/descriptor.c plugins/job_submit/descriptor.h \
	plugins/job_submit/gate.c plugins/job_submit/gate.h \
	plugins/job_submit/job_licence.c plugins/job_submit/job_licence.h \
	plugins/job_submit/job_submit.c \
	plugins/job_submit/native.c plugins/job_submit/native.h \
	plugins/job_submit/places.c plugins/job_submit/places.h \
	plugins/job_submit/node_options.c plugins/job_submit/node_options.h \
	plugins/job_submit/own_options.c plugins/job_submit/own_options.h \
	plugins/job_submit/plain_sbatch.c plugins/job_submit/plain_sbatch.h \
	plugins/job_submit/refusals.c plugins/job_submit/refusals.h \
	plugins/job_submit/review.c plugins/job_submit/review.h \
	plugins/job_submit/submission.c plugins/job_submit/submission.h \
	plugins/job_submit/turn.c plugins/job_submit/turn.h \
	plugins/job_submit/background/changes.c \
	plugins/job_submit/background/duties.h \
	plugins/job_submit/background/holds.c plugins/job_submit/background/holds.h \
	plugins/job_submit/background/magnets.c \
	plugins/job_submit/background/mend.c \
	plugins/job_submit/background/occupancy.c plugins/job_submit/background/occupancy.h \
	plugins/job_submit/background/park.c plugins/job_submit/background/park.h \
	plugins/job_submit/background/pass.c plugins/job_submit/background/pass.h \
	plugins/job_submit/background/resettle.c plugins/job_submit/background/resettle.h \
	plugins/job_submit/background/round.c plugins/job_submit/background/round.h \
	plugins/job_submit/background/site.c plugins/job_submit/background/site.h \
	plugins/job_submit/background/snapshot.c plugins/job_submit/background/snapshot.h \
	plugins/job_submit/background/tally.c plugins/job_submit/background/tally.h \
	plugins/job_submit/background/tend.c \
	plugins/job_submit/background/tend_change.c plugins/job_submit/background/tend_change.h \
	plugins/job_submit/background/tend_view.c plugins/job_submit/background/tend_view.h \
	plugins/job_submit/background/thread.c plugins/job_submit/background/thread.h \
	plugins/job_submit/background/watch.c \
	plugins/job_submit/background/users.c plugins/job_submit/background/users.h \
	plugins/job_submit/background/waiting.c plugins/job_submit/background/waiting.h
plugins_job_submit_nodespec_la_LIBADD = $(CONTROLLER_LIBS)

# Slurm's symbols come from the daemon that loads a plugin, so neither plugin links libslurm.
# nodelete: joining our threads would freeze the controller, and unloading their code would crash it.
plugins_job_submit_nodespec_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -Wl,-z,nodelete \
	-export-symbols $(top_srcdir)/plugins/job_submit/exports
EXTRA_DIST += plugins/job_submit/exports
