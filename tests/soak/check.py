"""Holds every job of a soak to what was asked for it. It reads the ledger, the notes that each run
left, and Slurm's database, and uses none of the product's code.

    check.py SANDBOX
"""
import collections
import itertools
import re
import sys
import time

from cluster import NODES, Cluster

MEMORY_GROWTH_KILOBYTES = 20000
# A job that ended so need not have done its work, or even begun.
CUT_SHORT = ("CANCELLED", "NODE_FAIL", "PREEMPTED")

Run = collections.namedtuple("Run", "facts reached began")
Row = collections.namedtuple("Row", "id index state exit partition start end cpus")


def read_runs(cluster):
    """Maps a job's name and index to its runs, in their order. reached is None if one did not end."""
    runs = collections.defaultdict(list)
    for began in sorted((cluster.work / "runs").glob("*.began")):
        facts = dict(line.partition(" ")[::2] for line in began.read_text().splitlines())
        ended = began.with_suffix(".ended")
        reached = ended.read_text().split() if ended.exists() else None
        name, index, seconds = began.name.split(".")[:3]
        runs[name, index].append(Run(facts, reached, int(seconds)))
    return runs


def read_database(cluster, jobs):
    """Maps a job's name to Slurm's rows, one for each run of each component or element."""
    rows = collections.defaultdict(list)
    # By time, sacct leaves out a job that was held while it ran. No job here takes over four ids.
    ids = ",".join(str(number + 1) for number in range(4 * len(jobs)))
    for line in cluster.ask("env", "SLURM_TIME_FORMAT=%s", "sacct", "-aXDnP", "-j", ids, "-o",
                            "JobName,JobID,State,ExitCode,Partition,Start,End,AllocCPUS"):
        name, slurm_id, state, exit_code, partition, start, end, cpus = line.split("|")
        number, index = re.match(r"(\d+)(?:_(.*))?", slurm_id).groups()
        rows[name].append(Row(number, index or "none", state.split()[0], exit_code, partition,
                              int(start) if start.isdigit() else 0, int(end) if end.isdigit() else 0,
                              int(cpus)))
    return rows


def has_shape(nodespec, slots):
    """Whether a node file gives each part its nodes, in the written order and none of them twice."""
    hosts = [(host, len(list(lines))) for host, lines in itertools.groupby(slots)]
    wanted = []
    for part in nodespec.split("+"):
        first, *words = part.split(":")
        ppn = next((int(word[4:]) for word in words if word.startswith("ppn=")), 1)
        names = {word for word in words if "=" not in word}
        wanted += [(names, ppn)] * int(first) if first.isdigit() else [(names | {first}, ppn)]
    return len(hosts) == len(wanted) == len(set(slots)) and all(
        count == ppn and names <= NODES[host][1] | {host}
        for (host, count), (names, ppn) in zip(hosts, wanted))


def faults_of_run(job, run, queues):
    slots = run.facts["slots"].split()
    if job["kind"] == "native":
        if slots:
            yield "wrongly shaped: a native job has a node file"
        return
    if not has_shape(job["nodes"], slots) or slots[0] != run.facts["host"]:
        yield f"wrongly shaped: {job['nodes']} ran on {run.facts['host']} with {slots}"
    if run.reached is not None and sorted(run.reached) != sorted(slots):
        yield f"wrongly shaped: it has {slots}, but reached {run.reached}"
    if run.facts["queue"] not in queues:
        yield f"in the wrong queue: {run.facts['queue']}, not {queues}"


def possible_queues(job, changes, run):
    """The queue of its last move before a run. A qmove that failed may say that it may have moved the job."""
    queues = {job["queue"]}
    for change in changes:
        if change["words"][0] != "qmove":
            continue
        # An array's elements that have started stay where they are. A move is noted when qmove has
        # ended, and a job may be moved between two runs.
        if change["answer"] == 0 and job["kind"] != "array" and change["time"] < run.began:
            queues = set()
        if change["answer"] == 0 or "may" in change["said"] or job["kind"] == "array":
            queues.add(change["words"][1])
    return queues


