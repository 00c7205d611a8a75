"""The sandbox of a soak, and the ledger that the day writes and the check reads."""
import json
import pathlib
import subprocess
import threading
import time

SANDBOX = pathlib.Path(__file__).resolve().parents[2] / "contrib" / "sandbox"
NODES = {
    "m1": (2, {"master"}),
    **{f"c{n}": (4, {"compute"}) for n in range(1, 7)},
    **{f"f{n}": (8, {"bigmem"}) for n in (1, 2)},
}


class Cluster:
    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.work = self.folder / "home" / "soak"
        self.lock = threading.Lock()

    def run(self, user, *command, stdin=""):
        return subprocess.run(
            [SANDBOX, "run", self.folder, user, *map(str, command)], input=stdin, text=True,
            capture_output=True, cwd=self.work if self.work.exists() else "/")

    def ask(self, *command):
        """The lines that a command of root's prints. It is repeated until a daemon answers."""
        for _ in range(60):
            done = self.run("root", *command)
            if done.returncode == 0:
                return done.stdout.splitlines()
            time.sleep(1)
        raise RuntimeError(f"{command}: {done.stderr}")

    def daemon(self, action, name):
        subprocess.run([SANDBOX, action, self.folder, name], check=True, cwd="/")

    def note(self, what, **facts):
        with self.lock, open(self.work / "ledger", "a") as ledger:
            print(json.dumps({"what": what, "time": time.time(), **facts}), file=ledger)

    def ledger(self):
        return [json.loads(line) for line in (self.work / "ledger").read_text().splitlines()]
