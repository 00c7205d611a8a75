noinst_LTLIBRARIES += commands/libjob.la
commands_libjob_la_SOURCES = \
	commands/workers/job.c commands/workers/job.h \
	commands/workers/step.c commands/workers/step.h
WORKERS_LIBS = commands/libjob.la commands/libcommand.la $(JOB_LIBS) $(SLURM_LIBS)

bin_PROGRAMS += commands/workers/pbsdsh commands/workers/nodespec-rsh
commands_workers_pbsdsh_SOURCES = \
	commands/workers/pbsdsh.c \
	commands/workers/launch.c commands/workers/launch.h commands/workers/tasks.h
commands_workers_pbsdsh_LDADD = $(WORKERS_LIBS)
commands_workers_nodespec_rsh_SOURCES = commands/workers/rsh.c
commands_workers_nodespec_rsh_LDADD = $(WORKERS_LIBS)

pkglibexec_PROGRAMS += \
	commands/workers/ompi-rank commands/workers/pbsdsh-node commands/workers/rsh-shell
commands_workers_ompi_rank_SOURCES = commands/workers/ompi_rank.c
commands_workers_ompi_rank_LDADD = $(WORKERS_LIBS)
commands_workers_pbsdsh_node_SOURCES = commands/workers/pbsdsh_node.c commands/workers/tasks.h
commands_workers_pbsdsh_node_LDADD = $(WORKERS_LIBS)
commands_workers_rsh_shell_SOURCES = commands/workers/rsh_shell.c
commands_workers_rsh_shell_LDADD = $(WORKERS_LIBS)

