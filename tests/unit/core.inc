check_PROGRAMS += tests/unit/test_values tests/unit/test_options tests/unit/test_plan \
	tests/unit/test_plan_property tests/unit/test_record
check_LTLIBRARIES += tests/libcluster.la
tests_libcluster_la_SOURCES = tests/unit/cluster.c tests/unit/cluster.h
core_test_libraries = tests/libcluster.la tests/libunit.la lib/libslurmio.la lib/libplan.la \
	lib/librequest.la lib/libutil.la $(SLURM_LIBS)

tests_unit_test_values_LDADD = $(core_test_libraries)
tests_unit_test_options_LDADD = $(core_test_libraries)
tests_unit_test_plan_LDADD = $(core_test_libraries)
tests_unit_test_plan_property_LDADD = $(core_test_libraries)
tests_unit_test_record_LDADD = $(core_test_libraries)
tests_unit_test_record_CPPFLAGS = $(AM_CPPFLAGS) -DFIXTURES='"$(abs_top_srcdir)/tests/fixtures"'
