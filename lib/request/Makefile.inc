noinst_LTLIBRARIES += lib/librequest.la
lib_librequest_la_SOURCES = \
	lib/request/array.c lib/request/array.h \
	lib/request/chunks.c lib/request/chunks.h \
	lib/request/depend.c lib/request/depend.h \
	lib/request/environment.c lib/request/environment.h \
	lib/request/jobid.c lib/request/jobid.h \
	lib/request/licences.c lib/request/licences.h \
	lib/request/list.c lib/request/list.h \
	lib/request/mail.c lib/request/mail.h \
	lib/request/nodespec.c \
	lib/request/options.c lib/request/options.h \
	lib/request/output.c lib/request/output.h \
	lib/request/pathmap.c lib/request/pathmap.h \
	lib/request/request.c lib/request/request.h \
	lib/request/resource_list.c lib/request/resource_list.h \
	lib/request/resources.c lib/request/resources.h \
	lib/request/sbatch_options.c lib/request/sbatch_options.h \
	lib/request/sbatch_request.c lib/request/sbatch_request.h \
	lib/request/script.c lib/request/script.h \
	lib/request/select.c \
	lib/request/settings.c lib/request/settings.h \
	lib/request/shape.c lib/request/shape.h \
	lib/request/split.c lib/request/split.h \
	lib/request/units.c lib/request/units.h \
	lib/request/variables.c lib/request/variables.h
