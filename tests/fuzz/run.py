#!/usr/bin/env python3
"""Gives a fuzz target its seeds or, with a number of seconds, fuzzes it for so long.

seeds/NAME.txt has an input on each line, with the escapes of a Python bytes literal. Blank lines
and those that start with # are skipped. Add each finding there, and every test run will replay it.
dictionaries/NAME.txt has words for libFuzzer to insert, with the same escapes.
"""

import argparse
import codecs
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIMITS = ["-rss_limit_mb=2048", "-malloc_limit_mb=512", "-timeout=60", "-max_len=4096"]


def unpack_seeds(name: str, folder: Path) -> list[Path]:
    """A file for each seed, named after its line."""
    paths = []
    for number, line in enumerate((HERE / "seeds" / f"{name}.txt").read_bytes().split(b"\n"), 1):
        if line and not line.startswith(b"#"):
            paths.append(folder / f"line-{number}")
            paths[-1].write_bytes(codecs.escape_decode(line)[0])
    return paths


def write_dictionary(name: str, path: Path) -> Path:
    """libFuzzer takes only ASCII. It refuses an empty dictionary, so each has a space."""
    source = HERE / "dictionaries" / f"{name}.txt"
    words = [b" ", *(source.read_bytes().split() if source.exists() else [])]
    entries = (
        "".join(f"\\x{byte:02x}" for byte in codecs.escape_decode(word)[0]) for word in words
    )
    path.write_text("".join(f'"{entry}"\n' for entry in entries))
    return path


def fuzz(program: Path, name: str, seeds: Path, seconds: int) -> int:
    """The corpus and the findings are kept beside the program, so a run continues the last."""
    corpus = program.parent / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    options = [
        *LIMITS,
        f"-max_total_time={seconds}",
        f"-artifact_prefix={program.parent}/{name}-",
        "-print_final_stats=1",
        f"-dict={write_dictionary(name, corpus.with_suffix('.dict'))}",
    ]
    start = time.monotonic()
    status = subprocess.call([program, *options, corpus, seeds])
    used = os.times()
    cpu = used.children_user + used.children_system
    print(f"{name}: {time.monotonic() - start:.0f} s, and {cpu:.0f} s of CPU time")
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("seconds", type=int, nargs="?")
    arguments = parser.parse_args()
    name = arguments.program.name.removesuffix("_fuzzer")
    with tempfile.TemporaryDirectory() as folder:
        seeds = unpack_seeds(name, Path(folder))
        if not seeds:
            parser.error(f"{name} has no seeds")
        if arguments.seconds is None:
            return subprocess.call([arguments.program, *seeds])
        return fuzz(arguments.program, name, Path(folder), arguments.seconds)


if __name__ == "__main__":
    sys.exit(main())
