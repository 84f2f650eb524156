"""Lookup and grouping with no server to start."""

import threading
from typing import Any, Literal, overload

from akin.client import Client
from akin.connection import Connection
from akin.options import On
from akin.program import Program
from akin.settings import File, Settings
from akin.tables import Kind, Rows


class LocalClient(Client):
    """A client of a server of its own, which ends with close() or with the interpreter.

    It runs $AKIN_PROGRAM, or else `akin` on $PATH. Stored indexes last only if there is a
    `data_dir`, which the command's --data-dir can open afterwards.
    """

    def __init__(self, data_dir: File | None = None):
        self._program = Program(data_dir)
        settings = Settings((self._program.address,), token=self._program.token)
        self._attach(Connection(settings, is_running=self._program.is_running))

    def is_running(self) -> bool:
        return self._program.is_running()

    def close(self) -> None:
        super().close()
        self._program.stop()


_lock = threading.Lock()
_client: LocalClient | None = None


def _shared() -> LocalClient:
    global _client
    with _lock:
        if _client is None or not _client.is_running():
            _client = LocalClient()
        return _client


def lookup(
    rows: Kind, *, reference: Rows, on: On, progress: bool | None = None, **options: Any
) -> Kind:
    """Each row with the row of `reference` that it means. See Client.lookup().

    A slow call shows its progress in a notebook or a terminal, unless `progress` says otherwise.
    """
    result: Kind = _shared().lookup(rows, reference=reference, on=on, progress=progress, **options)
    return result


@overload
def group(
    rows: Kind,
    *,
    on: On,
    pairs: Literal[False] = False,
    progress: bool | None = None,
    **options: Any,
) -> Kind: ...
@overload
def group(
    rows: Kind, *, on: On, pairs: Literal[True], progress: bool | None = None, **options: Any
) -> tuple[Kind, Kind]: ...
def group(
    rows: Any, *, on: On, pairs: Any = False, progress: bool | None = None, **options: Any
) -> Any:
    """Each row with its group. See Client.group(), and lookup() for `progress`."""
    return _shared().group(rows, on=on, pairs=pairs, progress=progress, **options)
