noinst_LTLIBRARIES += lib/liboptions.la
lib_liboptions_la_SOURCES = \
	lib/options/job_fields.c lib/options/job_fields.h \
	lib/options/mail.c lib/options/mail.h \
	lib/options/options.c lib/options/options.h \
	lib/options/output.c lib/options/output.h \
	lib/options/resource_list.c lib/options/resource_list.h \
	lib/options/sbatch_options.c lib/options/sbatch_options.h \
	lib/options/sbatch_request.c lib/options/sbatch_request.h \
	lib/options/script.c lib/options/script.h \
	lib/options/split.c lib/options/split.h \
	lib/options/table.c lib/options/table.def lib/options/table.h \
	lib/options/torque_cfg.c lib/options/torque_cfg.h \
	lib/options/values.c lib/options/values.h \
	lib/options/variables.c lib/options/variables.h \
	lib/options/written.c lib/options/written.h
