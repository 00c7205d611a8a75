noinst_LTLIBRARIES += commands/libjob.la
commands_libjob_la_SOURCES = \
	commands/tasks/job.c commands/tasks/job.h \
	commands/tasks/step.c commands/tasks/step.h
WORKERS_LIBS = commands/libjob.la commands/libcommand.la $(NODE_LIBS) $(SLURM_LIBS)

bin_PROGRAMS += commands/tasks/pbsdsh commands/tasks/nodespec-rsh
commands_tasks_pbsdsh_SOURCES = \
	commands/tasks/pbsdsh.c \
	commands/tasks/launch.c commands/tasks/launch.h commands/tasks/tasks.h
commands_tasks_pbsdsh_LDADD = $(WORKERS_LIBS)
commands_tasks_nodespec_rsh_SOURCES = commands/tasks/rsh.c
commands_tasks_nodespec_rsh_LDADD = $(WORKERS_LIBS)

pkglibexec_PROGRAMS += \
	commands/tasks/ompi-rank commands/tasks/pbsdsh-node commands/tasks/rsh-shell
commands_tasks_ompi_rank_SOURCES = commands/tasks/ompi_rank.c
commands_tasks_ompi_rank_LDADD = $(WORKERS_LIBS)
commands_tasks_pbsdsh_node_SOURCES = commands/tasks/pbsdsh_node.c commands/tasks/tasks.h
commands_tasks_pbsdsh_node_LDADD = $(WORKERS_LIBS)
commands_tasks_rsh_shell_SOURCES = commands/tasks/rsh_shell.c
commands_tasks_rsh_shell_LDADD = $(WORKERS_LIBS)

