EXTRA_DIST += contrib/deb contrib/demo contrib/in-debian contrib/lib contrib/rpm contrib/sandbox

# rpmbuild -t looks for the spec in the tarball.
dist-hook:
	sed -e 's/@''PACKAGE@/$(PACKAGE)/' -e 's/@''VERSION@/$(VERSION)/' \
		$(srcdir)/contrib/rpm/slurm-nodespec.spec.in > $(distdir)/slurm-nodespec.spec
