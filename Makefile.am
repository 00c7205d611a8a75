# One non-recursive build: each folder lists its own files in a Makefile.inc.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir) $(JSON_CFLAGS) $(LUA_CFLAGS) $(XML_CFLAGS) \
	-DNODESPEC_BINDIR='"$(bindir)"' -DNODESPEC_LIBEXECDIR='"$(pkglibexecdir)"' \
	-DNODESPEC_DATADIR='"$(pkgdatadir)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -Wformat=2 -Wshadow -Wstrict-prototypes -pthread
AM_LDFLAGS = -Wl,--as-needed

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
lib_LTLIBRARIES =
plugin_LTLIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = CONTRIBUTING.md bench
TESTS =

# The libraries do not name each other, so a program links one of these lists.
PLAN_LIBS = lib/libplan.la lib/librequest.la lib/libutil.la
JOB_LIBS = lib/libworkers.la lib/libslurmio.la $(PLAN_LIBS)
POLICY_LIBS = lib/libpolicy.la $(JOB_LIBS)

include lib/util/Makefile.inc
include lib/request/Makefile.inc
include lib/plan/Makefile.inc
include lib/policy/Makefile.inc
include lib/slurm/Makefile.inc
include lib/workers/Makefile.inc
include plugins/job_submit/Makefile.inc
include plugins/spank/Makefile.inc
include commands/common/Makefile.inc
include commands/qsub/Makefile.inc
include commands/nodespec/Makefile.inc
include commands/qmgr/Makefile.inc
include commands/status/Makefile.inc
include commands/libtorque/Makefile.inc
include commands/workers/Makefile.inc
include lua/Makefile.inc
include contrib/Makefile.inc
include docs/Makefile.inc
include tests/Makefile.inc

# The compiler's flags, one a line, for the lint and tests/compile-against.
CLEANFILES += compile_flags.txt
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' -I$(abs_top_builddir) $(filter-out -I$(top_srcdir),$(AM_CPPFLAGS)) \
		$(CPPFLAGS) $(AM_CFLAGS) > $@
