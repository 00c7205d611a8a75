"""Drives a soak: users submit and change jobs, while faults come and go. All that was asked, and what
each command answered, goes in the ledger. Nothing is judged here.

    day.py SANDBOX SEED MINUTES
"""
import pathlib
import random
import shutil
import sys
import threading
import time

from cluster import NODES, Cluster

USERS = ("alice", "bob")
LIKE_PARTS = ("1", "1:ppn=2", "1:ppn=4", "2:ppn=2", "2:compute:ppn=4", "1:bigmem:ppn=6", "3:ppn=1")
UNLIKE_PARTS = ("1:master+2:compute:ppn=2", "1:ppn=4+2:compute:ppn=2", "1:bigmem:ppn=3+2:ppn=1",
                "2:compute:ppn=3+1:master", "c2:ppn=2+1:bigmem:ppn=4", "1+1:compute:ppn=3+1:bigmem:ppn=5")
COUNTED_PARTS = ("1:master+2:compute", "1:bigmem:ppn=2+1:compute:ppn=2")
SMALL_JOBS = ("1", "1", "1:ppn=2")  # they fill the gaps that the others leave
OTHER_KINDS = ["plain"] * 3 + ["unlike"] * 4 + ["array", "mpi", "native", "sbatch", "interactive"]
# So many wait, which keeps the cluster busy. Small ones start sooner, so they are counted apart.
WAITING_SMALL_JOBS = 20
WAITING_OTHER_JOBS = 8
DRAIN_SECONDS = 300
POLICY = """queue "batch" {{ defaults = {{ walltime = "{}:00" }} }}
queue "parallel" {{ defaults = {{ walltime = "10:00" }} }}
"""


class Users:
    def __init__(self, cluster, seed):
        self.cluster = cluster
        self.random = random.Random(seed)
        self.count = 0
        self.recent = []  # the ledger's entries for jobs that qsub accepted
        self.sessions = []
        self.small_names = set()

    def draw_job(self, kind):
        pick = self.random.choice
        self.count += 1
        specs = {"small": SMALL_JOBS, "plain": LIKE_PARTS, "native": ("1",), "array": COUNTED_PARTS,
                 "sbatch": COUNTED_PARTS}
        return {
            "name": f"job{self.count}", "kind": kind, "user": pick(USERS),
            "nodes": pick(specs.get(kind, UNLIKE_PARTS)), "queue": pick(("batch", "parallel")),
            "seconds": self.random.randint(10, 40), "status": pick((0, 0, 0, 0, 3)),
            "rerunnable": pick("yyyn"), "qos": pick(["normal"] * 6 + ["spare", "urgent"]),
            "indexes": ["1", "2"] if kind == "array" else ["none"],
        }

    def command_for(self, job):
        """Returns the words and the standard input."""
        work = self.cluster.work
        line = f"bash {work}/job.sh {work} {job['name']} {job['seconds']} {job['status']}"
        line += " mpi" if job["kind"] == "mpi" else ""
        # Slurm plans in minutes. Short walltimes that differ let backfill start small jobs beside each other.
        minutes = self.random.randint(2, 9) if job["kind"] == "small" else job["seconds"]
        resources = f"nodes={job['nodes']},walltime={minutes}:00,qos={job['qos']}"
        log = f"{work}/logs/{job['name']}"
        if job["kind"] in ("native", "sbatch"):
            header = f"#PBS -l {resources}" if job["kind"] == "sbatch" else "#SBATCH -t 10"
            words = ["sbatch", "--parsable", "-J", job["name"], "-p", job["queue"], "-o", log]
            return words, f"#!/bin/bash\n{header}\n{line}\n"
        words = ["qsub", "-N", job["name"], "-q", job["queue"], "-l", resources]
        if job["kind"] == "interactive":
            (work / "logs" / f"{job['name']}.sh").write_text(f"#!/bin/bash\n{line}\n")
            (work / "logs" / f"{job['name']}.sh").chmod(0o755)
            return ["script", "-qec", " ".join([*words, "-I", "-x", f"{log}.sh"]), "/dev/null"], ""
        words += ["-r", job["rerunnable"], "-j", "oe", "-o", log]
        if job["kind"] == "array":
            words += ["-t", "1-2"]
        parents = [other for other in self.recent if other["kind"] != "array"]
        if parents and self.random.random() < 0.15:
            parent = self.random.choice(parents)
            job["after"] = parent["name"]
            words += ["-W", f"depend=afterok:{parent['id']}"]
        return words, line + "\n"

    def submit(self, job, words, stdin):
        done = self.cluster.run(job["user"], *words, stdin=stdin)
        job.update(answer=done.returncode, said=(done.stdout + done.stderr)[-600:])
        if done.returncode == 0 and job["kind"] != "interactive":
            job["id"] = done.stdout.strip()
        self.cluster.note("submit", **job)
        if "id" in job and job["kind"] != "native":
            self.recent = self.recent[-WAITING_SMALL_JOBS - WAITING_OTHER_JOBS:] + [job]

    def submit_one(self, kind):
        job = self.draw_job(kind)
        if kind == "small":
            self.small_names.add(job["name"])
        words, stdin = self.command_for(job)
        if job["kind"] != "interactive":
            self.submit(job, words, stdin)
            return
        self.sessions.append(threading.Thread(target=self.submit, args=(job, words, stdin), daemon=True))
        self.sessions[-1].start()

    def change_one(self):
        job = self.random.choice(self.recent)
        words = self.random.choice((
            ["qdel"], ["qhold"], ["qrls"], ["qalter", "-l", "walltime=11:00"], ["qalter", "-p", "-50"],
            ["qmove", "batch"], ["qmove", "parallel"]))
        done = self.cluster.run(job["user"], *words, job["id"])
        self.cluster.note("change", name=job["name"], words=words, answer=done.returncode, said=done.stderr)
        if words == ["qhold"]:
            self.cluster.run(job["user"], "qrls", job["id"])

    def work_until(self, end):
        while time.time() < end:
            waiting = set(self.cluster.ask("squeue", "-h", "-t", "pending", "-o", "%j"))
            for _ in range(min(WAITING_OTHER_JOBS - len(waiting - self.small_names), 3)):
                self.submit_one(self.random.choice(OTHER_KINDS))
            for _ in range(min(WAITING_SMALL_JOBS - len(waiting & self.small_names), 3)):
                self.submit_one("small")
            if self.recent and self.random.random() < 0.4:
                self.change_one()
            time.sleep(0.5)


