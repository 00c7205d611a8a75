commands_nodespec_nodespec_SOURCES += \
	commands/nodespec/import/accounts.c commands/nodespec/import/accounts.h \
	commands/nodespec/import/credentials.c commands/nodespec/import/credentials.h \
	commands/nodespec/import/folder.c commands/nodespec/import/folder.h \
	commands/nodespec/import/history.c commands/nodespec/import/history.h \
	commands/nodespec/import/hosts.c commands/nodespec/import/hosts.h \
	commands/nodespec/import/import.c \
	commands/nodespec/import/mom.c commands/nodespec/import/mom.h \
	commands/nodespec/import/output.c commands/nodespec/import/output.h \
	commands/nodespec/import/partitions.c commands/nodespec/import/partitions.h \
	commands/nodespec/import/people.c commands/nodespec/import/people.h \
	commands/nodespec/import/policy_text.c commands/nodespec/import/policy_text.h \
	commands/nodespec/import/priority.c commands/nodespec/import/priority.h \
	commands/nodespec/import/qos.c commands/nodespec/import/qos.h \
	commands/nodespec/import/reasons.c commands/nodespec/import/reasons.h \
	commands/nodespec/import/report.c commands/nodespec/import/report.h \
	commands/nodespec/import/reservations.c commands/nodespec/import/reservations.h \
	commands/nodespec/import/script.c commands/nodespec/import/script.h \
	commands/nodespec/import/server.c commands/nodespec/import/server.h \
	commands/nodespec/import/site.c commands/nodespec/import/site.h \
	commands/nodespec/import/values.c commands/nodespec/import/values.h

importdir = $(pkgdatadir)/import
dist_import_DATA = contrib/import/functions.bash contrib/import/health-check
AM_CPPFLAGS += -DNODESPEC_PLUGINDIR='"$(plugindir)"'
