check_PROGRAMS += tests/test_jobs tests/test_status_text
tests_test_jobs_SOURCES = tests/unit/test_jobs.c
tests_test_jobs_LDADD = tests/libunit.la $(STATUS_LIBS)
tests_test_status_text_SOURCES = tests/unit/test_status_text.c
tests_test_status_text_LDADD = tests/libunit.la $(STATUS_LIBS)
