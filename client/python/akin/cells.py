"""Python's values as the text that akin compares."""

import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from numbers import Integral, Real

from akin.errors import Error
from akin.v1.table_pb2 import RowBatch

Cell = str | None

# Small enough that the service matches one batch while Python prepares the next.
BATCH_BYTES = 64 << 10


def text(value: object) -> Cell:
    """What a file would hold for `value`. Every kind of missing value is None."""
    if isinstance(value, str):
        return value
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
        case Real() if float(value).is_integer():  # One gap makes pandas turn 12 into 12.0.
            return str(int(float(value)))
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


def batches(rows: Iterable[Sequence[Cell]], owner: str) -> Iterable[RowBatch]:
    """The rows as messages, none of them empty, and none marked as the last."""
    batch, size = RowBatch(), 0
    for number, row in enumerate(rows, 1):
        values = [cell or "" for cell in row]
        try:
            size += len("".join(values).encode()) + 4 * len(values)
        except UnicodeEncodeError:
            raise Error(
                f"row {number} of {owner} is not valid Unicode. Read it with the right encoding."
            ) from None
        message = batch.rows.add(values=values)
        if None in row:
            message.nulls.extend(i for i, cell in enumerate(row) if cell is None)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = RowBatch(), 0
    if batch.rows:
        yield batch
