bin_PROGRAMS += commands/nodespec/nodespec
commands_nodespec_nodespec_SOURCES = \
	commands/nodespec/doctor.c commands/nodespec/doctor.h \
	commands/nodespec/doctor_accounts.c \
	commands/nodespec/doctor_limits.c \
	commands/nodespec/doctor_nodes.c \
	commands/nodespec/doctor_policy.c \
	commands/nodespec/doctor_settings.c \
	commands/nodespec/doctor_slurm.c \
	commands/nodespec/dry_site.c commands/nodespec/dry_site.h \
	commands/nodespec/explain.c commands/nodespec/explain.h \
	commands/nodespec/explain_sbatch.c \
	commands/nodespec/findings.c commands/nodespec/findings.h \
	commands/nodespec/idioms.c commands/nodespec/idioms.h \
	commands/nodespec/lint.c \
	commands/nodespec/main.c commands/nodespec/nodespec.h \
	commands/nodespec/parse.c \
	commands/nodespec/replay.c
commands_nodespec_nodespec_LDADD = $(STATUS_LIBS) -lm

include commands/nodespec/import/Makefile.inc
