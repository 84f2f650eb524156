"""Writes a backup's file."""

import contextlib
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from akin.errors import Error

_APPLICATION_ID = slice(68, 72)  # Its place in SQLite's header.


def check_replaceable(file: Path) -> None:
    """A mistyped name must not put a backup in place of another file."""
    if not file.exists():
        return
    if file.is_file():
        with file.open("rb") as old:
            head = old.read(_APPLICATION_ID.stop)
        if not head or head[_APPLICATION_ID] == b"akin":
            return
    raise Error(f"{file} is there already, and is not a backup. Give another name, or remove it.")


def write(file: Path, pieces: Iterable[bytes]) -> None:
    """Replaces `file` in one step, with one that only its owner can read."""
    partial = file.with_name(f"{file.name}.{secrets.token_hex(4)}.partial")
    unnamed = _open_unnamed(file.parent)
    try:
        target = partial if unnamed is None else unnamed
        with open(target, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as out:
            out.writelines(pieces)
            out.flush()
            os.fsync(out.fileno())
            if unnamed is not None:
                # Only with a `src_dir_fd` does Python follow the link. An absolute path ignores it.
                os.link(f"/proc/self/fd/{unnamed}", partial, src_dir_fd=unnamed)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def _open_unnamed(folder: Path) -> int | None:
    """On Linux, a file can go without a name until it is whole, so that a kill leaves nothing."""
    if hasattr(os, "O_TMPFILE") and os.path.isdir("/proc/self/fd"):
        with contextlib.suppress(OSError):  # Not every file system has them.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None
