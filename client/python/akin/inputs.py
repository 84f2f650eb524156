"""Picks the kind of table for what a caller gives."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from akin.tables import Made, RecordTable, Rows, Table


def _is(rows: object, library: str, kind: str) -> bool:
    """Whoever has a library's table has imported that library. Nobody else needs it."""
    return library in sys.modules and isinstance(rows, getattr(sys.modules[library], kind))


def table_of(rows: "Rows | Table", owner: str, if_empty: Iterable[str] = ()) -> Table:
    """An empty list cannot show its columns, so it is taken to have those of `if_empty`."""
    given: Any = rows
    if isinstance(rows, list):
        return RecordTable(rows, owner, if_empty)
    if isinstance(rows, Table):
        return rows
    if _is(rows, "pandas", "DataFrame"):
        from akin.frames import FrameTable

        return FrameTable(given, owner)
    if _is(rows, "polars", "DataFrame"):
        from akin.polars import PolarsTable

        return PolarsTable(given, owner)
    if _is(rows, "polars", "LazyFrame"):
        raise TypeError(f"{owner} is a LazyFrame. Call its collect() first.")
    if _is(rows, "pyarrow", "Table") or _is(rows, "pyarrow", "RecordBatch"):
        from akin.arrow import ArrowTable

        return ArrowTable(given, owner)
    return RecordTable(given, owner, if_empty)


def new_table(into: type, columns: Sequence[Made]) -> Any:
    """A result that stands for no input. `into` is list, or the class of a library's table."""
    empty = getattr(into, "from_pydict")({}) if hasattr(into, "from_pydict") else into()  # noqa: B009
    return table_of(empty, "into").result(None, columns)
