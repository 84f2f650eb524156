"""Compared columns that are made of several: "+" joins columns, and "|" gives alternatives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from akin import names, wire
from akin.tables import Table

# They stand for "+" and "|" in the one value that an input gives for a compared column.
PART_SEPARATOR = "\x1f"
ALTERNATIVE_SEPARATOR = "\x1e"


@dataclass(frozen=True)
class Compared:
    """`alternatives` has, for each, the positions of its parts in a header."""

    name: str
    alternatives: list[list[int]]

    @cached_property
    def positions(self) -> list[int]:
        return list(chain.from_iterable(self.alternatives))

    @cached_property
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


def input_values(table: Table, columns: Sequence[Compared]) -> list[list[str]]:
    """For each of `columns`, its one value in each row of `table`."""

    def texts(position: int) -> list[str]:
        found = [text or "" for text in table.texts(position)]
        whole = "".join(found)
        if PART_SEPARATOR not in whole and ALTERNATIVE_SEPARATOR not in whole:
            return found
        # A separator that is part of a cell must not split it.
        return [t.replace(PART_SEPARATOR, " ").replace(ALTERNATIVE_SEPARATOR, " ") for t in found]

    def values(column: Compared) -> list[str]:
        if column.is_one_column:
            return texts(column.positions[0])
        joined = [map(PART_SEPARATOR.join, zip(*map(texts, p))) for p in column.alternatives]
        return list(map(ALTERNATIVE_SEPARATOR.join, zip(*joined)))

    return [values(column) for column in columns]


def input_batches(table: Table, columns: Sequence[Compared]) -> Iterator[wire.Batch]:
    return wire.batches(input_values(table, columns), table.owner)
