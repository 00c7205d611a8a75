import os
import sys

import parsl
from parsl.executors import HighThroughputExecutor
from parsl.launchers import SimpleLauncher
from parsl.providers import PBSProProvider, TorqueProvider


@parsl.python_app
def square(n):
    return n * n


@parsl.python_app
def allocation():
    import os
    hosts = open(os.environ["PBS_NODEFILE"]).read().split()
    return f"{len(hosts)} slots on {len(set(hosts))} nodes"


if __name__ == "__main__":
    os.environ["PATH"] = os.path.dirname(sys.executable) + ":" + os.environ["PATH"]
    block = dict(nodes_per_block=2, max_blocks=1, launcher=SimpleLauncher(),
                 worker_init=f"export PATH={os.environ['PATH']}")
    if sys.argv[1:] == ["pbspro"]:
        provider = PBSProProvider(select_options="mpiprocs=1", scheduler_options="#PBS -l place=scatter",
                                  **block)
    else:
        provider = TorqueProvider(**block)
    executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
    with parsl.load(parsl.Config(executors=[executor], usage_tracking=0)):
        print(sum(future.result() for future in [square(n) for n in range(10)]))
        print(allocation().result())
        print(provider.status(list(provider.resources))[0].state.name)
