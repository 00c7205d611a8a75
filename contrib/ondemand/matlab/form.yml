# A browser's checks can be skipped, so submit.yml.erb checks every value again, against its own
# limits.
cluster: "*"
form:
  - queue
  - account
  - hours
  - nodes
  - cores
  - gpus
  - memory_per_core
  - threads
  - master
  - bc_vnc_resolution
attributes:
  queue:
    widget: text_field
    label: Queue
    help: Leave this empty for the default queue.
  account:
    widget: text_field
    label: Account
    help: Leave this empty for your default account.
  hours:
    widget: number_field
    label: Hours
    value: 1
    min: 1
    required: true
  nodes:
    widget: number_field
    label: Compute nodes
    value: 1
    min: 1
    required: true
  cores:
    widget: number_field
    label: Cores on each node
    value: 2
    min: 1
    required: true
  gpus:
    widget: number_field
    label: GPUs on each node
    value: 0
    min: 0
  memory_per_core:
    widget: number_field
    label: Memory for each core (GB)
    value: 1
    min: 0.25
    step: 0.25
    required: true
  threads:
    widget: number_field
    label: Threads for each worker
    help: A node runs as many workers as this goes into its cores.
    value: 1
    min: 1
    required: true
  master:
    widget: check_box
    label: Run the desktop on a master node of its own
    value: "0"
