import os

from dask.distributed import Client
from dask_jobqueue import PBSCluster

with PBSCluster(
    cores=2, processes=1, memory="1GB", walltime="00:10:00", log_directory=os.path.abspath("logs"),
    scheduler_options={"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"},
    worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
) as cluster, Client(cluster) as client:
    cluster.scale(jobs=2)
    client.wait_for_workers(2)
    print(sum(client.gather(client.map(lambda n: n * n, range(100)))), len(client.nthreads()))
