noinst_LTLIBRARIES += lib/libpolicy.la
lib_libpolicy_la_SOURCES = \
	lib/policy/apply.c \
	lib/policy/decision.h \
	lib/policy/files.c lib/policy/files.h \
	lib/policy/limits.c \
	lib/policy/listed.c lib/policy/listed.h \
	lib/policy/model.c lib/policy/model.h \
	lib/policy/policy.c lib/policy/policy.h \
	lib/policy/queue.c lib/policy/queue.h \
	lib/policy/resolve.c lib/policy/resolve.h \
	lib/policy/room.c lib/policy/room.h \
	lib/policy/setting.c lib/policy/setting.h \
	lib/policy/setting_table.c \
	lib/policy/store.c lib/policy/store.h \
	lib/policy/submitter.c lib/policy/submitter.h \
	lib/policy/lua/arena.c lib/policy/lua/arena.h \
	lib/policy/lua/call.c lib/policy/lua/call.h \
	lib/policy/lua/hook.c lib/policy/lua/hook.h \
	lib/policy/lua/job.c lib/policy/lua/job.h \
	lib/policy/lua/sandbox.c lib/policy/lua/sandbox.h \
	lib/policy/lua/script.c lib/policy/lua/script.h
nodist_lib_libpolicy_la_SOURCES = lua/shipped_profiles.c
lib_libpolicy_la_LIBADD = $(LUA_LIBS) -lrt
