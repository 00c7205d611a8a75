bin_PROGRAMS += commands/submit/qsub commands/submit/nodespec-sbatch
noinst_LTLIBRARIES += commands/libsubmit.la

commands_libsubmit_la_SOURCES = \
	commands/submit/client.c commands/submit/client.h \
	commands/submit/exports.c commands/submit/exports.h \
	commands/submit/places.c commands/submit/places.h \
	commands/submit/scheduling.c commands/submit/scheduling.h \
	commands/submit/user.c commands/submit/user.h

submit_libraries = commands/libsubmit.la commands/libcommand.la $(CLIENT_LIBS)

commands_submit_qsub_SOURCES = \
	commands/submit/interactive.c commands/submit/interactive.h \
	commands/submit/qsub.c \
	commands/submit/wrapper.c commands/submit/wrapper.h
commands_submit_qsub_LDADD = $(submit_libraries)

commands_submit_nodespec_sbatch_SOURCES = commands/submit/sbatch.c
commands_submit_nodespec_sbatch_LDADD = $(submit_libraries)
