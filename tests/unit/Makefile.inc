TESTS += $(check_PROGRAMS)
check_LTLIBRARIES += tests/libunit.la tests/libcluster.la tests/libsite.la
tests_libunit_la_SOURCES = tests/unit/unit.c tests/unit/unit.h
tests_libunit_la_LIBADD = $(CHECK_LIBS)
tests_libcluster_la_SOURCES = tests/unit/cluster.c tests/unit/cluster.h
tests_libsite_la_SOURCES = tests/unit/site.c tests/unit/site.h

test_libs = tests/libcluster.la tests/libsite.la tests/libunit.la $(STATUS_LIBS)
check_PROGRAMS += tests/unit/test_job_workers
tests_unit_test_job_workers_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_fit
tests_unit_test_fit_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_hooks
tests_unit_test_hooks_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_job_control
tests_unit_test_job_control_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_job_reason
tests_unit_test_job_reason_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_jobs
tests_unit_test_jobs_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_oldsite
tests_unit_test_oldsite_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_options
tests_unit_test_options_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_plan
tests_unit_test_plan_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_plan_property
tests_unit_test_plan_property_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_policy
tests_unit_test_policy_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_policy_lua
tests_unit_test_policy_lua_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_pool
tests_unit_test_pool_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_profile
tests_unit_test_profile_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_qmgr
tests_unit_test_qmgr_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_record
tests_unit_test_record_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_replay
tests_unit_test_replay_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_replan
tests_unit_test_replan_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_status_text
tests_unit_test_status_text_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_tend
tests_unit_test_tend_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_tend_property
tests_unit_test_tend_property_LDADD = $(test_libs)
check_PROGRAMS += tests/unit/test_values
tests_unit_test_values_LDADD = $(test_libs)

# These fail each allocation in turn.
starve_flags = $(AM_LDFLAGS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray \
	-Wl,--wrap=json_object_new_object,--wrap=json_object_new_array \
	-Wl,--wrap=json_object_new_string,--wrap=json_object_new_int64,--wrap=json_tokener_new_ex
starve_files = tests/unit/starve.c tests/unit/starve.h
target_files = tests/fuzz/targets.c tests/fuzz/targets.h
check_PROGRAMS += tests/unit/test_memory
tests_unit_test_memory_LDADD = $(test_libs)
tests_unit_test_memory_SOURCES = tests/unit/test_memory.c $(starve_files) $(target_files)
tests_unit_test_memory_LDFLAGS = $(starve_flags)
check_PROGRAMS += tests/unit/test_policy_memory
tests_unit_test_policy_memory_LDADD = $(test_libs)
tests_unit_test_policy_memory_SOURCES = tests/unit/test_policy_memory.c $(starve_files)
tests_unit_test_policy_memory_LDFLAGS = $(starve_flags)
