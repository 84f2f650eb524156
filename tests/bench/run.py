#!/usr/bin/env python3
"""Times akin as whole processes, with the accuracy that it reached. See docs/speed.md."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import AKIN, HERE, PROGRAMS, Task, rows_of, serving, timed


def load_test(task):
    start = time.monotonic()
    with serving(task.store) as server:
        task.show("server start", {"wall_s": round(time.monotonic() - start, 2)})
        ports = [place.rpartition(":")[2] for place in (server.address, server.http)]
        for clients in ("1", "4"):
            load = [PROGRAMS / "akin_load", *ports, "bench", task.input, clients]
            figures = subprocess.run(load, check=True, stdout=subprocess.PIPE).stdout
            for line in figures.splitlines():
                task.show("single calls", json.loads(line))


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
    parser.add_argument(
        "--features", action="store_true", help="also each option, format and interface"
    )
    parser.add_argument("--no-engine", action="store_true", help="skip Google Benchmark")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for folder in args.tasks or invent(args.rows, scratch):
            task = Task(folder, scratch)
            run_akin(task)
            if args.features:
                subprocess.run([HERE / "features.py", folder], check=True)
            if args.features and task.kind == "lookup":
                subprocess.run([HERE / "entities.py", folder], check=True)
            if args.peers:
                run_peers(task, args.peers)
    if not args.no_engine:
        subprocess.run([PROGRAMS / "engine_bench"], check=True)


if __name__ == "__main__":
    main()
