"""Python's values as the text that akin compares."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from akin.errors import Error
from akin.v1.table_pb2 import RowBatch

Cell = str | None

# Small enough that the service matches one batch while Python prepares the next.
BATCH_BYTES = 64 << 10


def text(value: object) -> Cell:
    """What a file would hold for `value`. Every kind of missing value is None."""
    if isinstance(value, str):
        return value
    if type(value) is int:
        return str(value)
    if type(value) is float:  # One gap makes pandas turn 12 into 12.0.
        return None if math.isnan(value) else str(int(value) if value.is_integer() else value)
    if value is None:
        return None
    if (numpy := sys.modules.get("numpy")) and isinstance(
        value, (numpy.datetime64, numpy.timedelta64)
    ):
        value = value.astype(f"{value.dtype.char}8[us]").item()
    if value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return None
    if isinstance(value, (Real, Decimal, datetime)) and value != value:  # noqa: PLR0124 (NaN, NaT)
        return None
    match value:
        case Integral():
            return str(value)
        case Real() if float(value).is_integer():
            return text(float(value))
        case Decimal():
            return f"{value:f}"
        case datetime() if value.tzinfo is None and value.time() == time.min:  # Likewise a date.
            return value.date().isoformat()
        case datetime() if value.tzinfo is not None:  # So that texts rank as their times do.
            return str(value.astimezone(UTC))
        case timedelta():
            return text(value.total_seconds())
        case bytes() | bytearray():
            return value.decode(errors="backslashreplace")
    return str(value)


def with_nulls(values: Sequence[str], nulls: Iterable[int]) -> list[Cell]:
    """A row of a reply, with None where it has NULL."""
    cells: list[Cell] = list(values)
    for position in nulls:
        cells[position] = None
    return cells


def not_unicode(row: int, owner: str) -> Error:
    return Error(f"row {row} of {owner} is not valid Unicode. Read it with the right encoding.")


def batches(rows: Iterable[Sequence[Any]], owner: str) -> Iterator[RowBatch]:
    """The rows of cells as messages, none of them empty, and none marked as the last."""
    batch, size = RowBatch(), 0
    add = batch.rows.add
    for number, row in enumerate(rows, 1):
        try:
            if None in row:
                nulls = [i for i, cell in enumerate(row) if cell is None]
                size += add(values=[cell or "" for cell in row], nulls=nulls).ByteSize()
            else:
                size += add(values=row).ByteSize()
        except ValueError:
            raise not_unicode(number, owner) from None
        if size >= BATCH_BYTES:
            yield batch
            batch, size = RowBatch(), 0
            add = batch.rows.add
    if batch.rows:
        yield batch
