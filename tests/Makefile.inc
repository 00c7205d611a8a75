EXTRA_DIST += tests/compile-against tests/integration tests/run
AM_CPPFLAGS += -DFIXTURES='"$(abs_top_srcdir)/tests/fixtures"'

if HAVE_CHECK
check_LTLIBRARIES += tests/libunit.la
tests_libunit_la_SOURCES = tests/unit/unit.c tests/unit/unit.h
tests_libunit_la_LIBADD = $(CHECK_LIBS)
TESTS += $(check_PROGRAMS)
include tests/unit/core.inc
include tests/unit/policy.inc
include tests/unit/status.inc
include tests/unit/workers.inc
else
check-local:
	@echo "make check needs check (Debian: check; EL: check-devel); run configure again" >&2; false
endif