class Faults:
    def __init__(self, cluster, seed):
        self.cluster = cluster
        self.random = random.Random(-seed - 1)

    def pause(self):
        time.sleep(self.random.randint(3, 8))

    def drain_node(self, node):
        self.cluster.ask("scontrol", "update", f"NodeName={node}", "State=DRAIN", "Reason=soak")
        self.pause()
        self.cluster.run("root", "scontrol", "update", f"NodeName={node}", "State=RESUME")

    def crash_node(self, node):
        self.cluster.daemon("crash", node)
        # In place of the minutes that Slurm takes to notice.
        self.cluster.ask("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=soak")
        self.pause()
        self.cluster.daemon("start", node)
        self.cluster.run("root", "scontrol", "update", f"NodeName={node}", "State=RESUME")

    def reserve_node(self, node):
        self.cluster.run("root", "scontrol", "create", "reservation", "ReservationName=lab", "Users=root",
                         "StartTime=now", "Duration=5", f"Nodes={node}", "Flags=IGNORE_JOBS")
        self.pause()
        self.cluster.run("root", "scontrol", "delete", "ReservationName=lab")

    def restart_controller(self, _):
        self.cluster.daemon("stop", "slurmctld")
        self.cluster.daemon("start", "slurmctld")

    def fail_over(self, _):
        self.cluster.daemon("stop", "slurmctld")
        self.cluster.run("root", "scontrol", "takeover")
        self.pause()
        # A backup that hands control back by itself can drop the jobs that it took last, and in 24.11
        # it hangs, also without our plugin.
        self.cluster.daemon("stop", "backup")
        self.cluster.daemon("start", "slurmctld")
        self.cluster.daemon("start", "backup")

    def reconfigure(self, _):
        self.cluster.run("root", "scontrol", "reconfigure")

    def stop_database(self, _):
        self.cluster.daemon("stop", "slurmdbd")
        self.pause()
        self.cluster.daemon("start", "slurmdbd")

    def rewrite_policy(self, _):
        with open(self.cluster.folder / "etc" / "nodespec.lua", "w") as policy:
            time.sleep(0.7)
            policy.write(POLICY.format(self.random.randint(10, 20)))

    def note_memory(self):
        status = self.cluster.ask("sh", "-c", "cat /proc/$(cat /run/slurm/slurmctld.pid)/status")
        kilobytes = next(int(line.split()[1]) for line in status if line.startswith("RssAnon"))
        self.cluster.note("memory", kilobytes=kilobytes)

    def strike_until(self, end):
        kinds = [self.drain_node, self.crash_node, self.reserve_node, self.restart_controller,
                 self.fail_over, self.reconfigure, self.stop_database, self.rewrite_policy]
        while time.time() < end:
            for fault in self.random.sample(kinds, len(kinds)):
                time.sleep(self.random.randint(8, 14))
                if time.time() >= end:
                    return
                node = self.random.choice(sorted(NODES))
                self.note_memory()
                self.cluster.note("fault", kind=fault.__name__, node=node)
                fault(node)


def prepare(cluster):
    for folder in (cluster.work, cluster.work / "runs", cluster.work / "logs"):
        folder.mkdir()
        folder.chmod(0o1777)
    shutil.copy(pathlib.Path(__file__).with_name("job.sh"), cluster.work)
    (cluster.folder / "etc" / "nodespec.lua").write_text(POLICY.format(10))
    for words in ("add qos spare", "add qos urgent Preempt=spare",
                  "modify qos normal set MaxTRESPerUser=cpu=26",
                  "modify user alice,bob set QOS+=spare,urgent"):
        cluster.ask("sacctmgr", "--immediate", *words.split())
    time.sleep(3)


def let_the_queue_drain(cluster, users):
    """No fault is left, so every job must end by itself. A qrls may have failed during one."""
    for entry in cluster.ledger():
        if entry["what"] == "change" and entry["words"] == ["qhold"]:
            job = next(e for e in cluster.ledger() if e["what"] == "submit" and e["name"] == entry["name"])
            cluster.run(job["user"], "qrls", job["id"])
    end = time.time() + DRAIN_SECONDS
    while time.time() < end and cluster.ask("squeue", "-h"):
        time.sleep(2)
    cluster.note("left", jobs=cluster.ask("squeue", "-h", "-o", "%j %i %T %r"))
    for session in users.sessions:
        session.join(20)


def main():
    cluster, seed = Cluster(sys.argv[1]), int(sys.argv[2])
    prepare(cluster)
    end = time.time() + 60 * int(sys.argv[3])
    users = Users(cluster, seed)
    submitter = threading.Thread(target=users.work_until, args=(end,), daemon=True)
    cluster.note("begin")
    submitter.start()
    Faults(cluster, seed).strike_until(end)
    submitter.join()
    cluster.note("end")
    let_the_queue_drain(cluster, users)


if __name__ == "__main__":
    main()
