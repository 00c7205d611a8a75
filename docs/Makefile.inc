doc_files = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/docs/*.md))
man_sources = $(patsubst $(srcdir)/%,%,$(wildcard $(srcdir)/docs/man/*.scd))
man_pages = $(man_sources:.scd=)

dist_doc_DATA = $(doc_files)
EXTRA_DIST += $(man_sources)
CLEANFILES += $(man_pages)

if HAVE_SCDOC
man1_MANS = $(filter %.1,$(man_pages))
man5_MANS = $(filter %.5,$(man_pages))
man8_MANS = $(filter %.8,$(man_pages))
noinst_DATA = $(man_pages)
endif

docs/man/%: docs/man/%.scd
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SCDOC) < $< > $@.new && mv $@.new $@
