bin_PROGRAMS += commands/submit/qsub commands/submit/nodespec-sbatch \
	commands/submit/nodespec-sbatch-all
pkglibexec_PROGRAMS += commands/submit/exec-with commands/submit/sbatch-check
noinst_LTLIBRARIES += commands/libsubmit.la

commands_libsubmit_la_SOURCES = \
	commands/submit/client.c commands/submit/client.h \
	commands/submit/exports.c commands/submit/exports.h \
	commands/submit/failure.c commands/submit/failure.h \
	commands/submit/guess.c commands/submit/guess.h \
	commands/submit/lost_job.c commands/submit/lost_job.h \
	commands/submit/places.c commands/submit/places.h \
	commands/submit/sbatch_job.c commands/submit/sbatch_job.h \
	commands/submit/sbatch_wrapper.c commands/submit/sbatch_wrapper.h \
	commands/submit/scheduling.c commands/submit/scheduling.h \
	commands/submit/user.c commands/submit/user.h

submit_libraries = commands/libsubmit.la commands/libcommand.la $(CLIENT_LIBS)

commands_submit_qsub_SOURCES = \
	commands/submit/block.c commands/submit/block.h \
	commands/submit/interactive.c commands/submit/interactive.h \
	commands/submit/qsub.c \
	commands/submit/wrapper.c commands/submit/wrapper.h
commands_submit_qsub_LDADD = $(submit_libraries)

commands_submit_nodespec_sbatch_SOURCES = commands/submit/sbatch.c
commands_submit_nodespec_sbatch_LDADD = $(submit_libraries)

commands_submit_nodespec_sbatch_all_SOURCES = commands/submit/sbatch_all.c
commands_submit_nodespec_sbatch_all_LDADD = $(submit_libraries)

commands_submit_sbatch_check_SOURCES = commands/submit/sbatch_check.c
commands_submit_sbatch_check_LDADD = $(submit_libraries)

commands_submit_exec_with_SOURCES = commands/submit/exec_with.c
commands_submit_exec_with_LDADD = commands/libcommand.la $(CLIENT_LIBS)
