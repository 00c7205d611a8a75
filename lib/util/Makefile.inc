noinst_LTLIBRARIES += lib/libutil.la
lib_libutil_la_SOURCES = \
	lib/util/builder.c lib/util/builder.h \
	lib/util/errmsg.c lib/util/errmsg.h \
	lib/util/json.c lib/util/json.h \
	lib/util/pool.c lib/util/pool.h \
	lib/util/text.c lib/util/text.h \
	lib/util/words.c lib/util/words.h
lib_libutil_la_LIBADD = $(JSON_LIBS)
