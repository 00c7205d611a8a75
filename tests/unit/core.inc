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

check_PROGRAMS += tests/unit/test_memory
starve_flags = $(AM_LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray \
	-Wl,--wrap=json_object_new_object,--wrap=json_object_new_array \
	-Wl,--wrap=json_object_new_string,--wrap=json_object_new_int64,--wrap=json_tokener_new_ex
starve_files = tests/unit/starve.c tests/unit/starve.h
target_files = tests/fuzz/targets.c tests/fuzz/targets.h
tests_unit_test_memory_SOURCES = tests/unit/test_memory.c $(starve_files) $(target_files)
tests_unit_test_memory_LDADD = lib/libpolicy.la lib/libworkers.la $(core_test_libraries)
tests_unit_test_memory_LDFLAGS = $(starve_flags)

# Built by tests/fuzz/run, tests/plugin/races and bench/run.
EXTRA_PROGRAMS = tests/fuzz/fuzz tests/plugin/driver
EXTRA_DIST += bench/common.bash bench/run bench/submit
EXTRA_DIST += tests/fixtures/record-v1.txt tests/fuzz/run tests/plugin/races
tests_fuzz_fuzz_SOURCES = tests/fuzz/fuzz.c $(target_files)
tests_fuzz_fuzz_LDADD = tests/libcluster.la lib/libpolicy.la lib/libworkers.la lib/libslurmio.la \
	lib/libplan.la lib/librequest.la lib/libutil.la $(SLURM_LIBS)
tests_fuzz_fuzz_LDFLAGS = $(AM_LDFLAGS) -Xcompiler -fsanitize=fuzzer
tests_plugin_driver_LDADD = commands/libcommand.la lib/libslurmio.la lib/libplan.la \
	lib/librequest.la lib/libutil.la $(SLURM_LIBS)

.PHONY: driver
driver: tests/plugin/driver plugins/job_submit_nodespec.la
