# One non-recursive build: each folder lists its own files in a Makefile.inc.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir) $(JSON_CFLAGS) $(LUA_CFLAGS) $(XML_CFLAGS) \
	-DNODESPEC_BINDIR='"$(bindir)"' -DNODESPEC_LIBEXECDIR='"$(pkglibexecdir)"' \
	-DNODESPEC_DATADIR='"$(pkgdatadir)"'
AM_CFLAGS = -std=c11 -Wall -Wextra -Wformat=2 -Wshadow -Wstrict-prototypes -pthread \
	-ffunction-sections -fdata-sections
# libtool puts all of a library into a plugin. --gc-sections drops what the plugin never calls.
AM_LDFLAGS = -Wl,--as-needed -Wl,--gc-sections

bin_PROGRAMS =
pkglibexec_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
lib_LTLIBRARIES =
plugin_LTLIBRARIES =
# Or "make install" compiles while a changed config.h is still being written.
BUILT_SOURCES = config.h
CLEANFILES =
EXTRA_DIST = CONTRIBUTING.md bench
TESTS =

# The libraries do not name each other, so a program links one of these lists. The submit commands
# take CLIENT_LIBS: loading libslurm and Lua would take as long as the submission.
FORMAT_LIBS = lib/libformats.la lib/librequest.la lib/libutil.la
CLIENT_LIBS = lib/liboptions.la $(FORMAT_LIBS)
NODE_LIBS = lib/libstart.la lib/libtasks.la lib/libslurmio.la $(FORMAT_LIBS)
CONTROLLER_LIBS = lib/libjobs.la lib/libslurmio.la lib/libpolicy.la lib/libplan.la $(CLIENT_LIBS)
ALL_LIBS = lib/libstart.la lib/libtasks.la lib/liboldsite.la lib/libqmgr.la $(CONTROLLER_LIBS)

# In the order of use: a folder includes only those above it, which .ci/includes checks.
include lib/util/Makefile.inc
include lib/request/Makefile.inc
include lib/options/Makefile.inc
include lib/plan/Makefile.inc
include lib/formats/Makefile.inc
include lib/policy/Makefile.inc
include lib/qmgr/Makefile.inc
include lib/oldsite/Makefile.inc
include lib/slurm/Makefile.inc
include lib/jobs/Makefile.inc
include lib/tasks/Makefile.inc
include lib/start/Makefile.inc
include plugins/job_submit/Makefile.inc
include plugins/spank/Makefile.inc
include commands/common/Makefile.inc
include commands/submit/Makefile.inc
include commands/jobs/Makefile.inc
include commands/qmgr/Makefile.inc
include commands/nodespec/Makefile.inc
include commands/tasks/Makefile.inc
include commands/starter/Makefile.inc
include libtorque/Makefile.inc

include lua/Makefile.inc
include contrib/Makefile.inc
include docs/Makefile.inc
include tests/Makefile.inc

# The compiler's flags, one a line, for the lint and tests/compile-against.
CLEANFILES += compile_flags.txt
compile_flags.txt: Makefile
	$(AM_V_GEN)printf '%s\n' -I$(abs_top_builddir) $(filter-out -I$(top_srcdir),$(AM_CPPFLAGS)) \
		$(CPPFLAGS) $(AM_CFLAGS) > $@
