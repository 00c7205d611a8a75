import os
import sys

from toil.common import Toil
from toil.job import Job

SMALL = {"memory": "2G", "disk": "10M"}


def square(job, n):
    return n * n, os.environ["PBS_NP"]


def add(job, results):
    return sum(value for value, _ in results), {slots for _, slots in results}


def begin(job):
    results = [job.addChildJobFn(square, n, cores=2, **SMALL).rv() for n in (2, 3)]
    return job.addFollowOnJobFn(add, results, cores=1, **SMALL).rv()


if __name__ == "__main__":
    os.environ["PATH"] = os.path.dirname(sys.executable) + ":" + os.environ["PATH"]
    with Toil(Job.Runner.getDefaultArgumentParser().parse_args()) as toil:
        print(*toil.start(Job.wrapJobFn(begin, cores=1, **SMALL)))
