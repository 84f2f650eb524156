"""Compared columns that are made of several: "+" joins columns, and "|" gives alternatives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from akin import cells, names
from akin.tables import Table
from akin.v1.table_pb2 import RowBatch

# They stand for "+" and "|" in the one value that an input gives for a compared column.
_PART_SEPARATOR = "\x1f"
_ALTERNATIVE_SEPARATOR = "\x1e"


@dataclass(frozen=True)
class Compared:
    """`alternatives` has, for each, the positions of its parts in a header."""

    name: str
    alternatives: list[list[int]]

    @property
    def positions(self) -> list[int]:
        return list(chain.from_iterable(self.alternatives))

    @property
    def is_one_column(self) -> bool:
        return len(self.positions) == 1


def names_in(expressions: Iterable[str]) -> list[str]:
    """The names between the signs, for use where there is no header. "C++" can only be a name."""
    found: list[str] = []
    for expression in expressions:
        pieces = re.split(r"[+|]", expression)
        found += pieces if all(pieces) else [expression]
    return found


def parse(header: Sequence[str], name: str, owner: str) -> Compared:
    """A real column of that name wins. `owner` is what a message calls the table."""

    def is_real(text: str) -> bool:
        return names.find(header, text) is not None

    def parts_of(alternative: str) -> list[int]:
        parts = [alternative] if is_real(alternative) else names_in([alternative])
        return [names.require(header, part, owner) for part in parts]

    return Compared(name, [parts_of(a) for a in ([name] if is_real(name) else name.split("|"))])


def find(table: Table, name: str) -> Compared:
    return parse(table.header, name, table.owner)


def alternatives_in(table: Table, column: Compared, header: Sequence[str]) -> Compared:
    """Those alternatives of a column of `header` whose parts are all in `table`."""
    present = []
    for parts in column.alternatives:
        found = (names.find(table.header, header[part]) for part in parts)
        positions = [position for position in found if position is not None]
        if len(positions) == len(parts):
            present.append(positions)
    name = "|".join("+".join(table.header[part] for part in parts) for parts in present)
    return Compared(name, present)


def input_batches(table: Table, columns: Sequence[Compared]) -> Iterable[RowBatch]:
    """The rows of `table`, with one value for each of `columns`."""

    def texts(position: int) -> list[str]:
        # A separator that is part of a cell must not split it.
        return [
            (text or "").replace(_PART_SEPARATOR, " ").replace(_ALTERNATIVE_SEPARATOR, " ")
            for text in table.texts(position)
        ]

    def values(column: Compared) -> Iterable[str]:
        if column.is_one_column:
            return texts(column.positions[0])
        joined = [map(_PART_SEPARATOR.join, zip(*map(texts, p))) for p in column.alternatives]
        return map(_ALTERNATIVE_SEPARATOR.join, zip(*joined))

    return cells.batches(zip(*map(values, columns)), table.owner)
