"""What the benchmarks share: tasks, timed processes and a server."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
AKIN = BUILD / "akin"
PROGRAMS = BUILD / "tests/bench"


def timed(*command):
    """Runs a command to its end, and gives what it cost."""
    start = time.monotonic()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(map(str, command), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{command[0]} failed: {log.read().decode()[-1000:]}")
    return {
        "cpu_s": round(usage.ru_utime + usage.ru_stime, 2),
        "wall_s": round(time.monotonic() - start, 2),
        "peak_mib": usage.ru_maxrss >> 10,
    }


def rows_of(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        yield from csv.DictReader(file)


class Task:
    def __init__(self, folder, scratch):
        spec = json.loads((folder / "task.json").read_text(encoding="utf-8"))
        self.folder, self.kind, self.columns = folder, spec["kind"], spec["columns"]
        self.input, self.reference = folder / "input.csv", folder / "reference.csv"
        self.on = "--on", ",".join(self.columns)
        self.output, self.store = scratch / "out.csv", scratch / f"{folder.name}-store"

    def accuracy(self):
        command = [AKIN, "evaluate", self.kind, self.output, "--truth", self.folder / "truth.csv"]
        table = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        wanted = "top1" if self.kind == "lookup" else "f1"
        return {wanted: float(dict(map(str.split, table.splitlines()))[wanted])}

    def show(self, name, figures):
        cells = "  ".join(f"{key} {value}" for key, value in figures.items())
        print(f"{self.folder.name:18}{name:30}{cells}", flush=True)


class Server:
    def __init__(self, process: "subprocess.Popen[str]", address: str, http: str) -> None:
        self.pid, self.address, self.http = process.pid, address, http

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_mib(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) >> 10

    def cost(self, work: Callable[[], object]) -> dict[str, float]:
        cpu, start = self.cpu_seconds(), time.monotonic()
        work()
        return {
            "cpu_s": round(self.cpu_seconds() - cpu, 2),
            "wall_s": round(time.monotonic() - start, 2),
            "peak_mib": self.peak_mib(),
        }

    def run(self, *arguments: object) -> dict[str, float]:
        return self.cost(lambda: timed(AKIN, *arguments, "--server", self.address))


@contextmanager
def serving(data_dir: Path) -> Iterator[Server]:
    """A server of our own, on free loopback ports."""
    log = data_dir.with_suffix(".log")
    command = [str(AKIN), "serve", "--data-dir", str(data_dir), "--listen", "127.0.0.1:0"]
    command += ["--http", "127.0.0.1:0"]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, text=True) as process:
        try:
            while '"ready"' not in log.read_text():
                if process.poll() is not None:
                    sys.exit(f"the server ended: {log.read_text()[-1000:]}")
                time.sleep(0.01)
            places = json.loads(log.read_text().partition("\n")[0])
            yield Server(process, places["address"], places["http"])
        finally:
            process.terminate()
