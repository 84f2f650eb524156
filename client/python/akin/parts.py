"""Cuts a table that is to be grouped into parts, between the values of an exact column."""

import math
from collections import defaultdict
from collections.abc import Sequence

from akin import groups, names
from akin.cells import Cell
from akin.connection import Connection
from akin.inputs import table_of
from akin.v1.matching_pb2 import GroupOptions
from akin.v1.table_pb2 import Column, Definition


def spreading_column(definition: Definition) -> Column | None:
    """The first exact column that is not joined: joined values can be equal where no part is."""
    header = list(definition.header)
    exact = (column for column in definition.columns if column.exact)
    return next((column for column in exact if names.find(header, column.name) is not None), None)


def _equal_values(
    connection: Connection, definition: Definition, values: Sequence[Cell]
) -> list[list[int]]:
    """The positions of the values that are equal, as "Leeds" and "LEEDS" may be. akin decides."""
    column = spreading_column(definition)
    assert column is not None
    # A row that is blank throughout would equal no other.
    filler = f"{column.name}+"
    alone = Definition(
        header=[column.name, filler], columns=[column, Column(name=filler, exact=True)]
    )
    if definition.HasField("delimiters"):
        alone.delimiters = definition.delimiters
    table = table_of([{column.name: value, filler: "x"} for value in values], "the input")
    sets = defaultdict(list)
    for reply in groups.ask(connection, table, alone, GroupOptions(threshold=1)):
        for member in reply.members:
            sets[member.key_out].append(member.key_in - 1)
    return list(sets.values())


def assign(
    connection: Connection,
    definition: Definition,
    values: Sequence[Cell],
    counts: Sequence[int],
    part_rows: int,
) -> list[int]:
    """The part, from 0, for each value of the spreading_column(), which has `counts` rows."""
    sets = _equal_values(connection, definition, values)
    sets.sort(key=lambda equal: min(values[position] or "" for position in equal))
    total = sum(counts)
    wanted = math.ceil(total / part_rows)
    parts = [0] * len(values)
    rows_before = 0
    for equal in sets:
        for position in equal:
            parts[position] = rows_before * wanted // total
        rows_before += sum(counts[position] for position in equal)
    return parts
