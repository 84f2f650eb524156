#!/usr/bin/python3
"""What each option, format and interface costs, against the plain command. See docs/speed.md."""

import argparse
import json
import shutil
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import pandas
from harness import AKIN, BUILD, Task, rows_of, serving, timed

sys.path.insert(0, str(BUILD / "python/site"))
import akin

FORMATS = ["csv.gz", "csv.zst", "jsonl", "xlsx", "db"] + ["parquet"] * bool(shutil.which("duckdb"))
SINGLE_CALLS = 1000


class Comparison:
    """Shows costs as multiples of the first."""

    def __init__(self, task, scratch):
        self.task, self.scratch, self.plain = task, scratch, None

    def show(self, name, cpu_s):
        self.plain = self.plain or max(cpu_s, 0.01)
        self.task.show(name, {"cpu_s": round(cpu_s, 2), "times": round(cpu_s / self.plain, 2)})

    def run(self, name, *arguments):
        self.show(name, timed(AKIN, *arguments)["cpu_s"])

    def table(self, name, ending):
        path = self.scratch / f"{name}.{ending}"
        return f"sqlite:{path}#rows" if ending == "db" else str(path)

    def job(self, *steps):
        path = self.scratch / "job.yaml"
        path.write_text(json.dumps({"read": str(self.task.input.resolve()), "steps": steps}))
        return path


def lookup_command(compare, task, index):
    def lookup(name, *options, source=task.input, output=task.output):
        compare.run(name, "lookup", source, *index, "-o", output, "--overwrite", *options)

    lookup("lookup")
    lookup("five answers", "--max-matches", 5, "--min-confidence", 0)
    lookup("--threshold", "--threshold", 0.8)
    lookup("--rest --detail", "--rest", "--detail")
    lookup("--one-to-one", "--one-to-one")
    lookup("--report", "--report", compare.scratch / "report.html")
    for ending in FORMATS:
        source = compare.table("input", ending)
        timed(AKIN, "cleanse", compare.job({"write": source}))
        lookup(f"from {ending}", source=source)
        lookup(f"to {ending}", output=compare.table("output", ending))
    steps = {"lookup": {"index": "bench"}}, {"write": compare.table("job", "csv")}
    compare.run("a job", "cleanse", compare.job(*steps), "--data-dir", task.store)


def lookup_clients(compare, task, server):
    """The CPU time is that of the client and the server together."""

    def call(name, work):
        start = time.process_time()
        cost = server.cost(work)
        compare.show(name, cost["cpu_s"] + time.process_time() - start)

    command = AKIN, "lookup", task.input, "--index", "bench", "--server", server.address
    client_costs = []
    cost = server.cost(
        lambda: client_costs.append(timed(*command, "-o", task.output, "--overwrite"))
    )
    compare.show("C++ over gRPC", cost["cpu_s"] + client_costs[0]["cpu_s"])

    rows = [{name: row[name] for name in task.columns} for row in rows_of(task.input)]
    request = urllib.request.Request(
        f"http://{server.http.removeprefix('http://')}/v1/indexes/bench/lookup",
        "".join(json.dumps(row) + "\n" for row in rows).encode(),
        {"Content-Type": "application/x-ndjson"},
    )
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    call("HTTP, JSON Lines", lambda: direct.open(request).read())

    frame = pandas.DataFrame(rows)
    with akin.Client(server.address) as client:
        call("Python, dicts", lambda: client.lookup(rows, index="bench"))
        call("Python, a data frame", lambda: client.lookup(frame, index="bench"))
        singles = rows[:SINGLE_CALLS]
        cost = server.cost(lambda: [client.lookup([row], index="bench") for row in singles])
        task.show("Python, one lookup", {"ms": round(1000 * cost["wall_s"] / len(singles), 2)})


def group_command(compare, task):
    def group(name, *options):
        compare.run(name, "group", task.input, *task.on, "-o", task.output, "--overwrite", *options)

    group("group")
    group("--threshold", "--threshold", 0.8)
    group("--merge", "--merge")
    group("--pairs", "--pairs", compare.table("pairs", "csv"))
    group("--report", "--report", compare.scratch / "report.html")
    steps = {"group": {"columns": task.columns}}, {"write": compare.table("job", "csv")}
    compare.run("a job", "cleanse", compare.job(*steps))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", type=Path, help="a task folder")
    folder = parser.parse_args().task
    with tempfile.TemporaryDirectory() as name:
        task = Task(folder, Path(name))
        compare = Comparison(task, Path(name))
        if task.kind == "group":
            group_command(compare, task)
            return
        store = "--data-dir", task.store
        reference = "--reference", task.reference, "--key", "id"
        timed(AKIN, "index", "create", "bench", *reference, *task.on, *store)
        lookup_command(compare, task, ("--index", "bench", *store))
        with serving(task.store) as server:
            lookup_clients(compare, task, server)


if __name__ == "__main__":
    main()
