noinst_LTLIBRARIES += lib/libpolicy.la
lib_libpolicy_la_SOURCES = \
	lib/policy/apply.c \
	lib/policy/arena.c lib/policy/arena.h \
	lib/policy/counterpart.c lib/policy/counterpart.h \
	lib/policy/files.c lib/policy/files.h \
	lib/policy/hook.c \
	lib/policy/limits.c \
	lib/policy/model.h \
	lib/policy/nodesfile.c lib/policy/nodesfile.h \
	lib/policy/policy.c lib/policy/policy.h \
	lib/policy/qmgr.h lib/policy/qmgr_edit.c lib/policy/qmgr_parse.c \
	lib/policy/queue.c lib/policy/queue.h \
	lib/policy/resolve.c lib/policy/resolve.h \
	lib/policy/sandbox.c lib/policy/sandbox.h \
	lib/policy/script.c \
	lib/policy/setting.c lib/policy/setting.h \
	lib/policy/store.c lib/policy/store.h \
	lib/policy/submitter.c lib/policy/submitter.h
nodist_lib_libpolicy_la_SOURCES = lua/shipped_profiles.c
lib_libpolicy_la_LIBADD = $(LUA_LIBS) -lrt

