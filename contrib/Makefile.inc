EXTRA_DIST += contrib/deb contrib/demo contrib/in-debian contrib/lib contrib/rpm contrib/sandbox

matlabdir = $(pkgdatadir)/matlab
dist_matlab_DATA = \
	contrib/matlab/nodespecProfile.m \
	contrib/matlab/nodespecValidate.m \
	contrib/matlab/nodespecWorkerReport.m

ondemanddir = $(pkgdatadir)/ondemand
ondemand_clustersdir = $(ondemanddir)/clusters.d
ondemand_matlabdir = $(ondemanddir)/matlab
ondemand_templatedir = $(ondemand_matlabdir)/template
dist_ondemand_clusters_DATA = \
	contrib/ondemand/clusters.d/slurm.yml contrib/ondemand/clusters.d/torque.yml
dist_ondemand_matlab_DATA = contrib/ondemand/matlab/form.yml contrib/ondemand/matlab/manifest.yml \
	contrib/ondemand/matlab/submit.yml.erb
dist_ondemand_template_SCRIPTS = contrib/ondemand/matlab/template/script.sh

# rpmbuild -t looks for the spec in the tarball.
dist-hook:
	sed -e 's/@''PACKAGE@/$(PACKAGE)/' -e 's/@''VERSION@/$(VERSION)/' \
		$(srcdir)/contrib/rpm/slurm-nodespec.spec.in > $(distdir)/slurm-nodespec.spec

# bash-completion loads the file that has the command's name.
completion = contrib/completions/nodespec.bash
completiondir = $(datadir)/bash-completion/completions
completed = $(shell sed -n 's/^complete .* _nodespec //p' $(srcdir)/$(completion))
dist_completion_DATA = $(completion)

install-data-hook:
	cd "$(DESTDIR)$(completiondir)" && for name in $(filter-out nodespec,$(completed)); do \
		ln -sf nodespec.bash $$name || exit; done

uninstall-hook:
	for name in $(completed); do rm -f "$(DESTDIR)$(completiondir)/$$name"; done
