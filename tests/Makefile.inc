EXTRA_DIST += tests/clients tests/compile-against tests/fixtures tests/fuzz/run tests/integration \
	tests/plugin/races tests/plugin/slow_groups.c tests/run tests/soak tests/vm

if HAVE_CHECK
include tests/unit/Makefile.inc

# Built by tests/fuzz/run, tests/plugin/races and bench/run.
EXTRA_PROGRAMS = tests/fuzz/fuzz tests/plugin/driver
tests_fuzz_fuzz_SOURCES = tests/fuzz/fuzz.c $(target_files)
tests_fuzz_fuzz_LDADD = tests/libcluster.la $(ALL_LIBS) $(SLURM_LIBS)
tests_fuzz_fuzz_LDFLAGS = $(AM_LDFLAGS) -Xcompiler -fsanitize=fuzzer
tests_plugin_driver_LDADD = commands/libcommand.la $(ALL_LIBS) $(SLURM_LIBS)

.PHONY: driver
driver: tests/plugin/driver plugins/job_submit_nodespec.la
else
check-local:
	@echo "make check needs check (Debian: check; EL: check-devel); run configure again" >&2; false
endif
