SHIPPED_PROFILES = lua/workers/julia.lua lua/workers/matlab.lua lua/workers/octave.lua \
	lua/workers/r.lua
EXTRA_DIST += $(SHIPPED_PROFILES)
annotationdir = $(pkgdatadir)/lua
dist_annotation_DATA = lua/nodespec.meta.lua lua/workers.meta.lua
hookexampledir = $(pkgdatadir)/examples
dist_hookexample_DATA = \
	lua/examples/closed-folders.lua \
	lua/examples/default-account.lua \
	lua/examples/gpu-queue.lua \
	lua/examples/group-property.lua \
	lua/examples/interactive-limits.lua \
	lua/examples/large-memory.lua \
	lua/examples/mail-domain.lua \
	lua/examples/script-settings.lua \
	lua/examples/walltime-required.lua \
	lua/examples/whole-nodes.lua
CLEANFILES += lua/shipped_profiles.c

# The profiles are built in, so that the controller needs no data folder.
lua/shipped_profiles.c: $(SHIPPED_PROFILES)
	$(AM_V_GEN)$(MKDIR_P) lua && { echo 'const char shipped_profiles[] ='; \
		(cd $(srcdir) && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $(SHIPPED_PROFILES)) && \
		echo ';'; } > $@.tmp && mv $@.tmp $@
