noinst_LTLIBRARIES += lib/librequest.la
lib_librequest_la_SOURCES = \
	lib/request/array.c lib/request/array.h \
	lib/request/depend.c lib/request/depend.h \
	lib/request/host_names.c lib/request/host_names.h \
	lib/request/jobid.c lib/request/jobid.h \
	lib/request/licence_list.c lib/request/licence_list.h \
	lib/request/licences.c lib/request/licences.h \
	lib/request/list.c lib/request/list.h \
	lib/request/nodespec.c lib/request/nodespec.h \
	lib/request/parts.c lib/request/parts.h \
	lib/request/pathmap.c lib/request/pathmap.h \
	lib/request/request.c lib/request/request.h \
	lib/request/resource_table.c lib/request/resource_table.h \
	lib/request/resources.c lib/request/resources.def lib/request/resources.h \
	lib/request/select.c lib/request/select.h \
	lib/request/shape.c lib/request/shape.h \
	lib/request/signals.c lib/request/signals.h \
	lib/request/staging.c lib/request/staging.h \
	lib/request/units.c lib/request/units.h
