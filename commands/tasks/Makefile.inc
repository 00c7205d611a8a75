noinst_LTLIBRARIES += commands/libjob.la
commands_libjob_la_SOURCES = \
	commands/tasks/job.c commands/tasks/job.h \
	commands/tasks/rank.c commands/tasks/rank.h \
	commands/tasks/remote_call.c commands/tasks/remote_call.h \
	commands/tasks/server.c commands/tasks/server.h \
	commands/tasks/task_output.c commands/tasks/task_output.h
WORKERS_LIBS = commands/libjob.la commands/libcommand.la $(NODE_LIBS) $(SLURM_LIBS)

bin_PROGRAMS += commands/tasks/pbsdsh commands/tasks/nodespec-rsh
commands_tasks_pbsdsh_SOURCES = commands/tasks/pbsdsh.c
commands_tasks_pbsdsh_LDADD = $(WORKERS_LIBS)
commands_tasks_nodespec_rsh_SOURCES = commands/tasks/rsh.c
commands_tasks_nodespec_rsh_LDADD = $(WORKERS_LIBS)

pkglibexec_PROGRAMS += \
	commands/tasks/hydra-rank commands/tasks/mpi-agent commands/tasks/ompi-rank \
	commands/tasks/task-node
commands_tasks_hydra_rank_SOURCES = commands/tasks/hydra_rank.c
commands_tasks_hydra_rank_LDADD = $(WORKERS_LIBS)
commands_tasks_mpi_agent_SOURCES = commands/tasks/mpi_agent.c
commands_tasks_mpi_agent_LDADD = $(WORKERS_LIBS)
commands_tasks_ompi_rank_SOURCES = commands/tasks/ompi_rank.c
commands_tasks_ompi_rank_LDADD = $(WORKERS_LIBS)
commands_tasks_task_node_SOURCES = \
	commands/tasks/node_task.c commands/tasks/node_task.h commands/tasks/task_node.c
commands_tasks_task_node_LDADD = $(WORKERS_LIBS)

hookdir = $(pkglibexecdir)
hook_LTLIBRARIES = commands/tasks/hydra-hook.la
commands_tasks_hydra_hook_la_SOURCES = commands/tasks/hydra_hook.c
commands_tasks_hydra_hook_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
hook_DATA = commands/tasks/hydra.conf
CLEANFILES += commands/tasks/hydra.conf
commands/tasks/hydra.conf: Makefile
	$(AM_V_GEN)echo '-genv LD_AUDIT $(hookdir)/hydra-hook.so' > $@
