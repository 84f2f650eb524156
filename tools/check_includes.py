#!/usr/bin/env python3
"""Refuses an include that points the wrong way, and a folder that has grown too large.

A folder may include base/, the folders that its CMakeLists.txt USES, and those that they use.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MOST_FILES = 30
# They may include anything.
UNCHECKED = ("build", "examples", "tests")
# The only folders that may name gRPC.
GRPC_FOLDERS = ("cli", "client", "proto", "server/grpc")


def read_folders(root: Path) -> dict[str, set[str]]:
    """Each folder of C++ sources, and the folders that it says it uses."""
    folders: dict[str, set[str]] = {}
    for top in root.iterdir():
        if not top.is_dir() or top.name.startswith((".", *UNCHECKED)):
            continue
        for folder in {path.parent for path in sources(top, "**/")}:
            cmake = folder / "CMakeLists.txt"
            text = cmake.read_text() if cmake.exists() else ""
            uses = re.search(r"\bUSES\s+([a-z/\s]+)", text)
            folders[str(folder.relative_to(root))] = set(uses[1].split() if uses else [])
    return folders


def sources(folder: Path, depth: str = "") -> list[Path]:
    return sorted([*folder.glob(depth + "*.h"), *folder.glob(depth + "*.cc")])


def find_faults(root: Path) -> Iterator[str]:
    uses = read_folders(root)
    try:
        order = list(graphlib.TopologicalSorter(uses).static_order())
    except graphlib.CycleError as error:
        yield "these folders use each other: " + " -> ".join(error.args[1])
        return

    allowed: dict[str, set[str]] = {}
    for folder in order:
        allowed[folder] = {"base", folder}.union(*(allowed[used] for used in uses.get(folder, [])))
        parent = str(Path(folder).parent)
        if parent in allowed[folder] and parent != "base":
            yield f"{folder}/ uses its parent"
        if sum(path.is_file() for path in (root / folder).iterdir()) > MOST_FILES:
            yield f"{folder}/ has over {MOST_FILES} files"
        for path in sources(root / folder):
            for header in re.findall(r'^#include [<"](.+)[">]', path.read_text(), re.MULTILINE):
                place = f"{path.relative_to(root)} includes {header}"
                home = str(Path(header).parent)
                if home in uses and home not in allowed[folder]:
                    yield f"{place}, but {folder}/ does not use {home}/"
                if re.match(r"grpc(pp)?/|.*\.grpc\.pb\.h", header) and folder not in GRPC_FOLDERS:
                    yield f"{place}, but only {', '.join(GRPC_FOLDERS)} may use gRPC"


if __name__ == "__main__":
    faults = list(find_faults(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    sys.exit("\n".join(faults) or None)
