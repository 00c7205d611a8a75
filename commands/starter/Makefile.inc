pkglibexec_PROGRAMS += \
	commands/starter/starter commands/starter/starter-root commands/starter/starter-slurm

# It stays in memory for as long as the job runs, so it leaves libslurm to starter-slurm.
commands_starter_starter_SOURCES = \
	commands/starter/ask.c commands/starter/ask.h \
	commands/starter/finish.c commands/starter/finish.h \
	commands/starter/job.c commands/starter/job.h \
	commands/starter/limits.c commands/starter/limits.h \
	commands/starter/login.c commands/starter/login.h \
	commands/starter/script.c commands/starter/script.h \
	commands/starter/signals.c commands/starter/signals.h \
	commands/starter/staging.c commands/starter/staging.h \
	commands/starter/starter.c \
	commands/starter/step.c commands/starter/step.h \
	commands/starter/watch.c commands/starter/watch.h
commands_starter_starter_LDADD = commands/libcommand.la lib/libstart.la $(FORMAT_LIBS)

commands_starter_starter_root_SOURCES = commands/starter/starter_root.c
commands_starter_starter_root_LDADD = commands/libcommand.la $(NODE_LIBS) $(SLURM_LIBS)

commands_starter_starter_slurm_SOURCES = commands/starter/starter_slurm.c
commands_starter_starter_slurm_LDADD = commands/libcommand.la $(NODE_LIBS) $(SLURM_LIBS)
