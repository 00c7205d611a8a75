# Open OnDemand's Torque adapter on slurm-nodespec. Copy this to /etc/ood/config/clusters.d under
# the name that your apps already use, and set the login host and the two folders.
v2:
  metadata:
    title: "Cluster"
  login:
    host: "login.example.org"
  job:
    adapter: "torque"
    host: "login.example.org" # any name will do: slurm.conf says where the controller is
    bin: "/usr/local/bin"
    lib: "/usr/local/lib"