class Check:
    def __init__(self, cluster):
        self.cluster = cluster
        self.ledger = cluster.ledger()
        self.jobs = self.entries("submit")
        self.runs = read_runs(cluster)
        self.rows = read_database(cluster, self.jobs)

    def entries(self, what):
        return [entry for entry in self.ledger if entry["what"] == what]

    def has_succeeded(self, name):
        job = next(job for job in self.jobs if job["name"] == name)
        return job["status"] == 0 and any(run.reached for run in self.runs[name, "none"])

    def faults_of_ending(self, job, index, changes):
        rows = [row for row in self.rows[job["name"]] if row.index == index]
        runs = self.runs[job["name"], index]
        was_deleted = any(change["words"] == ["qdel"] for change in changes)
        may_not_run = was_deleted or ("after" in job and not self.has_succeeded(job["after"]))
        has_worked = any(run.reached for run in runs)
        if not rows:
            if not may_not_run:
                yield "lost: the database has no row of it"
            return
        last = max(rows, key=lambda row: (row.end, row.state != "REQUEUED"))
        if last.state == "COMPLETED" and not (has_worked and job["status"] == 0):
            yield "falsely successful"
        # A run that lost a node after its work was done is run again.
        if sum(run.reached is not None for run in runs) > len({row.start for row in rows}):
            yield f"doubled: {len(runs)} runs"
        if has_worked or may_not_run:
            return
        if last.state == "CANCELLED" and not runs and job["kind"] != "interactive":
            yield "lost: cancelled, though nobody asked"
        elif last.state not in CUT_SHORT and not self.met_a_fault(rows):
            yield f"lost: {last.state} with {last.exit}, and no fault to blame"

    def met_a_fault(self, rows):
        """Whether one of its runs was cut short: by preemption, or by a node's crash in its time."""
        crashes = [entry["time"] for entry in self.entries("fault") if entry["kind"] == "crash_node"]
        return any(row.state in CUT_SHORT or any(row.start - 2 <= at <= row.end + 2 for at in crashes)
                   for row in rows)

    def faults_of_job(self, job):
        changes = [change for change in self.entries("change") if change["name"] == job["name"]]
        runs = [run for index in job["indexes"] for run in self.runs[job["name"], index]]
        ids = {row.id for row in self.rows[job["name"]]} | {run.facts["id"] for run in runs}
        # A job that 24.11 cancels as it is submitted has its components in the database as jobs.
        if ids and not runs:
            first = min(map(int, ids))
            ids -= {str(first + 1 + n) for n in range(job["nodes"].count("+"))}
        if len(ids) > 1:
            yield f"doubled: it is the jobs {sorted(ids)}"
        for run in runs:
            yield from faults_of_run(job, run, possible_queues(job, changes, run))
        if runs and "after" in job and not self.has_succeeded(job["after"]):
            yield f"ran after {job['after']}, which did not succeed"
        if job["kind"] == "interactive":
            if job["answer"] == 0 and not (job["status"] == 0 and any(run.reached for run in runs)):
                yield "falsely successful: qsub -I ended with 0"
        elif "id" in job:
            for index in job["indexes"]:
                yield from self.faults_of_ending(job, index, changes)
        elif ids and job["kind"] not in ("native", "sbatch") and "qstat" not in job["said"]:
            yield f"exists, though qsub said: {job['said']}"

    def faults_of_cluster(self):
        for line in self.entries("left")[0]["jobs"]:
            yield f"stranded: {line}"
        own_folders = {run.facts["tmpdir"] for (name, _), runs in self.runs.items() for run in runs
                       if run.facts["slots"] and run.facts["tmpdir"] != "/tmp"}
        left = self.cluster.run("root", "find", "/run/nodespec", "-type", "f").stdout.split()
        left += self.cluster.run("root", "ls", "-d", "/nonexistent", *own_folders).stdout.split()
        for path in left:
            yield f"left behind: {path}"
        sizes = [entry["kilobytes"] for entry in self.entries("memory")]
        early, late = sizes[:len(sizes) // 2], sizes[len(sizes) // 2:]
        if early and max(late) > max(early) + MEMORY_GROWTH_KILOBYTES:
            yield f"the controller grew from {max(early)} to {max(late)} kB"

    def share_in_use(self):
        begin, end = self.entries("begin")[0]["time"], self.entries("end")[0]["time"]
        busy = sum(row.cpus * max(min(row.end, end) - max(row.start, begin), 0)
                   for rows in self.rows.values() for row in rows if row.start)
        return busy / (sum(cpus for cpus, _ in NODES.values()) * (end - begin))


def main():
    cluster = Cluster(sys.argv[1])
    # The controller keeps what it could not tell slurmdbd, and sends it later.
    for _ in range(60):
        if not cluster.ask("sacct", "-aXn", "-S", "now", "-s", "running,pending"):
            break
        time.sleep(1)
    check = Check(cluster)
    failed = 0
    for job in check.jobs:
        faults = list(check.faults_of_job(job))
        failed += bool(faults)
        for fault in faults:
            print(f"{job['name']} ({job['kind']}, {job.get('id', 'no id')}): {fault}")
    passed = len(check.jobs) - failed
    for fault in check.faults_of_cluster():
        failed += 1
        print(fault)
    refused = sum("id" not in job and job["kind"] != "interactive" for job in check.jobs)
    print(f"{len(check.jobs)} jobs, of which {refused} refused; {len(check.entries('change'))} changes; "
          f"{len(check.entries('fault'))} faults; {check.share_in_use():.0%} of the CPUs in use")
    print(f"soak: {passed} passed, {failed} failed")
    # A product that refuses everything breaks no invariant, but has shown nothing.
    return 1 if failed or 2 * refused > len(check.jobs) else 0


if __name__ == "__main__":
    sys.exit(main())
