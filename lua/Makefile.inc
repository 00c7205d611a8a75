SHIPPED_PROFILES = lua/workers/julia.lua lua/workers/matlab.lua lua/workers/octave.lua \
	lua/workers/r.lua
EXTRA_DIST += $(SHIPPED_PROFILES)
annotationdir = $(pkgdatadir)/lua
dist_annotation_DATA = lua/nodespec.meta.lua lua/workers.meta.lua
CLEANFILES += lua/shipped_profiles.c

# The profiles are built in, so that the controller needs no data folder.
lua/shipped_profiles.c: $(SHIPPED_PROFILES)
	$(AM_V_GEN)$(MKDIR_P) lua && { echo 'const char shipped_profiles[] ='; \
		(cd $(srcdir) && sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $(SHIPPED_PROFILES)) && \
		echo ';'; } > $@.tmp && mv $@.tmp $@
