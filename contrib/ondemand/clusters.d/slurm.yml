# Open OnDemand's Slurm adapter, with nodespec-sbatch-all in place of sbatch: every job gets its
# queue's defaults, limits and access lists, and apps can pass --nodespec.
# Copy this to /etc/ood/config/clusters.d, and set the login host and the two paths.
v2:
  metadata:
    title: "Cluster"
  login:
    host: "login.example.org"
  job:
    adapter: "slurm"
    bin: "/usr/bin"
    bin_overrides:
      sbatch: "/usr/local/bin/nodespec-sbatch-all"
