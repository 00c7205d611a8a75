bin_PROGRAMS += commands/qsub/qsub commands/qsub/nodespec-sbatch
noinst_LTLIBRARIES += commands/libsubmit.la

commands_libsubmit_la_SOURCES = \
	commands/qsub/client.c commands/qsub/client.h \
	commands/qsub/exports.c commands/qsub/exports.h \
	commands/qsub/places.c commands/qsub/places.h \
	commands/qsub/scheduling.c commands/qsub/scheduling.h \
	commands/qsub/user.c commands/qsub/user.h

# Neither libslurm nor Lua: loading them would take as long as the submission.
submit_libraries = commands/libsubmit.la commands/libcommand.la $(PLAN_LIBS)

commands_qsub_qsub_SOURCES = \
	commands/qsub/interactive.c commands/qsub/interactive.h \
	commands/qsub/qsub.c \
	commands/qsub/wrapper.c commands/qsub/wrapper.h
commands_qsub_qsub_LDADD = $(submit_libraries)

commands_qsub_nodespec_sbatch_SOURCES = commands/qsub/sbatch.c
commands_qsub_nodespec_sbatch_LDADD = $(submit_libraries)
