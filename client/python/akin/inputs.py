"""Picks the kind of table for what a caller gives."""

import sys
from collections.abc import Iterable

from akin.tables import RecordTable, Rows, Table


def table_of(rows: "Rows | Table", owner: str, if_empty: Iterable[str] = ()) -> Table:
    """An empty list cannot show its columns, so it is taken to have those of `if_empty`."""
    if isinstance(rows, Table):
        return rows
    # Whoever has a data frame has imported pandas. Nobody else needs it.
    if (loaded := sys.modules.get("pandas")) and isinstance(rows, loaded.DataFrame):
        from akin.frames import FrameTable

        return FrameTable(rows, owner)
    return RecordTable(rows, owner, if_empty)  # type: ignore[arg-type]
