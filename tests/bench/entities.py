#!/usr/bin/python3
"""What entities cost a real server, beside the same index without them. See docs/speed.md."""

import argparse
import csv
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import BUILD, PROGRAMS, Task, rows_of, serving, timed

sys.path.insert(0, str(BUILD / "python/site"))
import akin

BATCHES = 3
SINGLE_ROWS = 300


def write(path: Path, rows: list[dict[str, str]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def measure(task: Task, scratch: Path, entities: bool, batch_size: int) -> dict[str, float]:
    """Gives the medians of a batch's lookup and upsert, and of one row's upsert."""
    side = "with" if entities else "without"
    new_rows = (row | {"id": f"new-{row['id']}"} for row in rows_of(task.input))
    create = ["index", "create", "bench", "--reference", task.reference, "--key", "id", *task.on]
    with serving(scratch / side) as server:
        task.show(f"{side}: create", server.run(*create, *(["--entities"] if entities else [])))
    start = time.monotonic()
    with serving(scratch / side) as server:
        started = {"wall_s": round(time.monotonic() - start, 2), "peak_mib": server.peak_mib()}
        task.show(f"{side}: start", started)
        seconds = []
        with akin.Client(server.address) as client:

            def upsert_singly() -> None:
                for row in itertools.islice(new_rows, SINGLE_ROWS):
                    begun = time.monotonic()
                    client.admin.change("bench", upsert=[row])
                    seconds.append(time.monotonic() - begun)

            cost = server.cost(upsert_singly)
        medians = {"one_ms": round(1000 * statistics.median(seconds), 2)}
        task.show(f"{side}: {SINGLE_ROWS} upserts", cost | medians)
        lookups, upserts = [], []
        for _ in range(BATCHES):
            # Otherwise a compaction in the background would count as part of the batch.
            server.run("index", "compact", "bench")
            batch = write(scratch / "batch.csv", list(itertools.islice(new_rows, batch_size)))
            lookups.append(server.run("lookup", batch, "--index", "bench", "-o", task.output))
            upserts.append(server.run("index", "upsert", "bench", batch))
        for name, costs in ("lookup", lookups), ("upsert", upserts):
            median = sorted(costs, key=lambda cost: cost["cpu_s"])[BATCHES // 2]
            task.show(f"{side}: batch {name}", median)
            medians[name] = median["cpu_s"]
        task.show(f"{side}: rebuild", server.run("index", "rebuild", "bench"))
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "task", nargs="?", type=Path, help="a lookup task; default: an invented one"
    )
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the invented table")
    parser.add_argument("--batch", type=int, default=9000, help="new rows in a batch")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder = args.task or scratch / "customers"
        if not args.task:
            inputs = BATCHES * args.batch + SINGLE_ROWS
            timed(PROGRAMS / "akin_invent", "customers", args.rows, inputs, folder)
        task = Task(folder, scratch)
        plain, grouped = (
            measure(task, scratch, entities, args.batch) for entities in (False, True)
        )
        ratios = {
            "batch_to_lookup": round(grouped["upsert"] / max(plain["lookup"], 0.01), 2),
            "one_upsert": round(grouped["one_ms"] / plain["one_ms"], 2),
        }
        task.show("ratios", ratios)


if __name__ == "__main__":
    main()
