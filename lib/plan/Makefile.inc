noinst_LTLIBRARIES += lib/libplan.la
lib_libplan_la_SOURCES = \
	lib/plan/counted.c \
	lib/plan/exclusions.c \
	lib/plan/fit.c \
	lib/plan/flow.c lib/plan/flow.h \
	lib/plan/groups.c \
	lib/plan/inventory.c lib/plan/inventory.h \
	lib/plan/matching.c \
	lib/plan/native_workers.c lib/plan/native_workers.h \
	lib/plan/needs.c \
	lib/plan/plan.c lib/plan/plan.h \
	lib/plan/planner.h
