name: MATLAB
category: Interactive Apps
subcategory: GUIs
role: batch_connect
description: |
  Starts the MATLAB desktop on one or more nodes, with an optional master node.
