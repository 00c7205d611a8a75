noinst_LTLIBRARIES += lib/libplan.la
lib_libplan_la_SOURCES = \
	lib/plan/accounting.c lib/plan/accounting.h \
	lib/plan/component.h \
	lib/plan/constraint.c lib/plan/constraint.h \
	lib/plan/counted.c \
	lib/plan/counted_parts.c lib/plan/counted_parts.h \
	lib/plan/exclusions.c \
	lib/plan/fit.c \
	lib/plan/fixed.c \
	lib/plan/floating.c \
	lib/plan/flow.c lib/plan/flow.h \
	lib/plan/groups.c \
	lib/plan/inventory.c lib/plan/inventory.h \
	lib/plan/limits.c \
	lib/plan/matching.c \
	lib/plan/narrowing.c lib/plan/narrowing.h \
	lib/plan/native_workers.c lib/plan/native_workers.h \
	lib/plan/needs.c \
	lib/plan/placement.c lib/plan/placement.h \
	lib/plan/plan.c lib/plan/plan.h \
	lib/plan/planner.h \
	lib/plan/preemption.c lib/plan/preemption.h \
	lib/plan/reservations.c \
	lib/plan/rules.h \
	lib/plan/tend.c lib/plan/tend.h \
	lib/plan/timetable.c lib/plan/timetable.h
