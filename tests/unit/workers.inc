check_PROGRAMS += tests/unit/test_profile tests/unit/test_crew tests/unit/test_fit
WORKERS_TEST_LIBS = tests/libunit.la lib/libworkers.la lib/libplan.la lib/librequest.la lib/libutil.la
tests_unit_test_profile_LDADD = $(WORKERS_TEST_LIBS)
tests_unit_test_crew_LDADD = $(WORKERS_TEST_LIBS)
tests_unit_test_fit_LDADD = $(WORKERS_TEST_LIBS)
