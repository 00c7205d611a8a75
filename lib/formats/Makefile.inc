noinst_LTLIBRARIES += lib/libformats.la
lib_libformats_la_SOURCES = \
	lib/formats/change.c lib/formats/change.h \
	lib/formats/dsh.h \
	lib/formats/ending.c lib/formats/ending.h \
	lib/formats/environment.c lib/formats/environment.h \
	lib/formats/exchange.c lib/formats/exchange.h \
	lib/formats/fields.c lib/formats/fields.h \
	lib/formats/launch.c lib/formats/launch.h \
	lib/formats/notes.c lib/formats/notes.h \
	lib/formats/own_exclusions.c lib/formats/own_exclusions.h \
	lib/formats/private_values.c lib/formats/private_values.h \
	lib/formats/profile.c lib/formats/profile.h \
	lib/formats/record.c lib/formats/record.h \
	lib/formats/sbatch_check.h \
	lib/formats/submitter_only.c lib/formats/submitter_only.h \
	lib/formats/task_message.c lib/formats/task_message.h
