#!/usr/bin/env python3
"""Times akin as whole processes, with the accuracy that it reached. See docs/speed.md."""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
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
        print(f"{self.folder.name:18}{name:24}{cells}", flush=True)


def load_test(task):
    """Against a server of our own, on a free loopback port."""
    start = time.monotonic()
    command = [AKIN, "serve", "--data-dir", task.store, "--listen", "127.0.0.1:0"]
    command += ["--http", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            places = json.loads(server.stderr.readline())
            ports = [places[name].rpartition(":")[2] for name in ("address", "http")]
            next(line for line in server.stderr if '"ready"' in line)
            task.show("server start", {"wall_s": round(time.monotonic() - start, 2)})
            for clients in ("1", "4"):
                load = [PROGRAMS / "akin_load", *ports, "bench", task.input, clients]
                figures = subprocess.run(load, check=True, stdout=subprocess.PIPE).stdout
                for line in figures.splitlines():
                    task.show("single calls", json.loads(line))
        finally:
            server.terminate()


def run_akin(task):
    reference = ("--reference", task.reference) if task.kind == "lookup" else ()
    job = timed(AKIN, task.kind, task.input, *reference, *task.on, "-o", task.output)
    task.show("whole job", job | task.accuracy())
    if task.kind == "group":
        return
    store = "--data-dir", task.store
    create = AKIN, "index", "create", "bench", *reference, "--key", "id", *task.on, *store
    task.show("build and store", timed(*create))
    inputs = sum(1 for _ in rows_of(task.input))
    lookup = AKIN, "lookup", task.input, "--index", "bench", *store, "-o", task.output
    os.sync()  # Or saving the output would wait for the index to reach the disk.
    rounds = [[timed(*lookup, "--threads", threads) for threads in (1, 2)] for _ in range(5)]
    for threads, runs in enumerate(zip(*rounds, strict=True), 1):
        cost = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        rate = {"lookups_per_cpu_s": round(inputs / max(cost["cpu_s"], 0.01))}
        task.show(f"stored, {threads} thread(s)", cost | rate | task.accuracy())
    several = timed(*lookup, "--threads", 1, "--max-matches", 5, "--min-confidence", 0)
    one = statistics.median(runs[0]["cpu_s"] for runs in rounds)
    task.show("stored, five answers", several | {"times_one": round(several["cpu_s"] / one, 1)})
    load_test(task)
    typing = subprocess.run(
        [PROGRAMS / "akin_typing", task.folder], check=True, stdout=subprocess.PIPE
    )
    for figures in map(json.loads, typing.stdout.splitlines()):
        del figures["task"]
        task.show(figures.pop("typed"), figures)


def run_peers(task, splink_python):
    if len(task.columns) == 1 and task.kind == "lookup":
        if not shutil.which("simstring"):
            sys.exit("SimString is missing: install Debian's simstring-bin.")
        peer = [sys.executable, HERE / "simstring_peer.py", task.folder, task.output]
        figures = subprocess.run(peer, check=True, stdout=subprocess.PIPE).stdout
        task.show("SimString", json.loads(figures))
    elif len(task.columns) > 2:
        cost = timed(splink_python, HERE / "splink_peer.py", task.folder, task.output)
        task.show("Splink", cost | task.accuracy())


def invent(rows, scratch):
    inputs = min(rows, 100_000)
    for shape, count in [("customers", inputs), ("korean", inputs), ("customers", 0)]:
        folder = scratch / f"{shape}-{'lookup' if count else 'group'}"
        timed(PROGRAMS / "akin_invent", shape, rows, count, folder)
        yield folder


def main():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("tasks", nargs="*", type=Path, help="task folders; default: invented ones")
    parser.add_argument("--rows", type=int, default=1_000_000, help="of each invented table")
    parser.add_argument("--peers", metavar="PYTHON", help="run SimString, and this Python's Splink")
    parser.add_argument("--no-engine", action="store_true", help="skip Google Benchmark")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for folder in args.tasks or invent(args.rows, scratch):
            task = Task(folder, scratch)
            run_akin(task)
            if args.peers:
                run_peers(task, args.peers)
    if not args.no_engine:
        subprocess.run([PROGRAMS / "engine_bench"], check=True)


if __name__ == "__main__":
    main()
