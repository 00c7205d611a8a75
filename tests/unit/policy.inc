check_PROGRAMS += tests/unit/test_policy tests/unit/test_policy_lua tests/unit/test_policy_memory \
	tests/unit/test_qmgr
check_LTLIBRARIES += tests/libsite.la
tests_libsite_la_SOURCES = tests/unit/site.c tests/unit/site.h
EXTRA_DIST += tests/fixtures/policy-1

POLICY_TEST_LIBS = tests/libsite.la tests/libunit.la lib/libpolicy.la lib/libworkers.la \
	lib/libplan.la lib/librequest.la lib/libutil.la
tests_unit_test_policy_LDADD = $(POLICY_TEST_LIBS)
tests_unit_test_policy_lua_LDADD = $(POLICY_TEST_LIBS)
tests_unit_test_policy_memory_LDADD = $(POLICY_TEST_LIBS)
tests_unit_test_policy_memory_SOURCES = tests/unit/test_policy_memory.c $(starve_files)
tests_unit_test_policy_memory_LDFLAGS = $(starve_flags)
tests_unit_test_qmgr_LDADD = $(POLICY_TEST_LIBS)
