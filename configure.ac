AC_INIT([slurm-nodespec], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

dnl Every missing package is named at once, so that one install is enough.
missing=
AC_DEFUN([NODESPEC_MISSING], [missing="$missing
  $1 (Debian: $2; EL: $3)"])

AC_ARG_WITH([slurm], [AS_HELP_STRING([--with-slurm=PREFIX], [where Slurm is installed])])
SLURM_LIBS=-lslurm
slurm_bindir=
AS_CASE([$with_slurm], [/*], [
    CPPFLAGS="$CPPFLAGS -I$with_slurm/include"
    SLURM_LIBS="-L$with_slurm/lib -L$with_slurm/lib64 -R$with_slurm/lib -R$with_slurm/lib64 -lslurm"
    slurm_bindir=$with_slurm/bin/])
AC_SUBST([SLURM_LIBS])
AC_DEFINE_UNQUOTED([SLURM_BINDIR], ["$slurm_bindir"],
    [Put before the name of a Slurm command; empty where PATH finds them.])
AC_ARG_WITH([slurm-confdir],
    [AS_HELP_STRING([--with-slurm-confdir=DIR],
        [where slurm.conf is, unless SLURM_CONF says @<:@/etc/slurm@:>@])],
    [], [with_slurm_confdir=/etc/slurm
        AS_IF([test -f "$with_slurm/etc/slurm.conf" -a -n "$slurm_bindir"],
            [with_slurm_confdir=$with_slurm/etc])])
AC_DEFINE_UNQUOTED([SLURM_CONFDIR], ["$with_slurm_confdir"], [Where qsub looks for torque.cfg.])
AC_ARG_WITH([plugindir],
    [AS_HELP_STRING([--with-plugindir=DIR], [where the two plugins go @<:@LIBDIR/slurm@:>@])],
    [], [with_plugindir='${libdir}/slurm'])
AC_SUBST([plugindir], [$with_plugindir])
AC_CHECK_HEADER([slurm/spank.h], [],
    [NODESPEC_MISSING([Slurm headers], [libslurm-dev], [slurm-devel])])

PKG_CHECK_MODULES([JSON], [json-c >= 0.13], [],
    [NODESPEC_MISSING([json-c], [libjson-c-dev], [json-c-devel])])
PKG_CHECK_MODULES([LUA], [lua5.4], [], [PKG_CHECK_MODULES([LUA], [lua >= 5.4 lua < 5.5], [],
    [NODESPEC_MISSING([Lua 5.4], [liblua5.4-dev], [lua-devel])])])
PKG_CHECK_MODULES([XML], [libxml-2.0], [],
    [NODESPEC_MISSING([libxml2], [libxml2-dev], [libxml2-devel])])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install these packages, then run configure again:$missing])])

PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no
    AC_MSG_WARN([make check needs check (Debian: check; EL: check-devel)])])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CHECK_PROG([SCDOC], [scdoc], [scdoc])
AS_IF([test -z "$SCDOC"], [AC_MSG_WARN([without scdoc, no man pages are installed])])
AM_CONDITIONAL([HAVE_SCDOC], [test -n "$SCDOC"])

AC_DEFINE([TORQUE_VERSION], ["6.1.3"], [The Torque release whose behaviour we match.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
